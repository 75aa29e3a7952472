// How soon a line shows in an open page, and what watching costs when nothing happens.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLiveRun, WORKERS, withViewer } from './live-run.js';
import { CLI, judged, node, printTable, quantile, seconds, servedMegabytes, startUp } from './measure.js';
import { type BenchPool, poolOf, ready } from './pools.js';

const IDLE_SECONDS = 20;

async function lineToPage(pool: BenchPool): Promise<number> {
  return withViewer(pool.where, async (page, origin) => {
    const { writer, writtenAt, ended } = startLiveRun(pool.folder, 1);
    await sleep(1500);
    await page.goto(`${origin}/trace?run=${writer.runId}&episode=0`);
    await page.waitForSelector('.firing');
    const sightings = await page.evaluateHandle<[firings: number, at: number][]>(`(() => {
      const seen = [];
      new MutationObserver(() => seen.push([Number(/(\\d+) firings/.exec(document.querySelector('.facts').textContent)[1]), Date.now()]))
        .observe(document.body, { subtree: true, characterData: true, childList: true });
      return seen;
    })()`);
    const opened = Date.now();
    await ended;
    await sleep(2000);
    const seen = await sightings.jsonValue();
    rmSync(writer.dir, { recursive: true });
    const delays = writtenAt.flatMap((at, line) =>
      at > opened ? [(seen.find(([firings]) => firings > line)?.[1] ?? Infinity) - at] : [],
    );
    return quantile(delays, 0.95);
  });
}

const cpuTicks = (pid: number | undefined): number =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + Number(ticks), 0);

const watchCount = (pid: number | undefined): number =>
  readdirSync(`/proc/${pid}/fdinfo`).flatMap(
    (fd) => readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8').match(/^inotify/gm) ?? [],
  ).length;

export async function benchLive(): Promise<void> {
  const rows: string[][] = [];
  for (const pool of [poolOf('small'), poolOf('wide')]) {
    ready(pool);
    const { child, stop } = await startUp(['watch', ...pool.where]);
    await sleep(10_000);
    const before = cpuTicks(child.pid);
    await sleep(IDLE_SECONDS * 1000);
    const [percent, megabytes, watches] = [
      (cpuTicks(child.pid) - before) / IDLE_SECONDS,
      servedMegabytes(child.pid),
      watchCount(child.pid),
    ];
    await stop();
    const delay = await lineToPage(pool);
    node([CLI, 'prune', '--force', ...pool.where]);
    rows.push([
      pool.name,
      judged(seconds(delay), delay <= 400),
      judged(`${percent.toFixed(1)}%`, percent < 2),
      judged(`${megabytes.toFixed(0)} MB`, megabytes < 200),
      String(watches),
    ]);
  }
  printTable(
    'Live',
    ['Pool', `Line to page with ${WORKERS} live episodes, p95`, 'Idle `watch`: CPU', 'Memory', 'Watches'],
    rows,
  );
}
