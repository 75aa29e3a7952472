// The panel in which a label is typed. It floats, so that it opens wherever the reader is and the page still scrolls.
import type { JSX, Ref } from 'preact';
import { useId, useImperativeHandle, useRef, useState } from 'preact/hooks';
import type { Row } from '../../src/answer/answer.js';
import { plural, text } from '../../src/answer/cells.js';
import { LABEL_LIMITS } from '../../src/base/limits.js';
import { SuggestionList } from './suggestion-list.js';
import type { Suggestion } from './suggestions.js';

/** The parameters of the label report. */
export type Draft = { run: string; episode: string; name?: string; note?: string };

export interface LabelEditorHandle {
  /** Takes the focus before it returns, so that the next key is typed and is not a shortcut. */
  open(draft: Draft, error?: string): void;
}

interface Props {
  handle: Ref<LabelEditorHandle>;
  /** Rows of labels/counts: the names in use, most used first. */
  known: Row[];
  onSave(draft: Draft): void;
}

const OFFERED = 8;

/** Names that start with the typed text come before those that only hold it. */
function completions(known: Row[], typed: string): Suggestion[] {
  const part = typed.trim().toLowerCase();
  const rankOf = (row: Row): number => {
    const name = text(row.label).toLowerCase();
    return [name === part, name.startsWith(part), name.includes(part)].indexOf(true);
  };
  const matching = known.filter((row) => rankOf(row) >= 0);
  return matching
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, OFFERED)
    .map((row) => ({ value: text(row.label), detail: plural(row.episodes, 'episode') }));
}

export function LabelEditor({ handle, known, onSave }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const name = useRef<HTMLInputElement>(null);
  const note = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [subject, setSubject] = useState<{ draft: Draft; error?: string }>();
  /** What the list is narrowed by. The list is closed while this is undefined. */
  const [typed, setTyped] = useState<string>();
  const [marked, setMarked] = useState(-1);
  const offered = typed === undefined ? [] : completions(known, typed);

  function offerFor(part: string | undefined): void {
    setTyped(part);
    setMarked(-1);
  }

  useImperativeHandle(handle, () => ({
    open(draft, error) {
      if (!name.current || !note.current) return;
      // A panel that is already open holds the reader's unsaved words.
      if (!dialog.current?.open || draft.name) {
        [name.current.value, note.current.value] = [draft.name ?? '', draft.note ?? ''];
        setSubject({ draft, error });
      }
      dialog.current?.show();
      (name.current.value ? note : name).current?.focus();
    },
  }));

  function close(): void {
    (document.activeElement as HTMLElement | null)?.blur();
    dialog.current?.close();
  }

  function pick(suggestion: Suggestion | undefined): void {
    if (suggestion && name.current) name.current.value = suggestion.value;
  }

  function save(event: Event): void {
    event.preventDefault();
    if (subject && name.current?.value.trim()) {
      close();
      onSave({ ...subject.draft, name: name.current.value, note: note.current?.value.trim() });
    } else name.current?.focus();
  }

  function onNameKey(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) {
      event.preventDefault();
      setMarked((at) => Math.max(-1, Math.min(offered.length - 1, at + move)));
    }
    if (event.key === 'Enter') pick(offered[marked]);
    if (event.key === 'Tab' && !event.shiftKey) pick(offered[marked] ?? (typed ? offered[0] : undefined));
    // The first Escape only closes the list, which keeps Tab from completing a new name to an old one.
    if (event.key === 'Escape' && typed && offered.length) {
      event.stopPropagation();
      offerFor(undefined);
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && !event.shiftKey && !(event.target instanceof HTMLButtonElement)) save(event);
  }

  return (
    <dialog ref={dialog} class="card label-editor" aria-label="Label" onKeyDown={onKeyDown}>
      <h3>Label episode {subject?.draft.episode}</h3>
      {subject?.error && (
        <p class="fault" role="alert">
          Not saved: {subject.error}
        </p>
      )}
      <div class="label-name">
        <input
          type="text"
          role="combobox"
          ref={name}
          aria-label="Name"
          placeholder="A short name, such as wrong-room"
          maxLength={LABEL_LIMITS.name}
          autocomplete="off"
          autocapitalize="off"
          aria-controls={listId}
          aria-expanded={offered.length > 0}
          aria-activedescendant={marked < 0 ? undefined : `${listId}-${marked}`}
          onFocus={({ currentTarget }) => offerFor(currentTarget.value)}
          onInput={({ currentTarget }) => offerFor(currentTarget.value)}
          onBlur={() => offerFor(undefined)}
          onKeyDown={onNameKey}
        />
        <SuggestionList
          id={listId}
          suggestions={offered}
          marked={marked}
          onPick={(suggestion) => {
            pick(suggestion);
            note.current?.focus();
          }}
        />
      </div>
      <textarea ref={note} rows={3} aria-label="Note" placeholder="What you saw (optional)" />
      <div class="controls">
        <button type="button" class="primary" onClick={save}>
          Save <kbd>Enter</kbd>
        </button>
        <button type="button" onClick={close}>
          Cancel <kbd>Esc</kbd>
        </button>
        <p class="hint">Tab completes</p>
      </div>
    </dialog>
  );
}
