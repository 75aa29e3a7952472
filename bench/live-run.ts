// A run whose episodes all write at once, beside an open viewer.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { launchChromium } from '../test/support/chromium.js';
import { startUp } from './measure.js';
import type { EpisodePlan } from './synthetic/episode.js';
import { RunWriter } from './synthetic/run.js';

export const WORKERS = 50;
const TURN_MS = 1000;
const AGENT = { graphName: 'live', model: 'gpt-4o-mini', padding: 2000, stepBudget: 61 } as const;

export interface LiveRun {
  writer: RunWriter;
  /** When each line of episode 0 reached the disk. */
  writtenAt: number[];
  ended: Promise<void>;
}

/** Each worker appends a turn a second, and plays `rounds` episodes of a minute each. */
export function startLiveRun(pool: string, rounds: number): LiveRun {
  const episodes = Array.from(
    { length: WORKERS * rounds },
    (_, index): EpisodePlan => ({ index, fate: index % 3 ? 'success' : 'wandered', moves: 58 }),
  );
  const writer = new RunWriter(pool, { startedAt: Date.now(), seed: 1, agent: AGENT, episodes });
  const writtenAt: number[] = [];
  async function work(worker: number): Promise<void> {
    await sleep((worker * TURN_MS) / WORKERS);
    for (const plan of episodes.filter(({ index }) => index % WORKERS === worker)) {
      const played = writer.play(plan);
      for (const turn of played.turns) {
        writer.appendLog(played, turn);
        if (!plan.index)
          writtenAt.push(
            ...turn
              .trimEnd()
              .split('\n')
              .map(() => Date.now()),
          );
        await sleep(TURN_MS);
      }
      writer.endEpisode(played);
      writer.writeSummary('running');
    }
  }
  const ended = Promise.all(Array.from({ length: WORKERS }, (_, worker) => work(worker))).then(() =>
    writer.writeSummary('completed'),
  );
  return { writer, writtenAt, ended };
}

/** Serves a pool and opens a page on it, for as long as `use` takes. */
export async function withViewer<T>(
  where: string[],
  use: (page: Page, origin: string, pid: number | undefined) => Promise<T>,
): Promise<T> {
  const [server, browser] = await Promise.all([startUp(['serve', '--port', '0', ...where]), launchChromium()]);
  try {
    const page = await browser.newPage();
    await page.goto(server.line);
    await page.waitForSelector('.loaded[aria-busy=false]');
    return await use(page, new URL(server.line).origin, server.child.pid);
  } finally {
    await browser.close();
    await server.stop();
  }
}
