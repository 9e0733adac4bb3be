// Which protein may be a missing member of a complex? A known link counts 1, a predicted one its score.
// $members proteins: the members so far, separated by commas
// $top count = 20: how many rows
MATCH (member:Protein)-[r:INTERACTS_WITH|PREDICTED_INTERACTION]-(b)
WHERE member.id IN $members AND NOT b.id IN $members
WITH b, sum(coalesce(r.score, 1.0)) AS support,
     collect(CASE WHEN r:INTERACTS_WITH THEN member.label END) AS known_with,
     collect(CASE WHEN r:PREDICTED_INTERACTION THEN member.label END) AS predicted_with
RETURN b.id AS id, b.label AS label, support, known_with, predicted_with
ORDER BY support DESC, id LIMIT $top
