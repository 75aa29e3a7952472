-- How runs were set up, so that they can be grouped, and told apart from their repeats.

-- setting_among(name, names): whether a setting is one of some names, or is nested in one of them.
CREATE OR REPLACE MACRO setting_among(name, names) AS
  coalesce(if(contains(name, '.'), list_bool_or([starts_with(name || '.', it || '.') FOR it IN names]), list_contains(names, name)), false);

-- run_facts(run_ids): how each run was set up, as rows of kind, name and value. The kinds are model, node, config, wire, setting, limit, prompt and tool.
CREATE OR REPLACE MACRO run_facts(ids) AS TABLE
WITH chosen AS (
  SELECT run_id, graph_id, settings, setup, limits, coalesce(model, settings ->> 'model', nullif(array_to_string(models, ' + '), '')) AS model
  FROM runs JOIN run_cache USING (run_id) WHERE among(run_id, ids)
),
drawn AS (FROM graphs SEMI JOIN chosen USING (graph_id)),
nodes AS (SELECT graph_id, node ->> 'id' AS id, node FROM (SELECT graph_id, unnest(graph -> '$.nodes[*]') AS node FROM drawn)),
parts(graph_id, kind, name, value, node_id) AS (
  SELECT graph_id, 'node', id, node ->> 'type', NULL FROM nodes
  UNION ALL
  SELECT graph_id, 'wire', format('{}.{} → {}.{}', edge ->> 'source', edge ->> 'sourceHandle', edge ->> 'target', edge ->> 'targetHandle'), '', NULL
  FROM (SELECT graph_id, unnest(graph -> '$.edges[*]') AS edge FROM drawn)
  UNION ALL
  SELECT graph_id, 'config', nodes.id || '.' || key, value ->> '$', nodes.id
  FROM nodes, json_each(json_merge_patch(coalesce(node -> 'config', '{}'), json_object('subgraph', node -> 'subgraph')))
  UNION ALL
  SELECT graph_id, 'config', 'graph.' || key, value ->> '$', NULL
  FROM drawn, json_each(graph) WHERE key NOT IN ('nodes', 'edges', 'name', 'description')
)
FROM (
  SELECT run_id, kind, name, value, node_id FROM chosen JOIN parts USING (graph_id)
  UNION ALL
  -- A nested setting is named by its path, and a list is one value.
  SELECT run_id, 'setting', replace(fullkey[3:], '"', ''), value ->> '$', NULL
  FROM chosen, json_tree(settings) WHERE type <> 'OBJECT' AND NOT contains(fullkey, '[') AND fullkey <> '$.model'
  UNION ALL
  SELECT run_id, fact.kind, fact.name, fact.value, NULL
  FROM (
    SELECT run_id, unnest(
      [{kind: 'model', name: 'model', value: model}, {kind: 'prompt', name: 'system_prompt', value: setup ->> 'system_prompt'}]
      || [{kind: 'tool', name: coalesce(tool ->> 'name', tool ->> '$'), value: if(json_type(tool) = 'OBJECT', tool::VARCHAR, '')} FOR tool IN coalesce(setup -> '$.tools[*]', [])]
      || [{kind: 'limit', name: coalesce(it.setting, it.kind), value: regexp_replace(it.value::VARCHAR, '\.0$', '')} FOR it IN coalesce(limits, [])]
    ) AS fact
    FROM chosen
  )
)
WHERE value IS NOT NULL AND name IS NOT NULL AND NOT (kind = 'setting' AND value IN ('', '[]'));

-- agent_facts(run_ids): the rows of run_facts() that bear on what the agent does.
CREATE OR REPLACE MACRO agent_facts(ids) AS TABLE
SELECT facts.* FROM run_facts(ids) facts JOIN runs USING (run_id)
WHERE NOT (kind = 'setting' AND setting_among(name, list_concat(incidental_settings, naming_settings)));

-- variants(run_ids): each run with a number that it shares only with its repeats, the runs that were set up alike.
CREATE OR REPLACE MACRO variants(ids) AS TABLE
SELECT run_id, if(bool_or(kind = 'setting'), sum(hash(kind || name || '=' || value)), hash(run_id)) AS variant
FROM (SELECT run_id FROM runs WHERE among(run_id, ids)) LEFT JOIN agent_facts(ids) USING (run_id)
GROUP BY run_id;

-- run_fields(run_ids): what runs can be grouped and searched by, as rows of name and value: their columns, settings, limits and node configs.
CREATE OR REPLACE MACRO run_fields(ids) AS TABLE
SELECT run_id, name, arg_min(value, rank) AS value
FROM (
  SELECT run_id, name, value, 1 AS rank
  FROM (
    UNPIVOT (
      SELECT run_id, run_id AS run, graph_name AS graph, started_at::DATE::VARCHAR AS date,
        COLUMNS(lambda c: c NOT IN ('run_id', 'settings', 'setup', 'model', 'folders', 'log_patterns', 'incidental_settings', 'naming_settings'))::VARCHAR
      FROM run_summaries WHERE among(run_id, ids)
    ) ON COLUMNS(* EXCLUDE (run_id))
  )
  UNION ALL
  SELECT run_id, name, value, if(kind = 'model', 0, 2) FROM run_facts(ids) WHERE kind IN ('model', 'setting', 'limit', 'config', 'prompt')
)
GROUP BY run_id, name;

-- run_groups(run_ids, fields): each run with its values of some fields, which are separated by commas, as key.
CREATE OR REPLACE MACRO run_groups(ids, fields) AS TABLE
SELECT run_id, list(value ORDER BY position) AS key
FROM (SELECT run_id FROM runs WHERE among(run_id, ids))
CROSS JOIN (SELECT if(field = 'run_id', 'run', field) AS name, position FROM unnest(string_split(fields::VARCHAR, ',')) WITH ORDINALITY AS f(field, position))
LEFT JOIN run_fields(ids) USING (run_id, name)
GROUP BY run_id;

-- group_name(key): a key of run_groups() as one text.
CREATE OR REPLACE MACRO group_name(key) AS array_to_string([coalesce(value, '–') FOR value IN key], ' · ');
