// Which interactions does a paper report, and how many other papers support each?
// $pubmed count: its PubMed id
MATCH (a:Protein {taxon: $taxon})-[k:INTERACTS_WITH]-(b)
WHERE toString($pubmed) IN k.pubmed
WITH DISTINCT k, startNode(k) AS a, endNode(k) AS b
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       size(k.pubmed) - 1 AS other_papers, k.methods AS methods
ORDER BY other_papers DESC, a, b
