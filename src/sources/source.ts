// The contract that every source meets. A source knows one layout on disk, and nothing outside its folder does.
import type { Json } from '../base/json.js';
import type { LooseFrame, Origin, PlannedEpisode, Rerun, RerunRequest } from '../model/pool.js';
import type { Bindings, Row } from '../model/query.js';
import type { EpisodeRecord, FiringText, Problem, RunRecord, UsageRecord } from '../model/records.js';

/** A folder or a single file that may be a run. */
export interface Place {
  path: string;
  /** The names in the folder. A single file has none. */
  names?: string[];
}

export interface RunFile {
  /**
   * A record is read whole whenever its run changes. A log holds firings, and is read only when it changes itself.
   * A marker, such as an empty folder, is never read: only its presence matters.
   */
  kind: 'record' | 'log' | 'marker';
  /** The place that holds the file. */
  folder: string;
  /** The path below `folder`, or the name of a member of it. It is empty for a place that is a single file. */
  name: string;
  episode: number | null;
  size: number;
  modifiedAt: number;
  /** Changes whenever the file does. */
  stamp: number;
  /** Why the file could not be examined. */
  error?: string;
}

/** A log, or a member of a file, whose rows are replaced whole when its stamp changes. */
export interface Unit extends RunFile {
  /** The one attempt that it holds. Without this, it holds every attempt at its episode. */
  attempt?: number;
  /** About how many firings it holds, which decides how many units are loaded together. */
  firings: number;
  /**
   * For a unit that several attempts may share: the facts that it would be divided by, and whether it is known to be
   * shared. A unit that was divided is read again when those facts change.
   */
  division?: { basis: string; expected: boolean };
}

/** A file of a run as the store has it, with what is known of the one attempt that it holds. */
export interface LoadedFile extends Pick<RunFile, 'kind' | 'name'> {
  episode_index: number | null;
  attempt: number | null;
  episode_id?: string | null;
  finished?: boolean;
}

export interface RunContents<U extends Unit = Unit> {
  run: RunRecord;
  graph?: Json;
  /** The finished attempts. Those at one index are in attempt order. */
  results: EpisodeRecord[];
  /** Spend that belongs to no episode. */
  usage?: UsageRecord[];
  units: U[];
  /** Whether the run's own list of results was read. Without it, what the store already knows stays. */
  hasSummary: boolean;
  /**
   * For a source that numbers attempts itself: those whose stored results stand in place of the ones in `results`,
   * because their files are deleted or damaged. No other stored result is kept.
   */
  standing?: { episode: number; attempt: number }[];
  /** The names of loaded files that others have taken the place of, so that their rows go. */
  superseded?: string[];
  /** Set for a run whose `results` are empty, because each unit is one attempt and staging it gives its result. */
  resultsInUnits?: {
    /** The metrics that the run may be scored by. Ingest chooses among them once it has seen their values. */
    scores: string[];
    /** All that the run says it spent, by model. What no episode accounts for is kept as spend of the run. */
    totalUsage: UsageRecord[];
    /** Each attempt's id, status, time and metrics. This is asked for only to tell a copy of a run from another run. */
    outline(): EpisodeRecord[];
  };
  /** What is known of an attempt that has files but no result. */
  unfinished?(episode: number, attempt: number): Partial<EpisodeRecord>;
}

/** A private database and folder, in which a source turns units into rows while the store is not locked. */
export interface Workspace {
  scratch: string;
  run(sql: string, bindings?: Bindings): Promise<void>;
  rows<R = Row>(sql: string, bindings?: Bindings): Promise<R[]>;
  /** Adds rows to a table, matching their fields to its columns by name. */
  insert(table: string, rows: object[]): Promise<void>;
  /** Tells that this many bytes of units were read. It throws when the load is being stopped. */
  progress(bytes: number): void;
}

export interface StagedUnit {
  /** A unit past a limit is refused. An unreadable one could not be opened, so what was loaded from it stays. */
  verdict: 'read' | 'refused' | 'unreadable';
  problems: Problem[];
  /** The attempt's result, for a run with `resultsInUnits`. */
  result?: EpisodeRecord;
  /** The lines that needed repair. The store keeps them, as they cannot be read in place. */
  repaired?: { seq: number; line: string }[];
  /** Set when the unit was divided: how many attempts it holds. */
  attempts?: number;
  /** The line of the file that a firing came from. */
  lineOf?(seq: number): Promise<number | null>;
}

export interface Staged {
  /** One for each unit given, in the same order. */
  units: StagedUnit[];
  /**
   * Queries on the workspace that give the units' rows, with columns named as in the store's tables. Ingest masks
   * credentials in them, cuts long arguments and checks usage. `words` is what the agent's model said, as run_id,
   * episode_index, attempt, seq, text and whether it is `reasoning`. Ingest keeps a little of that in the table quotes.
   */
  selects: Partial<Record<'node_firings' | 'usage' | 'tool_calls' | 'words', string>>;
}

/** For logs of JSON lines, whose text any DuckDB client can read where it lies. */
export interface InPlaceText {
  /** A glob below the run's folder for all the logs that are named like this one. */
  globOf(name: string): string;
  /**
   * SQL for a firing's text as an object with inputs, outputs and inner_log, if its log line is not one already.
   * It may use `raw` (the line), `node_id` and `arguments` (from tool_calls).
   */
  lineSql?: string;
  /** SQL for a firing's list of message parts. It may use the columns of node_firings and of payloads(). */
  messagesSql: string;
}

/** For files that only the source can unpack. */
export interface UnpackedText {
  /** The text of each firing in the named units of a place, or in all of them. It must unpack no others. */
  unpack(place: string, names?: string[]): Iterable<{ name: string; seq: number; text: FiringText }>;
  /** Bytes that hold every word of one unit's text, and are much quicker to come by than the text. It may throw. */
  contents(place: string, name: string): Buffer[];
}

export interface Source<U extends Unit = Unit> {
  /** The value of runs.layout. */
  layout: string;
  /** The program that writes this layout, as its users call it. */
  producer: string;
  /**
   * Where the producer writes below a project's folder, the environment variable that can name another place, and a
   * folder beside the first that may hold more runs. A `common` name, which projects also use for other things, counts
   * only where it holds runs.
   */
  usualPool?: { path: string; variable?: string; beside?: string; common?: boolean };
  /** The file in a run that holds its results. A long-lived process checks it before every answer. */
  summaryName: string;
  /** Matches the folders in a run that hold images and other assets. */
  assetFolders?: RegExp;
  /** Matches the folders that are part of a run, and so cannot be runs themselves. */
  ownFolders?: RegExp;
  text: InPlaceText | UnpackedText;
  /** SQL that fills the newer columns for this layout's runs in a format 1 store, whose files may be gone. */
  fromFormat1?: string;

  recognises(place: Place): boolean;
  /** The files that a run's rows depend on. This runs before every command, so it opens none of them. */
  list(place: Place): RunFile[];
  /** Reads as little as it takes to tell which run the files belong to. */
  originOf(files: RunFile[]): Origin;
  /** Reads the run's records. What cannot be read goes into `problems`; this never throws for a bad file. */
  read(files: RunFile[], problems: Problem[], loaded?: LoadedFile[]): RunContents<U>;
  stage(units: { runId: string; unit: U }[], workspace: Workspace): Promise<Staged>;
  looseFrames?(folder: string, episode: number): LooseFrame[];
  /** The episodes that a run with these settings was asked to play, in order, where the settings name them. */
  planned?(settings: Json, count: number): PlannedEpisode[];
  /** Without this, a re-run is a list of indices. */
  rerun?(request: RerunRequest): Rerun;
}
