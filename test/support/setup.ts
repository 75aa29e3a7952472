// Keeps each test file away from the user's own stores, config and pools.
import { afterAll } from 'vitest';
import { cleanUp, tempFolder } from './folders.js';

process.env.HOME = tempFolder();
for (const name of ['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'AGENTCANVAS_EVAL_RUNS_DIR', 'COLUMNS'])
  delete process.env[name];

afterAll(cleanUp);
