// The URL is the viewer's only state: its path names a report, and its query holds the parameters.
import { useEffect, useState } from 'preact/hooks';
import type { Link } from '../src/answer/answer.js';

export type Params = Record<string, string>;
export type Changes = Record<string, string | number | boolean | string[] | undefined>;

export interface Route {
  report: string;
  params: Params;
}

const current = (): Route => ({
  report: location.pathname.slice(1) || 'runs',
  params: Object.fromEntries(new URLSearchParams(location.search)),
});

export function queryOf(params: Changes): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '' && value !== false);
  return given.length
    ? `?${new URLSearchParams(given.flatMap(([name, value]) => [value].flat().map((item) => [name, String(item)])))}`
    : '';
}

export const urlOf = (report: string, params: Changes = {}): string => `/${report}${queryOf(params)}`;

export const hrefOf = ({ report, args, options }: Link): string => urlOf(report, { ...args, ...options });

export function go(url: string): void {
  history.pushState(null, '', url);
  scrollTo(0, 0);
  dispatchEvent(new Event('popstate'));
}

/** Changes parameters of the current view, without a new entry in the history. */
export function amend(changes: Changes): void {
  const { report, params } = current();
  history.replaceState(null, '', urlOf(report, { ...params, ...changes }));
  dispatchEvent(new Event('popstate'));
}

function followLink(event: MouseEvent): void {
  const anchor = (event.target as Element).closest('a');
  const plain = !event.metaKey && !event.ctrlKey && !event.shiftKey && !event.altKey;
  if (!anchor || !plain || anchor.target || anchor.download || anchor.origin !== location.origin) return;
  event.preventDefault();
  go(anchor.href);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('popstate', () => setRoute(current()), listening);
    addEventListener('click', followLink, listening);
    return () => listening.abort();
  }, []);
  return route;
}
