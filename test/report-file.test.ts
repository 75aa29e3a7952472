// The file that the report command writes about one run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHROMIUM, launchChromium } from './support/chromium.js';
import { call, episodeFile, firing, poolWith, put, RUN, writeRun } from './support/fixture.js';
import { atEnd, tempFolder } from './support/folders.js';
import { runlens } from './support/processes.js';

const RULES = 'Keep to the corridor, and never open a door that is marked private.\n'.repeat(5);
const WORD = 'W'.repeat(150);

/** One episode crashes, and the three after it run out of steps. */
function pool() {
  const lines = Array.from({ length: 60 }, (_, step) => [
    call({
      step,
      prompt: `${RULES}Turn ${step}`,
      reply: `Reply ${step} ${WORD}`,
      inputs: { rgb: { __type: 'asset', path: 'seen.png' } },
      usage: { usd_cost: 1 },
    }),
    firing({ step, inputs: { action: step } }),
  ]).flat();
  const tired = { lines, metrics: { success: 0 }, step_count: 60 };
  const made = poolWith([{ status: 'error', error: 'the env broke', metrics: {} }, tired, tired, tired], {
    request: { step_budget: 60 },
  });
  for (const index of [1, 2, 3]) put(episodeFile(made.run, index, 'seen.png'), 'not really a picture');
  return made.pool;
}

async function written(name, ...options) {
  const out = join(tempFolder(), name);
  await runlens(['report', RUN, '--runs', pool(), '--out', out, ...options]);
  return { out, text: readFileSync(out, 'utf8') };
}

test('the examples are of the leading causes and whole, and nothing hints at an option', async () => {
  const { text } = await written('run.md');
  expect([...text.matchAll(/^## Transcript: .* episode (\d)/gm)].map(([, episode]) => episode)).toEqual(['1', '0']);
  expect(text.match(/^Reply \d+ W{150}$/gm)).toHaveLength(60);
  expect(text).toContain('× its list price');
  expect(text).not.toMatch(/ --[a-z]|runlens [a-z]/);
});

test('prompts are written only when they are asked for', async () => {
  for (const name of ['run.md', 'run.html']) {
    const { text } = await written(name);
    expect(text).not.toMatch(/Keep to the corridor|Turn 59/);
    expect(text).toContain('System and user prompts are left out.');
  }
  expect((await written('run.md', '--prompts', '--episodes', '2')).text.split(RULES)).toHaveLength(61);
});

test('a comparison shows how a prompt changed only when prompts are asked for', async () => {
  const folder = tempFolder();
  for (const [id, system_prompt] of [
    ['first', 'Keep to the corridor.'],
    ['second', 'Try every door.'],
  ])
    writeRun(folder, [{}], { id, graph: { nodes: [{ id: 'planner', type: 'llmCall', config: { system_prompt } }] } });
  const compared = async (...options) => {
    const out = join(tempFolder(), 'compare.md');
    await runlens(['report', 'first', 'second', '--runs', folder, '--out', out, ...options]);
    return readFileSync(out, 'utf8');
  };
  const plain = await compared();
  expect(plain).toContain('planner.system_prompt');
  expect(plain).not.toMatch(/corridor|every door/);
  expect(await compared('--prompts')).toContain('- Keep to the corridor.\n+ Try every door.');
});

test.skipIf(!CHROMIUM)('the page holds its frames, and fits a phone', async () => {
  const { out } = await written('run.html');
  const browser = await launchChromium();
  atEnd(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  await page.goto(`file://${out}`);
  expect(await page.locator('.message img[src^="data:image/png"]').count()).toBe(60);
  expect(await page.getByText(`Reply 30 ${WORD}`).isVisible()).toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
