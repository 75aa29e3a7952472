// The logs of Inspect AI. Each is a single file, and one run.
import type { Source } from '../source.js';
import { listFiles, originOf, recognises } from './layout.js';
import { readRun, type SampleUnit } from './records.js';
import { rerun } from './rerun.js';
import { contents, unpack } from './text.js';

export const inspect: Source<SampleUnit> = {
  layout: 'inspect',
  producer: 'Inspect',
  usualPool: { path: 'logs', variable: 'INSPECT_LOG_DIR', common: true },
  summaryName: '',
  text: { contents, unpack },
  recognises,
  list: listFiles,
  originOf,
  read: readRun,
  stage: async (samples, workspace) => (await import('./stage.js')).stageSamples(samples, workspace),
  rerun,
};
