// The tables and macros, beside the SQL editor. A click puts a name at the cursor.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Answer, type Row, tablesOf } from '../../src/answer/answer.js';
import { text } from '../../src/answer/cells.js';
import { addTo } from '../../src/base/collections.js';

interface Entry {
  name: string;
  type?: string;
  meaning: string;
}

function groupsOf(schema: Answer): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const row of (schema.data?.columns ?? []) as Row[]) {
    const entry = { name: text(row.column_name), type: text(row.data_type), meaning: text(row.meaning) };
    addTo(groups, text(row.table_name), entry);
  }
  const macros = tablesOf(schema).find(({ id }) => id === 'macros')?.rows ?? [];
  return groups.set(
    'macros',
    macros.map((row) => ({ name: text(row.name), meaning: text(row.meaning) })),
  );
}

export function SchemaPanel({ schema, onPick }: { schema?: Answer; onPick(name: string): void }): JSX.Element {
  const [wanted, setWanted] = useState('');
  const matches = (name: string): boolean => name.toLowerCase().includes(wanted);
  return (
    <aside class="card schema" aria-label="Schema">
      <input
        type="search"
        aria-label="Find a table or column"
        placeholder="Find a table or column"
        onInput={({ currentTarget }) => setWanted(currentTarget.value.trim().toLowerCase())}
      />
      <div>
        {[...(schema ? groupsOf(schema) : [])].map(([table, entries]) => {
          const shown = matches(table) ? entries : entries.filter(({ name }) => matches(name));
          return (
            shown.length > 0 && (
              <details key={table} open={wanted !== ''}>
                <summary>{table}</summary>
                {shown.map(({ name, type, meaning }) => (
                  <button type="button" class="plain" key={name} onClick={() => onPick(name)}>
                    <code>{name}</code> <small>{type?.toLowerCase()}</small>
                    <span>{meaning}</span>
                  </button>
                ))}
              </details>
            )
          );
        })}
      </div>
    </aside>
  );
}
