// Which known interactions did a release withdraw?
// $release release = last: its number, name or file
MATCH (a)-[r:RETIRED_INTERACTION {until: $release}]->(b)
WHERE $taxon IS NULL OR $taxon IN [a.taxon, b.taxon]
RETURN a.id AS a, b.id AS b, a.label AS label_a, b.label AS label_b,
       r.since AS since, r.sources AS sources, r.pubmed AS pubmed
ORDER BY a, b
