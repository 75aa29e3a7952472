// Writes sample_runs/ afresh.
import { rmSync } from 'node:fs';
import { writeSample } from '../bench/synthetic/sample.js';

rmSync('sample_runs', { recursive: true, force: true });
writeSample('sample_runs');
