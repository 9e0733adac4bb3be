// Which known partners do two proteins share? Those with few other partners come first.
// $protein protein: one protein
// $other protein: the other
MATCH (a:Protein {id: $protein})-[:INTERACTS_WITH]-(c)-[:INTERACTS_WITH]-(b:Protein {id: $other})
WHERE c <> a AND c <> b
RETURN c.id AS id, c.label AS label, COUNT { (c)-[:INTERACTS_WITH]-() } AS partners, c.name AS name
ORDER BY partners, label
