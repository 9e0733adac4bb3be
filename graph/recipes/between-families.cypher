// Which are the best predictions between two families, or within one?
// $family family: a superfamily, family or subfamily
// $other family: another, or the same
// $top count = 20: how many rows
MATCH (:Family {name: $other})<-[:PART_OF*0..]-()<-[:MEMBER_OF]-(member)
WITH collect(DISTINCT member) AS others
MATCH (:Family {name: $family})<-[:PART_OF*0..]-()<-[:MEMBER_OF]-(a)
WHERE a.taxon = $taxon
WITH DISTINCT a, others
MATCH (a)-[p:PREDICTED_INTERACTION]-(b)
WHERE b IN others
WITH p, collect([a, b])[0] AS ends ORDER BY p.rank LIMIT $top
WITH ends[0] AS a, p, ends[1] AS b
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       p.score AS score, p.rank AS rank, p.reason AS reason
