// Asks the server for a report, and keeps the answer up to date as runs change.
import { useEffect, useRef, useState } from 'preact/hooks';
import QuickLRU from 'quick-lru';
import { type Answer, type Row, tablesOf } from '../src/answer/answer.js';
import { request } from './api.js';
import { onChange } from './live.js';
import { infoOf } from './reports.js';
import { type Changes, urlOf } from './url.js';

export interface Asked {
  /** The last answer, which stays while the next one loads. */
  answer?: Answer;
  error?: string;
  loading: boolean;
  /** The answer is to the parameters that were asked for before these. */
  stale: boolean;
  params: Changes;
  askAgain(): void;
}

export interface AskOptions {
  /** Whether to follow changes to runs. By default, reports that read only the store do. */
  live?: boolean;
  /** The least pause between two updates. */
  pauseMs?: number;
}

/** A long answer is dear to make and to draw, so the pause after it is longer. */
const CHARACTERS_PER_PAUSE_MS = 1000;

/** With these, Back shows a page at once, while it is asked for again. */
const recent = new QuickLRU<string, Answer>({ maxSize: 20 });

export const rowsOf = (answer: Answer | undefined): Row[] => (answer && tablesOf(answer)[0]?.rows) ?? [];

/** Days begin and end in the browser's time zone, which may not be the server's. */
const withZone = (report: string, params: Changes): Changes =>
  infoOf(report).params.tz
    ? { ...params, tz: params.tz ?? new Intl.DateTimeFormat().resolvedOptions().timeZone }
    : params;

/** Without `given` nothing is asked. One request runs at a time, so a held key or fast typing cannot pile them up. */
export function useAnswer(report: string, given: Changes | undefined, options: AskOptions = {}): Asked {
  const { live = !infoOf(report).readsFiles, pauseMs = 50 } = options;
  const params = given && withZone(report, given);
  const url = params && urlOf(report, params);
  const [round, setRound] = useState(0);
  const [state, setState] = useState<{ url?: string; round?: number; answer?: Answer; error?: string }>({});
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    if (!url) return;
    let wanted = true;
    let updateIsDue = false;
    let failed = false;
    let pause = Promise.resolve();

    async function load(url: string, skipSync: boolean): Promise<void> {
      updateIsDue = false;
      if (!wanted) return;
      let json = '';
      try {
        json = await (await request(report, { ...params, format: 'page' }, skipSync)).text();
        recent.set(url, JSON.parse(json));
        failed = false;
        if (wanted) setState({ url, round, answer: recent.get(url) });
      } catch (error) {
        failed = true;
        const message = (error as Error).message;
        if (wanted)
          setState((last) => ({
            url,
            round,
            error: message,
            answer: last.url === url ? last.answer : recent.get(url),
          }));
      }
      pause = new Promise((resolve) => setTimeout(resolve, Math.max(pauseMs, json.length / CHARACTERS_PER_PAUSE_MS)));
    }

    function concerns(runs: string[] | undefined): boolean {
      if (!runs) return live || failed;
      const runId = recent.get(url ?? '')?.data?.run_id;
      return live && (typeof runId !== 'string' || runId !== params?.run || runs.includes(runId));
    }

    queue.current = queue.current.then(() => load(url, false));
    const stopListening = onChange(async (runs) => {
      if (updateIsDue || !concerns(runs)) return;
      updateIsDue = true;
      await queue.current;
      await pause;
      queue.current = queue.current.then(() => load(url, runs !== undefined));
    });
    return () => {
      wanted = false;
      stopListening();
    };
  }, [url, round]);

  const settled = state.url === url && state.round === round;
  return {
    answer: url === undefined ? undefined : settled ? state.answer : (recent.get(url) ?? state.answer),
    error: settled ? state.error : undefined,
    loading: url !== undefined && !settled,
    stale: state.url !== url && !recent.has(url ?? ''),
    params: params ?? {},
    askAgain: () => setRound((count) => count + 1),
  };
}

/** For a second answer on a page, whose warnings would repeat those of the first. */
export const withoutWarnings = (asked: Asked): Asked => ({
  ...asked,
  answer: asked.answer && { ...asked.answer, warnings: [] },
});
