import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { capitalised } from '../../src/answer/answer.js';
import { type Params, type Route, urlOf } from '../route.js';

const POOL_PAGES = ['runs', 'failures', 'cost', 'compare', 'history', 'errors', 'search', 'sql', 'disk', 'doctor'];

const RUN_TABS: [label: string, report: string, params?: Params][] = [
  ['Overview', 'failures'],
  ['Where it fails', 'failures', { by: 'scene' }],
  ['Graph', 'graph'],
  ['Cost', 'cost'],
  ['Latency', 'latency'],
  ['Errors', 'errors'],
  ['Check', 'check'],
  ['Re-run', 'subset'],
];

const THEMES = { auto: 'light dark', light: 'light', dark: 'dark' };

function ThemeButton(): JSX.Element {
  const names = Object.keys(THEMES) as (keyof typeof THEMES)[];
  const [theme, setTheme] = useState(names.find((name) => name === localStorage.getItem('theme')) ?? 'auto');
  useEffect(() => {
    document.documentElement.style.colorScheme = THEMES[theme];
    localStorage.setItem('theme', theme);
  }, [theme]);
  return (
    <button
      type="button"
      class="plain"
      title="Change the theme"
      onClick={() => setTheme(names[(names.indexOf(theme) + 1) % names.length] ?? 'auto')}
    >
      ◐ {theme}
    </button>
  );
}

export const isAboutRun = ({ report, params }: Route): boolean => Boolean(params.run) && report !== 'search';

export function TopBar({ route, connected }: { route: Route; connected: boolean }): JSX.Element {
  const section = isAboutRun(route) ? 'runs' : route.report;
  return (
    <header class="top">
      <a class="brand" href="/runs">
        runlens
      </a>
      <nav aria-label="Pool">
        {POOL_PAGES.map((name) => (
          <a key={name} href={urlOf(name)} aria-current={name === section ? 'page' : undefined}>
            {name === 'sql' ? 'SQL' : capitalised(name)}
          </a>
        ))}
      </nav>
      <span class={`pulse ${connected ? 'good' : 'fault'}`} role="status">
        {connected ? 'live' : 'offline'}
      </span>
      <ThemeButton />
    </header>
  );
}

export function RunTabs({ route: { report, params } }: { route: Route }): JSX.Element {
  const isCurrent = (name: string, extra?: Params): boolean =>
    name === report && (name !== 'failures' || !extra === !params.by);
  return (
    <nav class="tabs" aria-label="Run">
      {RUN_TABS.map(([label, name, extra]) => (
        <a
          key={label}
          href={urlOf(name, { run: params.run, ...extra })}
          aria-current={isCurrent(name, extra) ? 'page' : undefined}
        >
          {label}
        </a>
      ))}
      <a href={urlOf('compare', { b: params.run })}>Compare…</a>
    </nav>
  );
}
