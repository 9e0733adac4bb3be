// Which partners of a protein were tested without success, and in which assays?
// $protein protein: the protein
MATCH (a:Protein {id: $protein})-[n:TESTED_NEGATIVE]-(b)
RETURN DISTINCT b.id AS id, b.label AS label, n.methods AS assays, n.sources AS sources,
       EXISTS { (a)-[:INTERACTS_WITH]-(b) } AS known_anyway
ORDER BY label
