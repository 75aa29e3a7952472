// An episode's labels, with the keys that add one and that lead to the next failure without any.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { type Answer, type Row, tablesOf } from '../../src/answer/answer.js';
import { count, plural, text } from '../../src/answer/cells.js';
import { episodeName } from '../../src/answer/links.js';
import { Findings } from '../../src/answer/render/html.js';
import { groupBy } from '../../src/base/collections.js';
import { messageOf } from '../../src/base/error.js';
import { isObject } from '../../src/base/json.js';
import { post } from '../api.js';
import { go, type Route } from '../route.js';
import { urlOf } from '../url.js';
import { useAnswer } from '../use-answer.js';
import { type Draft, LabelEditor, type LabelEditorHandle } from './label-editor.js';
import { ShortcutButtons } from './shortcut-buttons.js';

/** Labels change slowly, even while a run is live. */
const PAUSE_MS = { labels: 2000, names: 5000 };
const SAVED_SHOWN_MS = 4000;

const tableRows = (answer: Answer | undefined, id: string): Row[] =>
  (answer && tablesOf(answer).find((table) => table.id === id)?.rows) ?? [];

interface GivenProps {
  name: string;
  /** One for each author who gave it. */
  rows: Row[];
  run: string;
  onEdit(note: string): void;
  onRemove(): void;
}

function GivenLabel({ name, rows, run, onEdit, onRemove }: GivenProps): JSX.Element {
  const byPerson = rows.find((row) => !row.model_labelled);
  return (
    <li>
      <a class="chip" href={urlOf('labels', { run, label: name })}>
        {name}
      </a>
      <div>
        {rows.map((row) => (
          <p key={row.author}>
            {text(row.note)} <small title={`${text(row.at).slice(0, 16)} UTC`}>{text(row.by)}</small>
          </p>
        ))}
      </div>
      <button type="button" class="quiet" onClick={() => onEdit(text(byPerson?.note))}>
        {byPerson ? 'Edit' : 'Confirm'}
      </button>
      <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={onRemove}>
        Remove
      </button>
    </li>
  );
}

export function EpisodeLabels({ route: { report, params } }: { route: Route }): JSX.Element {
  const episode = params.attempt ? `${params.episode?.replace(/:\d+$/, '')}:${params.attempt}` : String(params.episode);
  const asked = useAnswer('labels', { run: params.run, episode, limit: 0 }, { pauseMs: PAUSE_MS.labels });
  const names = useAnswer('labels', asked.answer && { limit: 1 }, { pauseMs: PAUSE_MS.names });
  const editor = useRef<LabelEditorHandle>(null);
  const [fault, setFault] = useState<string>();
  // The list is in the heading, which has usually scrolled away by the time that a label is given.
  const [saved, setSaved] = useState<Draft>();
  useEffect(() => {
    const timer = setTimeout(() => setSaved(undefined), SAVED_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [saved]);

  // While this episode's answer loads, the last one's is still there, and must not be shown or acted on.
  const answer = asked.stale ? undefined : asked.answer;
  const { run_id, failures, labelled_failures: labelled, next_unlabelled: next } = answer?.data ?? {};
  const subject = { run: text(run_id ?? params.run), episode };

  async function send(change: Draft & { remove?: true }): Promise<void> {
    await post('label', change);
    setFault(undefined);
    setSaved(change.remove ? undefined : change);
    asked.askAgain();
    names.askAgain();
  }
  const save = (draft: Draft): unknown => send(draft).catch((error) => editor.current?.open(draft, messageOf(error)));
  const remove = (name: string): unknown =>
    send({ ...subject, name, remove: true }).catch((error) => setFault(messageOf(error)));
  const openNext = isObject(next) ? () => go(urlOf(report, { ...subject, episode: episodeName(next) })) : undefined;

  const given = [...groupBy(tableRows(answer, 'labels').toReversed(), (row) => text(row.label))];
  return (
    <section class="episode-labels" aria-label="Labels">
      <div class="label-bar">
        {Boolean(failures) && (
          <a class="hint" href={urlOf('labels', { run: subject.run })}>
            {count(labelled)} of {plural(failures, 'failure')} labelled
          </a>
        )}
        <ShortcutButtons
          shortcuts={[
            { key: 'l', label: 'Label', run: () => editor.current?.open(subject) },
            { key: 'u', label: 'Next unlabelled failure', run: openNext },
          ]}
        />
      </div>
      {fault && <Findings items={[{ level: 'fault', message: fault }]} />}
      {given.length > 0 && (
        <ul class="card">
          {given.map(([name, rows]) => (
            <GivenLabel
              key={name}
              name={name}
              rows={rows}
              run={subject.run}
              onEdit={(note) => editor.current?.open({ ...subject, name, note })}
              onRemove={() => remove(name)}
            />
          ))}
        </ul>
      )}
      <div role="status" class={saved && 'card label-saved'}>
        {saved && `Labelled episode ${saved.episode} as ${saved.name}`}
      </div>
      <LabelEditor handle={editor} known={tableRows(names.answer, 'counts')} onSave={save} />
    </section>
  );
}
