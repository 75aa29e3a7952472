// Who may talk to the server. Other users share the machine, and any web page can send a request to localhost.
import { timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { FastifyRequest } from 'fastify';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export const isLoopback = (host: string): boolean => LOOPBACK.includes(host) || host === '::1';

/** Any port passes, because an SSH tunnel changes it. */
function isOwnHost(header: string, listeningOn: string): boolean {
  const name = header.toLowerCase().replace(/:\d+$/, '');
  if (LOOPBACK.includes(name) || name === listeningOn.toLowerCase()) return true;
  return !isLoopback(listeningOn) && (isIP(name.replace(/^\[|\]$/g, '')) > 0 || name === hostname().toLowerCase());
}

/** The token travels in a header or the URL. A cookie would go to every other server on localhost too. */
function hasToken({ headers, query }: FastifyRequest, token: string): boolean {
  const offered = Buffer.from(
    String(headers.authorization?.replace(/^(bearer|token) /i, '') ?? (query as { token?: string }).token),
  );
  return offered.length === token.length && timingSafeEqual(offered, Buffer.from(token));
}

export function refusalOf(
  request: FastifyRequest,
  token: string,
  listeningOn: string,
): [status: number, reason: string] | undefined {
  const { host = '', origin } = request.headers;
  if (!isOwnHost(host, listeningOn)) return [403, 'This server does not answer to that host name.'];
  if (origin !== undefined && origin.replace(/^https?:\/\//, '') !== host)
    return [403, 'Requests from other origins are refused.'];
  // The route, not the URL, says what is data: a URL can be spelled in many ways.
  if (request.routeOptions.url?.startsWith('/api') && !hasToken(request, token)) {
    return [401, 'The token is missing or wrong. Open the address that runlens serve printed.'];
  }
  return undefined;
}
