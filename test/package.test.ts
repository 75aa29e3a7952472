// The package does its main job on every source, and holds or declares all that it loads.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SOURCES } from '../src/sources/index.js';
import { copyOf, ROOT } from './support/folders.js';
import { PACKAGE, PATH } from './support/installed.js';
import { launch } from './support/processes.js';

/** What each synthetic pool in test/golden holds. `says` is the agent's last message in `episode`. */
const EXPECTED = {
  agentcanvas: {
    outcomes: { success: 1, error: 1, 'zero-acc': 1 },
    lead: 'no such door',
    tokens: 600,
    usd: 0.006,
    episode: '0',
    says: 'MOVE: stop',
  },
  harness: {
    outcomes: { success: 1, 'zero-acc': 1 },
    lead: 'ran out of turns (max_turns 2)',
    tokens: 2100,
    usd: 0.0034,
    episode: '0',
    says: 'I am at the door.',
  },
  inspect: {
    outcomes: { success: 1, error: 1, 'zero-acc': 2 },
    lead: 'the catalogue is offline',
    tokens: 1320,
    usd: 0.12,
    episode: 'atlas/1',
    says: 'Found it.',
  },
  harbor: {
    outcomes: { success: 1, step0: 1, 'zero-acc': 2 },
    lead: 'Docker compose command failed',
    tokens: 8530,
    // No cost is logged, so this is the list price of fresh input, cached input and output.
    usd: (7700 * 3 + 400 * 0.3 + 430 * 15) / 1e6,
    episode: 'sort-names',
    says: 'The task is complete.',
  },
};

test.each(SOURCES.map(({ layout }) => layout))('failures, cost and transcript on the %s source', async (layout) => {
  const { outcomes, lead, tokens, usd, episode, says } = EXPECTED[layout];
  const cwd = copyOf(join(ROOT, 'test/golden', layout, 'pool'));
  const report = async (...args) => {
    const typed = launch('runlens', [...args, '--runs', '.', '--format', 'json'], { cwd, env: { PATH } });
    const { code, stdout, stderr } = await typed.ended;
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };

  const failures = await report('failures', 'latest');
  const found = failures.outcomes.filter((row) => row.episodes).map((row) => [row.outcome, row.episodes]);
  expect(Object.fromEntries(found)).toEqual(outcomes);
  expect(failures.lead).toContain(lead);

  expect(await report('cost')).toMatchObject({ total_tokens: tokens, total_usd: expect.closeTo(usd, 8) });

  const { messages } = await report('transcript', 'latest', episode);
  expect(messages.findLast(({ role, kind }) => role === 'assistant' && kind === 'text').text).toBe(says);
});

/** What the first group of `pattern` matches, anywhere in the built code. */
const namedInBuild = (pattern) =>
  readdirSync(join(PACKAGE, 'dist'))
    .filter((name) => name.endsWith('.js'))
    .flatMap((name) => [...readFileSync(join(PACKAGE, 'dist', name), 'utf8').matchAll(pattern)])
    .map(([, found]) => found);

test('each package that the build imports is a dependency', () => {
  const { dependencies } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'));
  const imported = namedInBuild(/(?:^import (?:.* from )?|\bimport\(|require\()"((?:@[\w.-]+\/)?\w[\w:.-]*)/gm);
  expect(imported).toContain('fastify');
  // Vega asks for canvas, and does without it.
  expect(imported.filter((name) => !isBuiltin(name) && !dependencies[name])).toEqual(['canvas']);
});

// A worker that is absent fails silently, and only in a large pool.
test('each file that the build opens or starts is in the package', () => {
  const paths = namedInBuild(/packagePath\("(.+?)"\)/g);
  expect(paths).toContain('dist/stamp-worker.js');
  expect(paths.filter((path) => !existsSync(join(PACKAGE, path)))).toEqual([]);
});
