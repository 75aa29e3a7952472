-- Several paired differences in success at once, each B minus A, with p-values also corrected for their number by Holm's method.
-- $contrasts: JSON, a list of {"a": run ids, "b": run ids}
-- $run_id: limit to these runs (optional)
WITH contrasts AS (
  SELECT position - 1 AS name, contrast.a, contrast.b
  FROM unnest($contrasts::JSON::STRUCT(a VARCHAR[], b VARCHAR[])[]) WITH ORDINALITY AS given(contrast, position)
),
members AS (SELECT name, 'a' AS side, unnest(a) AS run_id FROM contrasts UNION ALL SELECT name, 'b', unnest(b) FROM contrasts),
means AS (
  SELECT
    name, avg(success) FILTER (side = 'a' AND NOT cut_off) AS a, avg(success) FILTER (side = 'b' AND NOT cut_off) AS b,
    min(side) <> max(side) AND bool_or(cut_off) AS touched,
  FROM members JOIN unnumbered_passes($run_id) USING (run_id) GROUP BY name, sample
),
ranked AS (
  SELECT *, p_value * (count(*) OVER () + 1 - row_number() OVER (ORDER BY p_value)) AS scaled FROM paired_rates('means')
)
SELECT
  name AS contrast, coalesce(scored, 0) AS paired, left_out, b_only AS fixed, a_only AS broken,
  difference, difference_low, difference_high, p_value,
  CASE WHEN p_value IS NOT NULL THEN least(1, max(scaled) OVER (ORDER BY p_value)) END AS p_adjusted,
FROM (SELECT name, count(*) FILTER (touched AND a + b IS NULL) AS left_out FROM means GROUP BY name) LEFT JOIN ranked USING (name)
ORDER BY contrast;
