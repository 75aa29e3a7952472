// Talks to the server, with the token from the address that it printed.
import type { Param } from '../src/reports/params.js';
import { type Changes, queryOf, urlOf } from './route.js';

export interface ReportInfo {
  name: string;
  summary: string;
  params: Record<string, Omit<Param, 'read'>>;
}

/** The token moves from the URL to this origin's storage, so that a copied link does not carry it. */
function takeToken(): string {
  const url = new URL(location.href);
  const given = url.searchParams.get('token');
  if (given) {
    localStorage.setItem('token', given);
    url.searchParams.delete('token');
    history.replaceState(null, '', url);
  }
  return localStorage.getItem('token') ?? '';
}

export const token: string = takeToken();

/** For what the browser fetches by itself, which can carry no header. */
export const apiUrl = (route: string, params: Changes): string => urlOf(`api/${route}`, { ...params, token });

/** After news of a change the store has just been synced, and a live run would only be loaded over again. */
export async function request(path: string, params: Changes = {}, afterNews = false): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, ...(afterNews && { 'runlens-sync': 'no' }) };
  const response = await fetch(path + queryOf(params), { headers }).catch(() => {
    throw new Error('The server does not answer. Is runlens serve still running?');
  });
  if (response.ok) return response;
  throw new Error((await response.json()).error);
}

export async function download(params: Changes, format: 'csv' | 'arrow'): Promise<void> {
  const href = URL.createObjectURL(await (await request('/api/sql', { ...params, format })).blob());
  Object.assign(document.createElement('a'), { href, download: `query.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
