// The roles of a verb, commonest first.
// :param {verb: 'cut'}
MATCH (found:Role)-[:ROLE_OF]->(:Predicate {lemma: $verb})
RETURN found.name AS role, found.arg AS arg, found.usual AS usual, found.count AS count,
  found.subject_share AS subject_share, found.sole_share AS sole_share, found.object_share AS object_share
ORDER BY count DESC, role
