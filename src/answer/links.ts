import type { Link, Row } from './answer.js';

/** `3`, or `3:1` for a later attempt. */
export const episodeName = ({ episode_index, attempt }: Row): string =>
  `${episode_index}${attempt ? `:${attempt}` : ''}`;

export const traceLink = (row: Row, options?: Link['options']): Link => ({
  report: 'trace',
  args: { run: String(row.run_id), episode: episodeName(row) },
  options,
});

export const shellWord = (word: string | number): string =>
  /^[\w@%+=:,./-]+$/.test(String(word)) ? String(word) : `'${String(word).replaceAll("'", `'\\''`)}'`;

export const flagOf = (name: string): string => `--${name.replaceAll('_', '-')}`;

export function commandOf({ report, args, options = {} }: Link, sharedOptions: string[] = []): string {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === true ? [flagOf(name)] : [flagOf(name), value],
  );
  const words = Object.values(args);
  // A run whose name starts with a dash would be taken for an option.
  const ordered = words.some((word) => String(word).startsWith('-'))
    ? [...flags, ...sharedOptions, '--', ...words]
    : [...words, ...flags, ...sharedOptions];
  return ['runlens', report, ...ordered].map(shellWord).join(' ');
}
