// Which are the best predictions with both proteins in one compartment, or in its parts?
// $location location: a UniProt location, such as Nucleus
// $top count = 20: how many rows
MATCH (:Location {name: $location})<-[:PART_OF*0..]-()<-[:LOCATED_IN]-(member)
WHERE member.taxon = $taxon
WITH collect(DISTINCT member) AS members
UNWIND members AS a
MATCH (a)-[p:PREDICTED_INTERACTION]->(b)
WHERE b IN members
WITH a, p, b ORDER BY p.rank LIMIT $top
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       p.score AS score, p.rank AS rank, p.reason AS reason
