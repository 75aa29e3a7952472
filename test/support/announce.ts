// Says which tests cannot run here, and why.
import { existsSync } from 'node:fs';
import { CHROMIUM } from './chromium.js';
import { SHARED } from './folders.js';

export default function announce() {
  if (!existsSync(SHARED)) console.log('Skipping the tests on real runs: ../shared/data is absent.');
  if (CHROMIUM) return;
  const help = 'Install Chromium (apt-get install chromium), or set RUNLENS_CHROMIUM to its path.';
  if (process.env.CI) throw new Error(`No browser was found for the viewer's tests. ${help}`);
  console.log(`Skipping the browser tests: no Chromium was found. ${help}`);
}
