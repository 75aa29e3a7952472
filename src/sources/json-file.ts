// Reads JSON as Python and people write it, within the stated limits.
import { messageOf } from '../base/error.js';
import { isObject, isTooDeep, type JsonObject } from '../base/json.js';
import { MAX_JSON_BYTES, MAX_JSON_VALUES, MAX_NESTING } from '../base/limits.js';
import type { Problem } from '../model/records.js';
import { readBytes } from './containers.js';
import { pathOf, problemOf } from './files.js';
import type { RunFile } from './source.js';

/**
 * Python writes bare NaN and Infinity, and people leave a comma before a closing bracket. DuckDB reads both, so what it
 * loaded must be readable here too. The first branches step over strings, even one cut short, and a comma with no item.
 */
const STRING_OR_LOOSE = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[{]\s*,|(-?\b(?:inf(?:inity)?|nan)|,(?=\s*[\]}]))/gi;

function inStrictJson(loose: string): string {
  if (loose === ',') return ' ';
  // JSON.parse reads a numeral that is too large as an infinity.
  return /nan/i.test(loose) ? 'null' : loose.replace(/\w+/, '1e999');
}

function parseLoosely(text: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(text);
  } catch {
    return parse(text.replace(STRING_OR_LOOSE, (found, loose) => (loose ? inStrictJson(loose) : found)));
  }
}

/** A parsed value takes far more memory than its few bytes of text, so values are counted before any is made. */
function refuseIfCrowded(text: string): void {
  let values = 0;
  for (const opener of ',[{') {
    for (let at = text.indexOf(opener); at >= 0; at = text.indexOf(opener, at + 1)) {
      if (++values > MAX_JSON_VALUES) throw new Error(`refused: more than the limit of ${MAX_JSON_VALUES} values`);
    }
  }
}

export function parseObject(text: string, parse: (text: string) => unknown = JSON.parse): JsonObject {
  if (text.length > MAX_JSON_VALUES) refuseIfCrowded(text);
  let value: unknown;
  try {
    value = parseLoosely(text, parse);
  } catch (error) {
    if (!text.trim()) throw new Error('is empty');
    if (text.includes('\0')) throw new Error('holds NUL bytes: it was damaged in a crash, or is not UTF-8');
    // V8 quotes the text around the fault, which may be a credential.
    throw new Error(`not valid JSON: ${messageOf(error).replace(/, (\.\.\.)?".*| in JSON(?= at)/s, '')}`);
  }
  if (!isObject(value)) throw new Error('not a JSON object');
  return value;
}

export function refuseIfDeep(value: JsonObject): JsonObject {
  if (isTooDeep(value)) throw new Error(`refused: nested deeper than the limit of ${MAX_NESTING} levels`);
  return value;
}

/** Undefined when there is no such record, or it cannot be read, which is added to `problems`. */
export function readObject(file: RunFile | undefined, problems: Problem[] = []): JsonObject | undefined {
  if (!file || file.kind === 'marker') return undefined;
  try {
    return refuseIfDeep(parseObject(new TextDecoder().decode(readBytes(pathOf(file), file.size, MAX_JSON_BYTES))));
  } catch (error) {
    problems.push(problemOf(pathOf(file), error));
    return undefined;
  }
}
