// Which predictions did a release or a bench sheet confirm, and how had they ranked?
// $release release = last: its number, name or file
MATCH (a)-[c:CONFIRMED_PREDICTION {release: $release}]->(b)
WHERE ($taxon IS NULL OR a.taxon = $taxon) AND (a)-[:INTERACTS_WITH]->(b)
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       c.score AS score, c.rank AS rank, c.model AS model
ORDER BY rank
