// Measures a run's folders.
import { lstatSync, readdirSync } from 'node:fs';

export interface DiskUse {
  logs: number;
  assets: number;
  other: number;
  /** Folders and files that could not be measured. */
  skipped: number;
}

const ASSET_FOLDER = /^(assets|live_\d+)$/;
const LOG_FILE = /\.(jsonl|log|traj\.json)$/;

/** Links are not followed: archiving a run would not free what they point at. */
export function measure(folders: string[]): DiskUse {
  const use: DiskUse = { logs: 0, assets: 0, other: 0, skipped: 0 };
  function walk(folder: string, inAssets: boolean): void {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = `${folder}/${entry.name}`;
        if (entry.isDirectory()) walk(path, inAssets || ASSET_FOLDER.test(entry.name));
        else {
          const kind = inAssets ? 'assets' : LOG_FILE.test(entry.name) ? 'logs' : 'other';
          use[kind] += lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
        }
      }
    } catch {
      use.skipped++;
    }
  }
  for (const folder of folders) walk(folder, false);
  return use;
}
