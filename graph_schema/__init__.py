"""The graph's schema, and loading and connecting to Neo4j and the embedded engine."""
