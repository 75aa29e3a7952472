-- The store's tables and columns, with their meanings.
-- $table: limit to one table (optional)
WITH relations AS (
  SELECT table_name, comment FROM duckdb_tables() WHERE database_name = current_database()
  UNION ALL
  SELECT view_name, comment FROM duckdb_views() WHERE database_name = current_database() AND NOT internal
)
SELECT table_name, relations.comment AS table_meaning, column_name, data_type, columns.comment AS meaning
FROM relations JOIN duckdb_columns() columns USING (table_name)
WHERE database_name = current_database() AND ($table IS NULL OR table_name = lower($table::VARCHAR))
ORDER BY
  list_position(['runs', 'run_summaries', 'episodes', 'episode_outcomes', 'node_firings', 'usage', 'ingest_problems'], table_name),
  table_name, column_index;
