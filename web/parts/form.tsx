// A report's parameters as controls, which write straight to the URL.
import type { JSX, TargetedEvent } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ReportInfo } from '../api.js';
import { amend, type Params } from '../route.js';
import { rowsOf, useAnswer } from '../use-answer.js';

type Info = ReportInfo['params'][string];

const TYPING_MS = 250;
const SUGGESTED_RUNS = 200;

function TextField({ name, param, value }: { name: string; param: Info; value: string }): JSX.Element {
  const [draft, setDraft] = useState(value);
  const timer = useRef<number>(undefined);
  useEffect(() => setDraft(value), [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const suggests = param.type.startsWith('run') ? 'runs' : name === 'graph' ? 'graphs' : undefined;
  // Half a run id or zone is an error, so such fields wait until they are left.
  const asTyped = param.type === 'text' && !['zone', 'episode'].includes(param.placeholder) && !param.required;
  const commit = (text: string): void => amend({ [name]: text.trim() ? text : undefined, offset: undefined });
  const shared = {
    name,
    value: draft,
    onChange: (event: TargetedEvent<HTMLInputElement>) => commit(event.currentTarget.value),
  };
  const onInput = ({ currentTarget }: TargetedEvent<HTMLInputElement>): void => {
    setDraft(currentTarget.value);
    clearTimeout(timer.current);
    if (asTyped) timer.current = window.setTimeout(commit, TYPING_MS, currentTarget.value);
  };
  return param.placeholder === 'date' ? (
    <input type="date" {...shared} />
  ) : (
    <input type="text" autocomplete="off" list={suggests} onInput={onInput} {...shared} />
  );
}

function Control({ name, param, value }: { name: string; param: Info; value: string }): JSX.Element {
  if (param.type === 'flag') {
    return (
      <input
        type="checkbox"
        name={name}
        checked={value === 'true'}
        onChange={({ currentTarget }) => amend({ [name]: currentTarget.checked })}
      />
    );
  }
  if (!param.choices) return <TextField name={name} param={param} value={value} />;
  return (
    <select
      name={name}
      value={value}
      onChange={({ currentTarget }) => amend({ [name]: currentTarget.value, offset: undefined })}
    >
      {[...new Set(['', ...param.choices, value])].map((choice) => (
        <option key={choice} value={choice}>
          {choice || (name === 'by' ? 'default' : 'any')}
        </option>
      ))}
    </select>
  );
}

function Suggestions(): JSX.Element {
  const { answer } = useAnswer('runs', { limit: SUGGESTED_RUNS });
  const runs = rowsOf(answer);
  return (
    <>
      <datalist id="runs">
        {runs.map(({ run_id, graph_name }) => (
          <option key={run_id} value={String(run_id)} label={String(graph_name ?? '')} />
        ))}
      </datalist>
      <datalist id="graphs">
        {[...new Set(runs.map((run) => run.graph_name).filter(Boolean))].map((name) => (
          <option key={name} value={String(name)} />
        ))}
      </datalist>
    </>
  );
}

export function ParamForm({
  info,
  params,
  hidden,
}: {
  info: ReportInfo;
  params: Params;
  hidden: string[];
}): JSX.Element | null {
  const [touched, setTouched] = useState(false);
  const shown = Object.entries(info.params).filter(([name]) => !['limit', 'offset', 'sort', ...hidden].includes(name));
  if (!shown.length) return null;
  return (
    <search class="controls" onFocusIn={() => setTouched(true)}>
      {shown.map(([name, param]) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: Control is the input
        <label key={name} title={param.description} class={param.type === 'flag' ? 'flag' : undefined}>
          <span>{name.length === 1 ? name.toUpperCase() : name.replaceAll('_', ' ')}</span>
          <Control name={name} param={param} value={params[name] ?? ''} />
        </label>
      ))}
      {touched && <Suggestions />}
    </search>
  );
}
