import { useEffect, useState } from 'preact/hooks';
import { type Answer, type Row, tablesOf } from '../src/answer/answer.js';
import { request } from './api.js';
import { onChange } from './live.js';
import { type Changes, urlOf } from './route.js';

export interface Asked {
  /** The last answer, which stays while the next one loads. */
  answer?: Answer;
  error?: string;
  loading: boolean;
  params: Changes;
}

/** These read logs or run users' SQL, which is too much to repeat for every change. */
const NOT_LIVE = ['search', 'sql', 'query', 'disk', 'firing'];
const REST_MS = 50;

export const rowsOf = (answer: Answer | undefined): Row[] => (answer && tablesOf(answer)[0]?.rows) ?? [];

/** A report's answer, kept up to date as runs change. Without `params` nothing is asked. `restMs` spaces the updates. */
export function useAnswer(report: string, params: Changes | undefined, restMs = REST_MS): Asked {
  const key = params && urlOf(report, params);
  const [state, setState] = useState<{ key?: string; answer?: Answer; error?: string }>({});

  useEffect(() => {
    if (!params) return;
    let [active, busy, again] = [true, false, false];
    let runId: unknown;
    async function load(afterNews: boolean): Promise<void> {
      again = busy;
      if (busy || !active) return;
      busy = true;
      try {
        const answer: Answer = await (await request(`/api/${report}`, { ...params, format: 'page' }, afterNews)).json();
        runId = answer.data?.run_id;
        if (active) setState({ key, answer });
      } catch (error) {
        if (active)
          setState((last) => ({
            key,
            error: (error as Error).message,
            answer: last.key === key ? last.answer : undefined,
          }));
      }
      await new Promise((resolve) => setTimeout(resolve, restMs));
      busy = false;
      if (again) load(true);
    }
    load(false);
    const stop = onChange((runs) => {
      const aboutAnotherRun = typeof runId === 'string' && runId === params.run && runs?.includes(runId) === false;
      if (!NOT_LIVE.includes(report) && !aboutAnotherRun) load(true);
    });
    return () => {
      active = false;
      stop();
    };
  }, [key]);

  const fresh = state.key === key;
  return {
    answer: params && state.answer,
    error: fresh ? state.error : undefined,
    loading: params !== undefined && !fresh,
    params: params ?? {},
  };
}
