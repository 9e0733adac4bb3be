// Which proteins have the most known partners? Their predictions deserve a second look.
// $top count = 20: how many rows
MATCH (a:Protein {taxon: $taxon})
WITH a, COUNT { (a)-[:INTERACTS_WITH]-() } AS known ORDER BY known DESC, a.id LIMIT $top
RETURN a.id AS id, a.label AS label, known,
       COUNT { (a)-[:PREDICTED_INTERACTION]-() } AS predicted, a.name AS name
