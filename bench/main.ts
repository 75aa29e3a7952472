// npm run bench [SECTION…]: prints the tables of docs/performance.md.
import { mkdirSync, rmSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { benchCommands, benchSearch } from './commands.js';
import { benchIngest, benchScale } from './ingest.js';
import { benchLive } from './live.js';
import { WORK } from './pools.js';
import { benchPages, benchServers } from './servers.js';

const SECTIONS: Record<string, () => unknown> = {
  ingest: benchIngest,
  commands: benchCommands,
  search: benchSearch,
  servers: benchServers,
  pages: benchPages,
  live: benchLive,
  scale: benchScale,
};

/** `scale` writes 12 GB, so it runs only when named. */
const chosen =
  process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS).filter((name) => name !== 'scale');
const unknown = chosen.find((name) => !SECTIONS[name]);
if (unknown)
  throw new Error(`There is no section "${unknown}". The sections are: ${Object.keys(SECTIONS).join(', ')}.`);

mkdirSync(WORK, { recursive: true });
// Labels and tokens are kept in the data folder, and the user's own must stay as they are.
process.env.XDG_DATA_HOME = `${WORK}/data`;
rmSync(process.env.XDG_DATA_HOME, { recursive: true, force: true });
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
for (const name of chosen) await SECTIONS[name]?.();
