// Is a pair known, predicted, retired or tested negative, and on what evidence?
// $protein protein: one protein
// $other protein: the other
MATCH (:Protein {id: $protein})-[r]-(:Protein {id: $other})
RETURN DISTINCT type(r) AS edge, r.score AS score, r.rank AS rank, r.sources AS sources,
       r.methods AS methods, r.pubmed AS pubmed, r.reason AS reason
ORDER BY edge
