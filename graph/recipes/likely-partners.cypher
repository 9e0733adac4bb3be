// Which new partners is a protein likely to have?
// $protein protein: the protein
// $top count = 20: how many rows
MATCH (:Protein {id: $protein})-[p:PREDICTED_INTERACTION]-(b)
RETURN b.id AS id, b.label AS label, p.score AS score, p.rank AS rank, p.reason AS reason
ORDER BY rank LIMIT $top
