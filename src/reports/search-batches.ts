// Chooses and divides the logs that a search reads.
import { MIB } from '../base/limits.js';
import { forEachPaced } from '../base/pace.js';
import type { Arguments, Context } from './report.js';

export interface Log {
  run_id: string;
  glob: string;
  size: number;
}

/** The store is held while a batch is read, and a common word should not cost a pass over the whole pool. */
export const BATCH = { firstBytes: 16 * MIB, bytes: 512 * MIB, files: 8000 };

export function* batches(
  logs: Log[],
  { firstBytes, bytes, files }: typeof BATCH,
  mayEndBefore: (log: Log, last: Log) => boolean = () => true,
): Generator<Log[]> {
  let [batch, room, size]: [Log[], number, number] = [[], firstBytes, firstBytes];
  for (const log of logs) {
    const last = batch.at(-1);
    if (last && (room <= 0 || batch.length >= files) && mayEndBefore(log, last)) {
      yield batch;
      size = Math.min(bytes, size * 8);
      [batch, room] = [[], size];
    }
    batch.push(log);
    room -= log.size;
  }
  if (batch.length) yield batch;
}

/** A piece of JSON also matches the keys that runlens gives to a text, which no file holds. See looks_copied(). */
const JSON_MARK = /["\\{[]/;

/** Leaves out logs that lack the longest word of a text, since looking for it is much quicker than unpacking them. */
export async function worthReading({ files }: Context, logs: Log[], text: string): Promise<Log[]> {
  const [longest] = JSON_MARK.test(text) ? [] : (text.match(/[a-z]{3,}/gi) ?? []).sort((a, b) => b.length - a.length);
  if (!longest) return logs;
  const [word, kept] = [new RegExp(longest, 'i'), [] as Log[]];
  await forEachPaced(logs, (log) => {
    if (files.mayHold(log.glob, word)) kept.push(log);
  });
  return kept;
}

export const bindingsOf = (logs: Log[]): Arguments => ({
  run_id: [...new Set(logs.map((log) => log.run_id))],
  paths: logs.map((log) => log.glob),
});
