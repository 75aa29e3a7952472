// The four runs of sample_runs/: one agent on its way from miswired to improved.
import { type Agent, BASIC_RULES } from './agent.js';
import { seeded } from './random.js';
import { type RunPlan, writeRun } from './run.js';
import type { Fate } from './world.js';

const FATES: Record<string, Fate> = {
  S: 'success',
  E: 'early-stop',
  W: 'wandered',
  Z: 'zero-acc',
  C: 'circles',
  X: 'error',
  L: 'silent',
  0: 'step0',
};

const BASE: Agent = { graphName: 'warehouse_picker', model: 'gpt-4o-mini', stepBudget: 10 };

/** One letter of FATES per episode. */
const STORY: [startedAt: string, agent: Agent, script: string][] = [
  ['2026-09-14T09:12:05Z', { ...BASE, miswired: true }, '000000'],
  ['2026-09-14T10:40:31Z', { ...BASE, temperature: 1.6, rules: 'Get to the shelf.' }, 'ZWZCZZWZ'],
  ['2026-09-15T14:03:47Z', BASE, 'SEWZSXESZWLSECSZW0SESZWSZESSZL'],
  [
    '2026-09-16T11:26:18Z',
    {
      ...BASE,
      model: 'gpt-4o',
      temperature: 0.2,
      scouts: 2,
      rules: `${BASIC_RULES}\nStop as soon as the shelf is within three metres.`,
    },
    'SSSZSSSSSWSSSCSZSSSESZSSWSZSSS',
  ],
];

export function writeSample(pool: string): void {
  STORY.forEach(([startedAt, agent, script], iteration) => {
    const plan: RunPlan = {
      startedAt: Date.parse(startedAt),
      seed: iteration,
      agent,
      workspace: `/lab/outputs/design_runs/myloop/warehouse_picker/v1/iteration/iter_${iteration}/active_workspace`,
      episodes: [...script].map((letter, index) => ({
        index,
        fate: FATES[letter] as Fate,
        moves: letter === 'C' ? agent.stepBudget : seeded(index).whole(4, 8),
        frames: script.length > 10 && index < 3,
      })),
    };
    writeRun(pool, plan);
  });
}
