// The load that a DuckDB user would type.
import { DuckDBInstance } from '@duckdb/node-api';

const [pool, file] = process.argv.slice(2);
const instance = await DuckDBInstance.create(file, { storage_compatibility_version: 'v1.5.0' });
const connection = await instance.connect();
await connection.run(
  `CREATE TABLE logs AS FROM read_json('${pool}/*/episodes/*/log.jsonl', format = 'newline_delimited', maximum_depth = 1)`,
);
connection.closeSync();
instance.closeSync();
