// Puts what can go wrong with the store's file into words that name the way out.
import { messageOf, RunlensError } from '../base/error.js';

/** Any other error passes as it is. */
export function explained(error: unknown, path: string): unknown {
  if (error instanceof RunlensError) return error;
  const cause = messageOf(error).split('\n')[0] ?? '';
  if (/no space left|quota exceeded|file too large|permission denied|read-only file system/i.test(cause)) {
    return new RunlensError(`Cannot use the store ${path}: ${cause}. Fix that and run again, or pass --db FILE.`);
  }
  if (/newer version of DuckDB|version number/.test(messageOf(error))) {
    return new RunlensError(`${path} was written by a newer DuckDB, and was left untouched. Upgrade runlens.`);
  }
  if (/corrupt|not a valid DuckDB|Serialization Error|Could not read (enough|all) bytes|replaying WAL/i.test(cause)) {
    return new RunlensError(
      `The store ${path} is damaged or is not a store, and was left untouched (${cause}). ` +
        'Move it aside to build a new one from the run folders, or pass --db FILE.',
    );
  }
  return error;
}
