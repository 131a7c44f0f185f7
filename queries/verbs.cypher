// Every verb, commonest first.
MATCH (found:Role)-[:ROLE_OF]->(verb:Predicate)
WITH verb.lemma AS text, sum(found.count) AS uses
RETURN text
ORDER BY uses DESC, text
