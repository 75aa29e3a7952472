// The viewer's API, MCP's tools and the viewer's pages.
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { launchChromium } from '../test/support/chromium.js';
import { CLI, judged, median, printTable, quantile, seconds, startUp } from './measure.js';
import { type BenchPool, poolOf, ready, reportPools } from './pools.js';
import { type Request, requestsOn } from './requests.js';

const CALLS = 20;
const TARGET_MS = { 'one run': 100, pool: 250 };

async function clock(job: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await job();
  return performance.now() - began;
}

/**
 * How long a first answer takes, or an empty text where `call` does not offer the report. One-run requests name other
 * runs each time, and give their p95. A pool-wide answer is remembered, so it is timed once.
 */
async function firstAnswers(
  pool: BenchPool,
  call: (request: Request) => (() => Promise<unknown>) | undefined,
): Promise<string[]> {
  const cells: string[] = [];
  for (const [at, { scope }] of requestsOn(pool).entries()) {
    const timings: number[] = [];
    for (let turn = 0; turn < (scope === 'pool' ? 1 : Math.min(CALLS, pool.runs.length)); turn++) {
      const job = call(requestsOn(pool, turn)[at] as Request);
      if (job) timings.push(await clock(job));
    }
    const ms = quantile(timings, 0.95);
    cells.push(timings.length ? judged(ms.toFixed(0), ms <= TARGET_MS[scope]) : '');
  }
  return cells;
}

async function overHttp(pool: BenchPool): Promise<string[]> {
  const server = await startUp(['serve', '--port', '0', ...pool.where]);
  const { origin, search } = new URL(server.line);
  return firstAnswers(pool, ({ report, args, options }) => async () => {
    const response = await fetch(
      `${origin}/api/${report}${search}&format=page&${new URLSearchParams({ ...args, ...options })}`,
    );
    const body = await response.text();
    assert(response.ok, body);
  }).finally(server.stop);
}

async function overMcp(pool: BenchPool): Promise<string[]> {
  const client = new Client({ name: 'bench', version: '0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...pool.where] }));
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  const call =
    ({ report, args, options }: Request) =>
    async (): Promise<void> => {
      const { isError, content } = await client.callTool({ name: report, arguments: { ...args, ...options } });
      assert(!isError, JSON.stringify(content));
    };
  return firstAnswers(pool, (request) => (tools.includes(request.report) ? call(request) : undefined)).finally(() =>
    client.close(),
  );
}

export async function benchServers(): Promise<void> {
  const pools = reportPools();
  for (const [name, over] of Object.entries({ 'the API': overHttp, MCP: overMcp })) {
    const columns: string[][] = [];
    for (const pool of pools) columns.push(await over(ready(pool)));
    printTable(
      `A first answer from ${name}, in ms (target 100 for one run, 250 for the pool)`,
      ['Report', ...pools.map((pool) => pool.name)],
      requestsOn(poolOf('small')).map(({ label }, at) => [`\`${label}\``, ...columns.map((cells) => cells[at] ?? '')]),
    );
  }
}

export async function benchPages(): Promise<void> {
  const browser = await launchChromium();
  const pages = ({ runs: [run, other] }: BenchPool): [name: string, path: string, shown: string][] => [
    ['Runs', '/runs?', '[data-table=runs] tbody tr'],
    ['Run', `/failures?run=${run}`, '.drawing svg'],
    ['Transcript', `/transcript?run=${run}&episode=3`, '.message'],
    ['Trace', `/trace?run=${run}&episode=3`, '.firing'],
    ['Graph', `/graph?run=${run}`, '.diagram button, .empty'],
    ['Cost', '/cost?', '.drawing svg'],
    ['Compare', `/compare?a=${run}&b=${other}`, '[data-table=matrix]'],
    ['Board', '/board?', 'tbody tr'],
    ['SQL', '/sql?', '.cm-content'],
  ];
  const columns: [string, string[]][] = [];
  for (const pool of reportPools()) {
    ready(pool);
    const server = await startUp(['serve', '--port', '0', ...pool.where]);
    const { origin, searchParams } = new URL(server.line);
    const page = await browser.newPage();
    const cells: string[] = [];
    for (const [, path, shown] of pages(pool)) {
      const timings: number[] = [];
      for (let round = 0; round < 5; round++) {
        await page.goto('about:blank');
        await page.waitForTimeout(500);
        timings.push(
          await clock(() =>
            page
              .goto(`${origin}${path}&${searchParams}`)
              .then(() => page.waitForFunction((it) => document.querySelector(it), shown)),
          ),
        );
      }
      cells.push(judged(seconds(median(timings)), median(timings) < 1000));
    }
    columns.push([pool.name, cells]);
    await page.close();
    await server.stop();
  }
  await browser.close();
  const rows = pages(poolOf('small')).map(([name], at) => [name, ...columns.map(([, cells]) => cells[at] ?? '')]);
  printTable('Opening a page in Chromium (target 1 s)', ['Page', ...columns.map(([name]) => name)], rows);
}
