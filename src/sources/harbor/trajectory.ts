// Reads a trial's ATIF trajectories as one list of steps, with continuations appended and subagents nested.
import { basename, dirname } from 'node:path';
import { isObject, type Json, type JsonObject, listOf, objectOf, parseExactly, textOf } from '../../base/json.js';
import { MAX_JSON_BYTES } from '../../base/limits.js';
import { compareNaturally } from '../../base/order.js';
import type { Problem } from '../../model/records.js';
import { readBytes } from '../containers.js';
import { pathOf, problemOf } from '../files.js';
import { parseObject, refuseIfDeep } from '../json-file.js';
import type { RunFile } from '../source.js';
import { stepResultsOf, type Trial } from './trial.js';

/** A step is one firing, and each of its tool calls is another. An observation with no call is one too. */
export interface Step {
  fields: JsonObject;
  /** The step's firing, counted from the first step's. */
  position: number;
  /** For a subagent's step, the position of the firing that started it, and the subagent's name. */
  parent?: number;
  subagent?: string;
  /** The folder that the paths of its images start from. */
  folder: string;
  calls: JsonObject[];
  /** The results that belong to each firing after the step's own. */
  results: JsonObject[][];
}

export interface Played {
  steps: Step[];
  /** The trajectory's own totals, unless the task has several steps and so several of them. */
  totals?: Json;
  /** The main agent's description of itself. */
  agent: JsonObject;
}

const MAIN = 'trajectory.json';

/** The trajectory files of a trial, the main one first. */
export function trajectoriesOf({ files, result }: Pick<Trial, 'files' | 'result'>): [name: string, file: RunFile][] {
  const order = stepResultsOf(result).map((step) => `steps/${textOf(step.step_name)}/agent`);
  const rank = (name: string): number => (order.includes(dirname(name)) ? order.indexOf(dirname(name)) : order.length);
  return [...files]
    .filter(([, file]) => file.kind === 'log')
    .sort(
      ([a], [b]) =>
        rank(a) - rank(b) ||
        compareNaturally(dirname(a), dirname(b)) ||
        Number(basename(b) === MAIN) - Number(basename(a) === MAIN) ||
        compareNaturally(a, b),
    );
}

function readTrajectory(file: RunFile, problems: Problem[]): JsonObject | undefined {
  try {
    const text = new TextDecoder().decode(readBytes(pathOf(file), file.size, MAX_JSON_BYTES));
    const trajectory = refuseIfDeep(parseObject(text, parseExactly));
    if (!Array.isArray(trajectory.steps)) throw new Error('has no list of steps');
    return trajectory;
  } catch (error) {
    problems.push(problemOf(pathOf(file), error));
    return undefined;
  }
}

/**
 * A result answers the call that it names. Unnamed ones answer the calls in order, or the last call when they do not
 * match in number. rows.sql follows the same rule.
 */
function resultsByCall(calls: JsonObject[], results: JsonObject[]): JsonObject[][] {
  const count = calls.length || Number(results.some((result) => (result.content ?? null) !== null));
  const byCall = Array.from({ length: count }, (): JsonObject[] => []);
  const positions = new Map(calls.map((call, at) => [textOf(call.tool_call_id), at] as const).reverse());
  positions.delete(null);
  for (const [at, result] of results.entries())
    byCall[positions.get(textOf(result.source_call_id)) ?? (results.length === count ? at : count - 1)]?.push(result);
  return byCall;
}

export function readSteps(trial: Pick<Trial, 'files' | 'result'>, problems: Problem[] = []): Played {
  const files = trajectoriesOf(trial);
  const unread = new Map(files);
  const played: Played = { steps: [], agent: {} };
  let position = 0;

  // Only files that were listed are opened, and each once, wherever a reference points.
  function take(folder: string, reference: Json | undefined): JsonObject | undefined {
    const name = `${folder}/${basename(textOf(reference) ?? '')}`;
    const file = unread.get(name);
    unread.delete(name);
    return file && readTrajectory(file, problems);
  }

  function add(trajectory: JsonObject, folder: string, parent?: number): void {
    const embedded = new Set(listOf(trajectory.subagent_trajectories).filter(isObject));
    const takeEmbedded = ({ trajectory_id, session_id }: JsonObject): JsonObject | undefined => {
      const found = [...embedded].find((it) =>
        trajectory_id ? it.trajectory_id === trajectory_id : it.session_id === session_id,
      );
      return found && embedded.delete(found) ? found : undefined;
    };
    const name = textOf(objectOf(trajectory.agent).name) ?? 'subagent';
    let lastOwn = parent;
    for (const fields of listOf(trajectory.steps).map(objectOf)) {
      if (fields.is_copied_context === true) continue;
      const calls = listOf(fields.tool_calls).map(objectOf);
      const observed = listOf(objectOf(fields.observation).results).map(objectOf);
      const step: Step = { fields, position, folder, calls, results: resultsByCall(calls, observed) };
      const isInline = objectOf(fields.extra).is_sidechain === true;
      if (isInline) Object.assign(step, { parent: lastOwn, subagent: 'subagent' });
      else if (parent !== undefined) Object.assign(step, { parent, subagent: name });
      played.steps.push(step);
      position += 1 + step.results.length;
      if (!isInline) lastOwn = position - 1;
      for (const result of observed) {
        for (const reference of listOf(result.subagent_trajectory_ref).map(objectOf)) {
          const subagent = take(folder, reference.trajectory_path) ?? takeEmbedded(reference);
          if (subagent) add(subagent, folder, step.position + 1 + step.results.findIndex((it) => it.includes(result)));
        }
      }
    }
    for (const subagent of embedded) add(subagent, folder, lastOwn);
    if (parent === undefined) played.totals = trajectory.final_metrics;
    const continued = take(folder, trajectory.continued_trajectory_ref);
    if (continued) add(continued, folder, parent);
  }

  for (const [name] of files) {
    // A continuation may be written before the file that names it is. Any other file that nothing names is left out.
    const trajectory = /\/trajectory(\.cont-\d+)?\.json$/.test(name) ? take(dirname(name), name) : undefined;
    if (!trajectory) continue;
    if (!played.steps.length) played.agent = objectOf(trajectory.agent);
    add(trajectory, dirname(name));
  }
  if (new Set(files.map(([name]) => dirname(name))).size > 1) played.totals = null;
  return played;
}

/** Whether Terminus declared the task done in its last turn. */
export function lastWordsComplete(trial: Trial): boolean {
  const last = readSteps(trial).steps.findLast(({ fields, subagent }) => fields.source === 'agent' && !subagent);
  return last?.calls.some((call) => call.function_name === 'mark_task_complete') ?? false;
}

/** The text of a message or a result, which is a string or a list of parts. */
export function wordsOf(content: Json | undefined): string | null {
  if (!Array.isArray(content)) return textOf(content);
  return content.flatMap((part) => textOf(isObject(part) ? part.text : part) ?? []).join('\n');
}
