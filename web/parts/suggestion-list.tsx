// The list that drops down from an input, to complete what is typed.
import type { JSX } from 'preact';
import type { Suggestion } from './suggestions.js';

interface Props {
  /** Each option's id is this with a dash and its position. */
  id: string;
  suggestions: Suggestion[];
  marked: number;
  onPick(suggestion: Suggestion): void;
}

export function SuggestionList({ id, suggestions, marked, onPick }: Props): JSX.Element | null {
  if (!suggestions.length) return null;
  return (
    // The focus stays in the input while an option is pressed.
    <div id={id} class="suggestions" role="listbox" onMouseDown={(event) => event.preventDefault()}>
      {suggestions.map((suggestion, at) => (
        <button
          type="button"
          role="option"
          key={suggestion.value}
          id={`${id}-${at}`}
          tabIndex={-1}
          aria-selected={at === marked}
          onClick={() => onPick(suggestion)}
        >
          {suggestion.value} <small>{suggestion.detail}</small>
        </button>
      ))}
    </div>
  );
}
