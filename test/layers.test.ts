import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/folders.js';

const LAYERS = [
  '.',
  'answer',
  'sources',
  'store',
  'analysis',
  'ingest',
  'reports',
  'render',
  'sql',
  'export',
  'pool',
  'watch',
  'server',
  'mcp',
  'cli',
];

const layerOf = (file) => (file === 'index.ts' ? LAYERS.length : LAYERS.indexOf(dirname(file)));

test('imports run one way', () => {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  const backward = files.flatMap((file) =>
    [...readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, path]) => join(dirname(file), path))
      .filter((target) => layerOf(target) > layerOf(file) || layerOf(target) < 0)
      .map((target) => `${file} → ${target}`),
  );
  expect(backward).toEqual([]);
});
