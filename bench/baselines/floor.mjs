// The floor: a bare Node process that opens DuckDB.
import { DuckDBInstance } from '@duckdb/node-api';

await (await (await DuckDBInstance.create(':memory:')).connect()).run('SELECT 1');
