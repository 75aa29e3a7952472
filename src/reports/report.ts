// What a report is, and what it may ask of the pool.

import type { Draft, Row, Table } from '../answer/answer.js';
import type { Json } from '../base/json.js';
import type { LabelRequest, LabelsState, Recorded } from '../model/labels.js';
import type { DiskUse, LooseFrame, PlannedEpisode, Rerun, RerunRequest, Run, Survey } from '../model/pool.js';
import type { Bindings, Catalogue, Query, Slice } from '../model/query.js';
import type { Params, Values } from './params.js';

export type Arguments = Partial<Bindings>;

export interface Page extends Pick<Table, 'rows'> {
  page: NonNullable<Table['page']>;
}

/** What a report may learn from a run's own files. */
export interface RunFiles {
  measure(run: Run): DiskUse;
  looseFrames(run: Run, episode: number): LooseFrame[];
  /** Whether a log that trace/logs lists may hold a word of ASCII letters. It errs towards yes. */
  mayHold(glob: string, word: RegExp): boolean;
  /** Empty where the run's settings do not name its episodes. */
  planned(run: Run, settings: Json, count: number): PlannedEpisode[];
  /** Undefined where the producer takes nothing but a list of indices. */
  rerun(run: Run, request: RerunRequest): Rerun | undefined;
}

export interface Context {
  /** The runs that the report's SELECTION picks, by id. Null is every run. */
  readonly selection: string[] | null;
  /** Whether the answer will be shown where charts can be. */
  readonly visual: boolean;
  /** Whether the answer is for a program, which wants everything, and not for a reader. */
  readonly complete: boolean;
  readonly survey: Survey;
  readonly about: { store: string; locations: string[]; config: string | null; format_version: number };
  readonly files: RunFiles;
  /** Each macro's signature and meaning. */
  readonly macros: { name: string; meaning: string }[];
  /** Runs a pack query. Parameters left out are NULL. */
  rows<R = Row>(query: string, bindings?: Arguments): Promise<R[]>;
  /** As `rows`, in a process that is ended at a time limit, for a query whose work a user's input can make endless. */
  confinedRows(query: string, bindings?: Arguments): Promise<Row[]>;
  /** Runs a pack query that gives one row. */
  row(query: string, bindings?: Arguments): Promise<Row>;
  /** Runs a pack query under the report's PAGING. A reader gets `usualLimit` rows unless they ask otherwise. */
  page(query: string, bindings: Arguments, usualLimit: number): Promise<Page>;
  /** The rows that PAGING asks for. */
  window(usualLimit: number): { offset: number; limit: number };
  /** Runs SQL that runlens did not write, under the limits of the interface that it came through. */
  userSql(query: Query, bindings: Bindings, usualLimit: number): Promise<Slice & { offset: number; more: boolean }>;
  /** The ids of the runs that a list of names means. */
  findRuns(names: string): string[];
  catalogue(): Catalogue;
  /** What reading the labels file showed. A report that `writes` learns this from `recordLabels` instead. */
  readonly labels: LabelsState;
  /** Appends to the labels file. The author is the user by default. */
  recordLabels(run: string, requests: LabelRequest[], author?: string): Promise<Recorded & LabelsState>;
}

export interface Report<P extends Params = Params> {
  name: string;
  /** One line, for command lists. */
  summary: string;
  /** Command lines without the leading `runlens`. A test runs them on the sample runs. */
  examples: string[];
  params: P;
  /** It reads files outside the store, so it holds the store for one query at a time, and its answer is never reused. */
  readsFiles?: boolean;
  /** It has an answer even when the pool has no runs. */
  needsNoRuns?: boolean;
  /** It lists what is missing from the store itself, so it gets no warnings about that. */
  listsGaps?: boolean;
  /** Offers it as an MCP tool, and tells an agent when to use it, what it returns and what to call next. */
  tool?: string;
  /** It records something, so HTTP needs POST, and an MCP client may ask its user first. */
  writes?: boolean;
  /** Runs that it reads though no `run` or `runs` parameter names them. `find` gives none for names that mean none. */
  alsoLoads?(values: Values<P>, all: Run[], find: (names: string) => Run[]): Run[];
  build(context: Context, values: Values<P>): Promise<Draft>;
}

export const defineReport = <P extends Params>(report: Report<P>): Report => report as unknown as Report;
