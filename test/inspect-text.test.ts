// The conversations and payloads of Inspect's samples.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeLog } from '../bench/synthetic/inspect-log.js';
import { MODEL, timeAt, usageOfCalls } from '../bench/synthetic/inspect-sample.js';
import { tempFolder } from './support/folders.js';
import { conversationOf, LONG, poolOf, search, submit, valuesOf } from './support/inspect.js';
import { contentsOf, open } from './support/pool.js';

const SYSTEM = 'system text: You look after a library. Use the tools, and then submit your answer.';

test('each message is given once, with attachments and images, and without the grader', async () => {
  const image = `data:image/png;base64,${'A'.repeat(200)}`;
  const shown = [
    { type: 'text', text: 'A map' },
    { type: 'image', image },
  ];
  const turns = [search('a', LONG, { reasoning: LONG }), search('a', shown), submit()];
  const { pool } = await poolOf([{ id: 1, input: LONG, turns, graded: true }]);
  const searching = ['assistant text: I will search.', 'assistant tool_call: search {"title":"a"}'];
  expect(await conversationOf(pool)).toEqual([
    ...[SYSTEM, `user text: ${LONG}`, `assistant reasoning: ${LONG}`, ...searching, `tool tool_result: ${LONG}`],
    ...[...searching, 'tool tool_result: A map', `tool image: ${image}`],
    ...['assistant text: Found it.', 'assistant tool_call: submit {"answer":"Shelf 4"}', 'tool tool_result: Shelf 4'],
  ]);
  const { firings } = await pool.json('trace', { run: 'log', episode: '1', node: 'grader', prompts: true });
  expect(firings).toMatchObject([{ prompt: 'Grade this answer.', reply: 'GRADE: C' }]);
});

test('spans are the tree of the trace, also when two tools run at once', async () => {
  const at = (seconds, event) => ({ timestamp: timeAt(seconds), ...event });
  const begin = (id, type, parent_id) => at(0, { event: 'span_begin', id, type, name: id, parent_id });
  const tool = (name) => at(0, { event: 'tool', function: name, span_id: 'solve', completed: timeAt(2) });
  const events = [
    ...[begin('solve', 'solver'), begin('a', 'tool', 'solve'), tool('a'), begin('b', 'tool', 'solve'), tool('b')],
    ...[at(1, { event: 'sandbox', span_id: 'b' }), at(1, { event: 'info', span_id: 'a' })],
    ...['a', 'b', 'solve'].map((id) => at(3, { event: 'span_end', id })),
  ];
  const { pool } = await poolOf([{ id: 1, fields: { events } }]);
  const { firings } = await pool.json('trace', { run: 'log', episode: '1' });
  expect(firings.map((it) => [it.node_id, it.depth, it.duration_ms])).toEqual([
    ['solve', 0, 3000],
    ['a', 1, 2000],
    ['info', 2, null],
    ['b', 1, 2000],
    ['sandbox', 2, null],
  ]);
  expect((await pool.json('trace', { run: 'log', episode: '1', node: 'b' })).firings).toHaveLength(2);
  const { nodes } = await pool.json('latency');
  expect(nodes.filter((it) => it.total_ms).map((it) => [it.node_id, it.share])).toEqual([
    ['a', 0.5],
    ['b', 0.5],
  ]);
});

const asked = { role: 'user', content: 'Where?' };
const calling = {
  role: 'assistant',
  content: '',
  tool_calls: [{ id: 'c', function: 'mcp__shelves__search', arguments: { title: 'a' } }],
};
const result = { role: 'tool', tool_call_id: 'c', content: 'Shelf 4' };
const answer = { role: 'assistant', content: 'Shelf 4.' };
const model = (input, message, more = {}) => ({
  event: 'model',
  model: MODEL,
  input,
  output: { choices: [{ message }], usage: usageOfCalls(1) },
  ...more,
});
const step = (action, type) => ({ event: 'step', action, type, name: type });
const TOLD = [
  'user text: Where?',
  'assistant tool_call: mcp__shelves__search {"title":"a"}',
  'tool tool_result: Shelf 4',
  'assistant text: Shelf 4.',
];
const oldEvents = [
  step('begin', 'solver'),
  model([{ ...asked, content: 'tc://q' }], calling, { timestamp: '2024-07-01T08:00:00.5-04:30' }),
  { event: 'tool', ...calling.tool_calls[0], result: 'Shelf 4', events: [{ event: 'info', data: 'inside' }] },
  model([asked, calling, result], answer, { timestamp: '2024-07-01T12:31:00' }),
  ...[
    step('end', 'solver'),
    step('begin', 'scorer'),
    model([{ role: 'user', content: 'Grade.' }], answer),
    step('end', 'scorer'),
  ],
];

test.each([
  ['steps and nested events', { events: oldEvents, attachments: { q: 'Where?' } }],
  [
    'a transcript and one score',
    { transcript: { events: oldEvents, content: { q: 'Where?' } }, scores: undefined, score: { value: 'C' } },
  ],
  ['no events', {}],
  ['an agent that runs its own tools', { events: [model([asked], calling), model([asked, calling, result], answer)] }],
])('a sample with %s gives the same conversation', async (_, fields) => {
  const folder = tempFolder();
  const sample = {
    id: 1,
    epoch: 1,
    input: [asked],
    messages: [asked, calling, result, answer],
    scores: { match: { value: 'C' } },
    ...fields,
  };
  writeLog(join(folder, 'old.json'), [sample]);
  const pool = await open(folder);
  expect(await conversationOf(pool)).toEqual(TOLD);
  expect(await valuesOf(pool, 'SELECT instruction, turns, metrics, tool, arguments FROM episodes, tool_calls')).toEqual(
    [['Where?', 2, { match: 1 }, 'search', { title: 'a' }]],
  );
});

test('old steps become spans, and times with offsets are in UTC', async () => {
  const { pool } = await poolOf([{ id: 1, fields: { events: oldEvents, model_usage: {} } }]);
  const { firings } = await pool.json('trace', { run: 'log', episode: '1' });
  expect(firings.map((it) => `${it.depth} ${it.node_id}`)).toEqual([
    '0 solver',
    '1 agent',
    '1 mcp__shelves__search',
    '2 info',
    '1 agent',
    '0 scorer',
    '1 grader',
  ]);
  expect(await valuesOf(pool, 'SELECT role, ended_at::VARCHAR FROM usage ORDER BY seq')).toEqual([
    [null, '2024-07-01 12:30:00.5'],
    [null, '2024-07-01 12:31:00'],
    ['grader', null],
  ]);
});

test('keys in model arguments are masked, and so are their echoes', async () => {
  const key = 'q8Zr2mVx71LpWb04Ty';
  const script = {
    id: 1,
    input: `Use ${key}`,
    turns: [search(key, key, { toolError: `bad ${key}` }), submit(key)],
    fields: { metadata: { key } },
  };
  const { pool } = await poolOf([script], { spec: { model_args: { api_key: key } } });
  const shown = [
    await pool.sql('FROM payloads(NULL)'),
    await conversationOf(pool),
    await contentsOf(pool),
    await pool.sql('FROM quotes'),
  ];
  expect(JSON.stringify(shown)).toContain('bad ***');
  expect(JSON.stringify(shown)).not.toContain(key);
});
