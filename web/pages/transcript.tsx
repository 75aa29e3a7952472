// One episode as a conversation, with its marks, its path and its result.
import type { JSX, TargetedKeyboardEvent } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Answer, Block, Row } from '../../src/answer/answer.js';
import { count, plural } from '../../src/answer/cells.js';
import type { Position } from '../../src/answer/conversation.js';
import { episodeName } from '../../src/answer/links.js';
import { Blocks } from '../../src/answer/render/html.js';
import { assetUrl } from '../api.js';
import { type Shortcut, useKeys } from '../keys.js';
import { EpisodeHeading, neighbourShortcuts, otherView } from '../parts/episode-heading.js';
import { Loaded, Sources } from '../parts/frame.js';
import { hostFor } from '../parts/host.js';
import { type Mark, MarkStrip } from '../parts/mark-strip.js';
import { Messages } from '../parts/messages.js';
import { PathFromAbove } from '../parts/path.js';
import { ShortcutButtons } from '../parts/shortcut-buttons.js';
import { amend } from '../route.js';
import { type Asked, rowsOf, useAnswer } from '../use-answer.js';
import { useReadingPlace } from '../use-reading-place.js';
import { useTranscript } from '../use-transcript.js';
import type { PageProps } from './report.js';
import { TracePage } from './trace.js';

function Reader({ route, answer, search }: PageProps & { answer: Answer; search: Asked }): JSX.Element {
  const { find = '', regex, seq } = route.params;
  const episode = answer.data as Row;
  const arrivedAt = useMemo(() => Number(seq), [route.visit]);
  const hits = search.loading ? [] : rowsOf(search.answer);
  const { entries, openings, marks, pattern } = useTranscript(answer, regex ? '' : find, hits, arrivedAt);
  const found = marks.filter(({ kind }) => kind === 'hit').map(({ at }) => at);

  const firstFrom = (from: number): number =>
    (entries.findIndex((entry) => entry.seq >= from) + 1 || entries.length) - 1;
  const asked = seq ? (found.find((at) => entries[at]?.seq === Number(seq)) ?? firstFrom(Number(seq))) : found[0];
  const { chosen, now, jump } = useReadingPlace(entries, entries[asked ?? -1]);
  const reading = now();

  /** Leads to the next or previous of some places, and with `round` from the last to the first. */
  const along = (places: number[], way: 1 | -1, round = false): Shortcut['run'] => {
    if (!places.length) return undefined;
    return () => {
      const [from, ordered] = [now(), way > 0 ? places : places.toReversed()];
      const to = ordered.find((at) => (at - from) * way > 0) ?? (round ? ordered[0] : undefined);
      if (to !== undefined) jump(to);
    };
  };
  const placesOf = (kept: (mark: Mark) => boolean): number[] => marks.filter(kept).map(({ at }) => at);
  const steps = useMemo(() => entries.flatMap((entry, at) => (openings.has(entry) ? [at] : [])), [entries]);
  const marked = find ? found : placesOf(() => true);
  useKeys([
    { key: 'ArrowLeft', label: 'Previous step', run: along(steps, -1) },
    { key: 'ArrowRight', label: 'Next step', run: along(steps, 1) },
    {
      key: 'e',
      label: 'Next error',
      run: along(
        placesOf(({ kind }) => kind === 'error'),
        1,
        true,
      ),
    },
    { key: 'z', label: 'Last message', run: () => jump(entries.length - 1) },
  ]);

  function onFieldKey({ key, shiftKey, currentTarget }: TargetedKeyboardEvent<HTMLElement>): void {
    if (key === 'Enter') along(found, shiftKey ? -1 : 1, true)?.();
    if (key === 'Escape') currentTarget.blur();
  }

  const host = hostFor(route);
  const [findings, task, , ending] = answer.blocks as [Block, Block, Block, Block];
  const positions = episode.positions as Position[];
  const place = found.indexOf(reading) + 1;
  return (
    <div class="transcript">
      <div class="reading-bar">
        <input
          name="text"
          onFocus={({ currentTarget }) => currentTarget.select()}
          type="text"
          aria-label="Find in this episode"
          placeholder={regex ? 'Regular expression' : 'Find  /'}
          defaultValue={find}
          onInput={({ currentTarget }) => amend({ find: currentTarget.value, seq: undefined })}
          onKeyDown={onFieldKey}
        />
        {find && (
          <output>
            {search.error ?? (place ? `${count(place)} of ${count(found.length)}` : plural(found.length, 'hit'))}
          </output>
        )}
        <ShortcutButtons
          shortcuts={[
            { key: '[', label: 'Previous mark', run: along(marked, -1, true) },
            { key: ']', label: 'Next mark', run: along(marked, 1, true) },
            otherView(route, 'trace', 'Waterfall', () => entries[now()]?.seq),
            ...neighbourShortcuts({ route, episode }),
          ]}
        />
        <MarkStrip entries={entries} marks={marks} reading={reading} onJump={jump} />
      </div>
      <div class="column compact">
        <Blocks blocks={[findings, task]} host={host} />
        <Messages
          entries={entries}
          openings={openings}
          current={chosen}
          marks={pattern}
          imageSource={(path) => assetUrl(episode, path)}
        />
        <div class="ending">
          <Blocks blocks={[ending]} host={host} />
        </div>
      </div>
      <aside class="compact">
        {positions.length > 1 && (
          <PathFromAbove
            positions={positions}
            seq={Number(entries[reading]?.seq)}
            onSelect={(at) => jump(firstFrom(at))}
          />
        )}
        <Blocks blocks={[ending]} host={host} />
      </aside>
    </div>
  );
}

export function TranscriptPage({ route }: PageProps): JSX.Element {
  const { run, episode: name, attempt, find, regex } = route.params;
  const transcript = useAnswer('transcript', { run, episode: name, attempt });
  const { answer, loading } = transcript;
  const episode = answer?.data ?? {};
  const within =
    answer && !loading && find ? { run: String(episode.run_id), episode: episodeName(episode) } : undefined;
  const search = useAnswer('search', within && { ...within, text: find, regex, limit: 0 });
  if (answer && !loading && !rowsOf(answer).length) return <TracePage route={route} />;
  return (
    <>
      <EpisodeHeading route={route} episode={episode} />
      <Loaded asked={transcript}>
        {(shown) =>
          rowsOf(shown).length > 0 && (
            <Reader key={`${route.visit} ${shown.title}`} route={route} answer={shown} search={search} />
          )
        }
      </Loaded>
      <Sources of={[transcript, search]} />
    </>
  );
}
