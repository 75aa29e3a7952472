// The text of a trial's firings, in the order that rows.sql numbers them.
import { readdirSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { isObject, type Json, listOf, objectOf, textOf } from '../../base/json.js';
import { MAX_JSON_BYTES, MIB } from '../../base/limits.js';
import type { FiringText, MessagePart } from '../../model/records.js';
import { readBytes } from '../containers.js';
import { pathOf } from '../files.js';
import { endingOf } from './ending.js';
import { listFiles, listTrial, TEST_OUTPUT, trialOf, trialsIn } from './layout.js';
import { type PhaseFiring, phasesOf } from './phases.js';
import { unitNameOf } from './records.js';
import { readSteps, type Step, trajectoriesOf, wordsOf } from './trajectory.js';
import { readTrial, type Trial } from './trial.js';
import { filesNamed, tailOf } from './verifier.js';

/** Of a longer output of the verifier, the end is shown. */
const OUTPUT_BYTES = MIB;

const ROLES: Record<string, MessagePart['role']> = { system: 'system', user: 'user', agent: 'assistant' };

/** The paths are made relative to `home`, the folder of the trial's main trajectory. */
function imagesIn(content: Json | undefined, { folder }: Step, home: string): string[] {
  return listOf(content).flatMap((part) => {
    const path = objectOf(part).type === 'image' ? textOf(objectOf(objectOf(part).source).path) : null;
    if (!path) return [];
    return folder === home || /^(\w+:|\/)/.test(path) ? path : `${relative(home, folder)}/${path}`;
  });
}

const parts = (role: MessagePart['role'], kind: MessagePart['kind'], texts: (string | null)[]): MessagePart[] =>
  texts.flatMap((text) => (text ? [{ role, kind, text }] : []));

function textsOfStep(step: Step, home: string): FiringText[] {
  const { source, message, reasoning_content, extra } = step.fields;
  const role = ROLES[String(textOf(source))] ?? 'user';
  const [words, thinking] = [wordsOf(message), textOf(reasoning_content)];
  const own: FiringText = {
    outputs: role === 'assistant' ? { response: words, ...(thinking && { thinking }) } : { text: words },
    inner_log: isObject(extra) ? [{ key: 'extra', value: extra }] : [],
    messages: [
      // Some agents record their reply as their reasoning too.
      ...parts(role, 'reasoning', [thinking === words ? null : thinking]),
      ...parts(role, 'text', [words]),
      ...parts(role, 'image', imagesIn(message, step, home)),
    ],
  };
  const answers = step.results.map((results, at): FiringText => {
    const call = step.calls[at];
    const texts = results.flatMap(({ content }) => wordsOf(content) ?? []);
    return {
      inputs: isObject(call?.arguments) ? call.arguments : call ? { arguments: call.arguments ?? null } : {},
      outputs: texts.length ? { result: texts.join('\n') } : {},
      messages: [
        ...parts(
          'assistant',
          'tool_call',
          call ? [`${textOf(call.function_name) ?? 'tool'} ${textOf(call.arguments) ?? '{}'}`] : [],
        ),
        ...texts.map((text): MessagePart => ({ role: 'tool', kind: 'tool_result', text })),
        ...parts(
          'tool',
          'image',
          results.flatMap(({ content }) => imagesIn(content, step, home)),
        ),
      ],
    };
  });
  return [own, ...answers];
}

function textsOfTrial(trial: Trial): FiringText[] {
  const ending = endingOf(trial);
  const { exception_info, verifier_result, agent_result } = objectOf(trial.result);
  const textOfPhase = ({ phase }: PhaseFiring): FiringText => ({
    outputs: {
      ...(phase === 'agent_execution' && { metadata: objectOf(agent_result).metadata ?? null }),
      ...(phase === 'verifier' && {
        ...objectOf(verifier_result),
        result: filesNamed(trial, TEST_OUTPUT)
          .map((file) => tailOf(file, OUTPUT_BYTES))
          .join('\n'),
      }),
      ...(phase === ending.phase && objectOf(exception_info)),
    },
  });
  const phases = phasesOf(trial, ending);
  const home = dirname(trajectoriesOf(trial)[0]?.[0] ?? '');
  return [
    ...phases.filter((phase) => !phase.follows_steps).map(textOfPhase),
    ...readSteps(trial).steps.flatMap((step) => textsOfStep(step, home)),
    ...phases.filter((phase) => phase.follows_steps).map(textOfPhase),
  ];
}

export function* unpack(place: string, names?: string[]): Generator<{ name: string; seq: number; text: FiringText }> {
  const files = names
    ? [...new Set(names.map(trialOf))].flatMap((trial) => listTrial(place, trial))
    : listFiles({ path: place, names: readdirSync(place) });
  for (const trial of trialsIn(files)) {
    const whole = readTrial(trial, []);
    const name = unitNameOf(whole);
    for (const [seq, text] of textsOfTrial(whole).entries()) yield { name, seq, text };
  }
}

export const contents = (place: string, name: string): Buffer[] =>
  listTrial(place, trialOf(name))
    .filter((file) => file.kind !== 'marker')
    .map((file) => readBytes(pathOf(file), file.size, MAX_JSON_BYTES));
