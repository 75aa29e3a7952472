// The job folders of Harbor, the framework behind Terminal-Bench: one folder per trial, with its result and trajectory.
import type { Source } from '../source.js';
import { listFiles, originOf, RESULT, recognises, TRIAL_NAME } from './layout.js';
import { readJob, type TrialUnit } from './records.js';
import { rerun } from './rerun.js';
import { stageTrials } from './stage.js';
import { contents, unpack } from './text.js';

export const harbor: Source<TrialUnit> = {
  layout: 'harbor',
  producer: 'Harbor',
  usualPool: { path: 'jobs', common: true },
  summaryName: RESULT,
  ownFolders: TRIAL_NAME,
  text: { contents, unpack },
  recognises,
  list: listFiles,
  originOf,
  read: readJob,
  stage: stageTrials,
  rerun,
};
