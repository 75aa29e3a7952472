// The controls for one parameter. While one has the focus, nothing but the user changes what it holds.
import type { JSX } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ParamInfo } from '../../src/answer/report-info.js';
import { SuggestionList } from './suggestion-list.js';
import { type Suggestion, type SuggestionKind, useSuggestions } from './suggestions.js';

export interface FieldProps {
  name: string;
  param: ParamInfo;
  value: string;
  commit(value: string): void;
}

const TYPING_PAUSE_MS = 250;

/** An input that follows the URL's value, except while the user is in it. */
function useInput(value: string): { current: HTMLInputElement | null } {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  return input;
}

/** Commits a field's text now, or at the next pause in typing. */
function useCommit(commit: FieldProps['commit']): { now(text: string): void; onPause(text: string): void } {
  const timer = useRef<number>(undefined);
  const latest = useRef(commit);
  latest.current = commit;
  useEffect(() => () => clearTimeout(timer.current), []);
  function now(text: string): void {
    clearTimeout(timer.current);
    latest.current(text);
  }
  function onPause(text: string): void {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(now, TYPING_PAUSE_MS, text);
  }
  return { now, onPause };
}

/** Half a run id, number or condition is an error, so such fields wait for Enter or until they are left. */
const takesAnyText = ({ type, placeholder, required }: ParamInfo): boolean =>
  type === 'text' && ['text', 'name'].includes(placeholder) && !required;

function TextField({ name, param, value, commit }: FieldProps): JSX.Element {
  const input = useInput(value);
  const { now, onPause } = useCommit(commit);
  const hint = ['text', 'name', name].includes(param.placeholder) ? undefined : param.placeholder;
  return (
    <input
      type="text"
      ref={input}
      name={name}
      placeholder={hint}
      autocomplete="off"
      onInput={({ currentTarget }) => takesAnyText(param) && onPause(currentTarget.value)}
      onChange={({ currentTarget }) => now(currentTarget.value)}
    />
  );
}

/** On the way to 2026 the browser reports the years 2, 20 and 202, and an empty value while a part is missing. */
function DateField({ name, value, commit }: FieldProps): JSX.Element {
  const input = useInput(value);
  function onChange(): void {
    if (input.current?.validity.valid) commit(input.current.value);
  }
  return (
    <input
      type="date"
      ref={input}
      name={name}
      min="1970-01-01"
      max="9999-12-31"
      onChange={onChange}
      onBlur={onChange}
    />
  );
}

/** Text with a list to pick from. In a field for several runs, the list completes the last one. */
function ListField({ name, param, value, commit, kind }: FieldProps & { kind: SuggestionKind }): JSX.Element {
  const input = useInput(value);
  const { now, onPause } = useCommit(commit);
  const listId = useId();
  const [typed, setTyped] = useState<string>();
  const [marked, setMarked] = useState(-1);
  const earlier = param.type === 'runs' ? (typed ?? '').replace(/[^,]*$/, '') : '';
  const suggestions = useSuggestions(kind, typed?.slice(earlier.length).trim());

  function openWith(text: string | undefined): void {
    setTyped(text);
    setMarked(-1);
  }
  function finish(picked?: Suggestion): void {
    if (!input.current) return;
    if (picked) input.current.value = earlier + picked.value;
    openWith(undefined);
    now(input.current.value);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Enter') finish(suggestions[marked]);
    else if (event.key === 'Escape') openWith(undefined);
    else if (move && typed === undefined) openWith('');
    else if (move) setMarked(Math.max(0, Math.min(suggestions.length - 1, marked + move)));
    if (move) event.preventDefault();
  }
  useEffect(() => {
    document.getElementById(`${listId}-${marked}`)?.scrollIntoView({ block: 'nearest' });
  }, [marked]);

  return (
    <>
      <input
        type="text"
        role="combobox"
        placeholder={param.type === 'value' ? param.placeholder : undefined}
        ref={input}
        name={name}
        autocomplete="off"
        aria-controls={listId}
        aria-expanded={suggestions.length > 0}
        aria-activedescendant={marked < 0 ? undefined : `${listId}-${marked}`}
        onClick={() => openWith(typed ?? '')}
        onInput={({ currentTarget }) => {
          openWith(currentTarget.value);
          if (takesAnyText(param)) onPause(currentTarget.value);
        }}
        onBlur={() => finish()}
        onKeyDown={onKeyDown}
      />
      <SuggestionList id={listId} suggestions={suggestions} marked={marked} onPick={finish} />
    </>
  );
}

function ChoiceField({ name, param, value, commit }: FieldProps): JSX.Element {
  return (
    <select name={name} value={value} onChange={({ currentTarget }) => commit(currentTarget.value)}>
      {[...new Set(['', ...(param.choices ?? []), value])].map((choice) => (
        <option key={choice} value={choice}>
          {choice || (name === 'by' ? 'default' : 'any')}
        </option>
      ))}
    </select>
  );
}

function FlagField({ name, value, commit }: FieldProps): JSX.Element {
  return (
    <input
      type="checkbox"
      name={name}
      checked={value === 'true'}
      onChange={({ currentTarget }) => commit(currentTarget.checked ? 'true' : '')}
    />
  );
}

export function Field(props: FieldProps): JSX.Element {
  const { name, param, value } = props;
  if (param.type === 'flag') return <FlagField {...props} />;
  if (param.choices) return <ChoiceField {...props} />;
  // A date such as `7d` has no place in a date picker.
  if (param.placeholder === 'date' && /^(\d{4}-\d\d-\d\d)?$/.test(value)) return <DateField {...props} />;
  if (param.type.startsWith('run') || name === '$run_id') return <ListField {...props} kind="run" />;
  if (name === 'graph' || name === 'model') return <ListField {...props} kind={name} />;
  return <TextField {...props} />;
}
