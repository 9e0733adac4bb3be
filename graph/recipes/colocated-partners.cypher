// Which likely partners of a protein are found in the same place in the cell?
// $protein protein: the protein
// $top count = 20: how many rows
MATCH (a:Protein {id: $protein})-[p:PREDICTED_INTERACTION]-(b)
WITH b, p, [(a)-[:LOCATED_IN]->(l) | l.name] AS own
WITH b, p, [(b)-[:LOCATED_IN]->(l) WHERE l.name IN own | l.name] AS locations
WHERE locations <> []
RETURN b.id AS id, b.label AS label, p.score AS score, p.rank AS rank, locations
ORDER BY rank LIMIT $top
