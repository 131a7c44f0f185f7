// The roles of a verb, commonest first.
// :param {verb: 'cut'}
MATCH (found:Role)-[:ROLE_OF]->(:Predicate {lemma: $verb})
RETURN found.name AS role, found.arg AS arg, found.usual AS usual, found.count AS count
ORDER BY count DESC, role
