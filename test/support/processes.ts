// The built CLI, as users start it.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, vi } from 'vitest';
import { atEnd, ROOT } from './folders.js';

export const CLI = join(ROOT, 'dist/cli.js');

export function launch(command, args, { input, env, ...options } = {}) {
  const child = spawn(command, args, { cwd: ROOT, env: { ...process.env, ...env }, ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const ended = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })));
  const stop = (signal = 'SIGINT') => {
    child.kill(signal);
    return ended;
  };
  atEnd(() => stop('SIGKILL'));
  return { child, output, ended, stop };
}

export const start = (args, options?) => launch(process.execPath, [CLI, ...args], options);

export const runlens = (args, options?) => start(args, options).ended;

export const shell = (script, options?) =>
  launch('bash', ['-o', 'pipefail', '-c', `runlens() { node '${CLI}' "$@"; }\n${script}`], options).ended;

export async function json(args, options?) {
  const { code, stdout, stderr } = await runlens([...args, '--format', 'json'], options);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

export async function watching(args, options?) {
  const watcher = start(['watch', ...args], options);
  await expect.poll(() => watcher.output.stderr).toContain('Watching');
  return watcher;
}

export async function serving(args) {
  const server = start(['serve', '--port', '0', ...args]);
  await vi.waitFor(() => expect(server.output.stdout, server.output.stderr).toMatch(/^http.*\n/), 30_000);
  const url = new URL(server.output.stdout.trim());
  const get = (path, params = {}) =>
    fetch(`${url.origin}${path}?${new URLSearchParams(params)}`, {
      headers: { authorization: `Bearer ${url.searchParams.get('token')}` },
    });
  return { ...server, url, get, api: async (report, params = {}) => (await get(`/api/${report}`, params)).json() };
}

export async function mcpClient(args) {
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp', ...args],
      env: process.env,
      stderr: 'ignore',
    }),
  );
  atEnd(() => client.close());
  const ask = async (name, params = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: params });
    return isError ? `ERROR ${content[0].text}` : content[0].text;
  };
  return { client, ask };
}

const OUTSIDER = `
  const [path, mode, sql, hold] = process.argv.slice(1);
  const { DuckDBInstance } = require('@duckdb/node-api');
  (async function connect() {
    const instance = await DuckDBInstance.create(path, { access_mode: mode }).catch((error) => {
      if (!error.message.includes('lock')) throw error;
    });
    if (!instance) return setTimeout(connect, 20);
    console.log(JSON.stringify((await (await instance.connect()).runAndReadAll(sql)).getRowObjectsJson()));
    if (hold) setInterval(() => instance, 1000);
    else instance.closeSync();
  })();`;

/** Another DuckDB client. It waits out a write in progress, as docs/notebooks.md advises. */
export const outsider = (store, sql, { mode = 'READ_ONLY', hold = '' } = {}) =>
  launch(process.execPath, ['-e', OUTSIDER, store, mode, sql, hold]);
