"""The Neo4j Community server that a workspace runs for itself."""
