// Which known partners of a protein were seen in a binary assay, and not only in a complex?
// $protein protein: the protein
MATCH (:Protein {id: $protein})-[k:INTERACTS_WITH]-(b)
WHERE 'binary' IN k.kinds
RETURN DISTINCT b.id AS id, b.label AS label, size(k.pubmed) AS publications,
       k.methods AS methods, k.pubmed AS pubmed
ORDER BY publications DESC, label
