// What is a shortest path between two proteins, over known and confident predicted edges?
// $protein protein: where it starts
// $other protein: where it ends, at most eight steps away
// $min_score score = 0.2: the lowest score of a predicted edge
MATCH (a:Protein {id: $protein}), (b:Protein {id: $other})
WHERE a <> b
MATCH path = shortestPath((a)-[:INTERACTS_WITH|PREDICTED_INTERACTION*..8]-(b))
WHERE all(r IN relationships(path) WHERE coalesce(r.score, 1) >= $min_score)
UNWIND range(1, length(path)) AS step
WITH step, nodes(path)[step - 1] AS a, nodes(path)[step] AS b, relationships(path)[step - 1] AS r
RETURN step, a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       CASE WHEN r:INTERACTS_WITH THEN 'known' ELSE 'predicted' END AS status,
       r.score AS score, r.rank AS rank
