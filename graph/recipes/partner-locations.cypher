// Where in the cell are a protein's known partners?
// $protein protein: the protein
MATCH (a:Protein {id: $protein})-[:INTERACTS_WITH]-(b)-[:LOCATED_IN]->(l)
WHERE b <> a
WITH l, b ORDER BY b.label
RETURN l.name AS location, count(b) AS partners, collect(b.label) AS labels
ORDER BY partners DESC, location
