// Which are the best predictions for proteins with few known partners?
// $partners count = 2: the most known partners that one of the two proteins has
// $top count = 20: how many rows
MATCH (a)-[p:PREDICTED_INTERACTION]->(b)
WHERE p.rank > 0 AND a.taxon = $taxon
  AND (COUNT { (a)-[:INTERACTS_WITH]-() } <= $partners OR COUNT { (b)-[:INTERACTS_WITH]-() } <= $partners)
WITH a, p, b ORDER BY p.rank LIMIT $top
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       p.score AS score, p.rank AS rank, p.reason AS reason
