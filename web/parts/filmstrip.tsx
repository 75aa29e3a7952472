import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Row } from '../../src/answer/answer.js';
import { apiUrl } from '../api.js';

interface Props {
  episode: Row;
  frames: Row[];
  step: unknown;
  onSelect(frame: Row): void;
}

export function Filmstrip({ episode, frames, step, onSelect }: Props): JSX.Element | null {
  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const current = strip.current?.querySelector<HTMLElement>('.current');
    if (current) strip.current?.scrollTo({ left: current.offsetLeft - strip.current.clientWidth / 2 });
  }, [step, frames.length]);
  if (!frames.length) return null;
  return (
    <div class="card filmstrip" ref={strip}>
      {frames.map((frame) => {
        const source = apiUrl('asset', {
          run: String(episode.run_id),
          episode: String(episode.episode_index),
          path: String(frame.path),
        });
        return (
          <figure key={`${frame.seq}:${frame.path}`} class={frame.step === step ? 'current' : undefined}>
            <button type="button" class="plain" onClick={() => onSelect(frame)}>
              <img src={source} alt={String(frame.path)} title={String(frame.path)} loading="lazy" />
            </button>
            <figcaption>
              <a href={source} target="_blank" rel="noreferrer" title="Open the image">
                step {String(frame.step)} ↗
              </a>
            </figcaption>
          </figure>
        );
      })}
    </div>
  );
}
