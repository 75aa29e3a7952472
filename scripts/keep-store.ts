// Saves a store of today's format in test/stores, where every later release must still open it.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const folder = mkdtempSync(join(tmpdir(), 'runlens-'));
const [runs, db] = [join(folder, 'runs'), join(folder, 'store.duckdb')];
cpSync('sample_runs', runs, { recursive: true });
const doctor = execFileSync(process.execPath, [
  'dist/cli.js',
  'doctor',
  '--runs',
  runs,
  '--db',
  db,
  '--format',
  'json',
]);
const path = `test/stores/format-${JSON.parse(doctor.toString()).format_version}.duckdb.gz`;
// A released format's store is never replaced.
writeFileSync(path, gzipSync(readFileSync(db), { level: 9 }), { flag: 'wx' });
rmSync(folder, { recursive: true });
console.log(`Wrote ${path}`);
