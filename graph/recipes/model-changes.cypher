// What changed at the top between the active model and the one before? New pairs come first, then risers.
// $top count = 100: how far down the active model's list to look
MATCH (a)-[p:PREDICTED_INTERACTION]->(b)
WHERE p.rank <= $top AND a.taxon = $taxon
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       p.rank AS rank, p.previous_rank AS previous_rank, p.previous_rank - p.rank AS rose_by,
       p.score AS score, p.previous_score AS previous_score
ORDER BY rose_by DESC, rank
