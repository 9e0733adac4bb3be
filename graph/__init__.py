"""Neo4j: the schema, the local server and every Cypher statement."""
