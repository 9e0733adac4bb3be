// Which proteins of a list, such as a screen's hits, are known or predicted to interact with each other?
// $members proteins: the list, separated by commas
// $min_score score = 0.05: the lowest score of a predicted edge
MATCH (a:Protein)-[r:INTERACTS_WITH|PREDICTED_INTERACTION]->(b)
WHERE a.id IN $members AND b.id IN $members AND a <> b AND coalesce(r.score, 1) >= $min_score
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       CASE WHEN r:INTERACTS_WITH THEN 'known' ELSE 'predicted' END AS status,
       r.score AS score, r.sources AS sources, r.reason AS reason
ORDER BY status, score DESC, a, b
