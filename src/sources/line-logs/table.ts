// The temporary table into which DuckDB reads logs.
import { MAX_LINE_BYTES, MIB } from '../../base/limits.js';
import { literalGlob, quote, quoteList } from '../../base/quoting.js';
import type { Workspace } from '../source.js';
import type { LineFormat } from './format.js';

/** Where a log's lines are in the table. */
export interface Extent {
  /** The number that they carry. */
  file: number;
  first_row: number;
  row_count: number;
}

/** DuckDB's default. Each thread holds a buffer of twice this size, so only repaired copies may have longer lines. */
const USUAL_LINE_BYTES = 16 * MIB;

export class LineTable {
  readonly name: string;
  private files = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly format: LineFormat,
  ) {
    this.name = `${format.view}_rows`;
  }

  get exists(): boolean {
    return this.files > 0;
  }

  /** SQL that is true for a row with one of the fields that a line must have. */
  get hasRequiredField(): string {
    return `coalesce(${this.format.required.join()}) IS NOT NULL`;
  }

  /** Adds the lines of some logs. Unless they are `repaired`, any bad line fails the whole call. */
  add(paths: string[], repaired = false): Promise<(Extent | undefined)[]> {
    return this.read(this.linesOf(paths, repaired), paths.length, repaired);
  }

  /**
   * The same, and quicker, for logs that one thread reads each whole. DuckDB does not promise that, so a log whose
   * rows do not lie together gets no extent.
   */
  async addInAnyOrder(paths: string[]): Promise<(Extent | undefined)[]> {
    await this.workspace.run('SET preserve_insertion_order = false');
    return this.add(paths).finally(() => this.workspace.run('RESET preserve_insertion_order'));
  }

  /** Adds a file that joins logs with these counts of lines. It gives nothing if a blank line has upset the counts. */
  async addBundle(path: string, counts: number[]): Promise<(Extent | undefined)[]> {
    const extents = await this.read(
      `(FROM ${this.linesOf([path], false)}) POSITIONAL JOIN (
        SELECT unnest(repeat([place - 1], lines)) AS file_index FROM unnest('[${counts}]'::INTEGER[]) WITH ORDINALITY AS logs(lines, place)
      )`,
      counts.length,
      false,
    );
    const last = counts.findLastIndex((count) => count > 0);
    return extents[last]?.row_count === counts[last] ? extents : [];
  }

  private linesOf(paths: string[], repaired: boolean): string {
    const types = Object.entries(this.format.fields).map(([field, type]) => `${field}: ${quote(type)}`);
    return `read_json(
      ${quoteList(paths.map(literalGlob))}, format = 'newline_delimited', compression = 'uncompressed', hive_partitioning = false,
      ignore_errors = ${repaired}, maximum_object_size = ${repaired ? MAX_LINE_BYTES : USUAL_LINE_BYTES},
      columns = {${types.join()}}
    )`;
  }

  /** Each of the `lines` has a file_index, which says which of the `logs` it is from. */
  private async read(lines: string, logs: number, repaired: boolean): Promise<(Extent | undefined)[]> {
    const first_file = this.files;
    await this.workspace.run(
      `${this.exists ? `INSERT INTO ${this.name}` : `CREATE OR REPLACE TEMP TABLE ${this.name} AS`}
       SELECT (file_index + ${first_file})::INTEGER AS file, ${this.format.columns}
       FROM ${lines}`,
    );
    this.files += logs;
    // One JSON text leaves DuckDB faster than thousands of rows do.
    const [row] = await this.workspace.rows<{ extents: string | null }>(`
      SELECT to_json(list({file: file, first_row: first_row, row_count: row_count}))::VARCHAR AS extents FROM (
        SELECT file, min(rowid) AS first_row, count(*) AS row_count FROM ${this.name} WHERE file >= ${first_file}
        GROUP BY file HAVING max(rowid) - first_row + 1 = row_count AND (${repaired} OR bool_and(${this.hasRequiredField}))
      )`);
    const extents = new Array<Extent | undefined>(logs).fill(undefined);
    for (const extent of JSON.parse(row?.extents ?? '[]') as Extent[]) extents[extent.file - first_file] = extent;
    return extents;
  }
}
