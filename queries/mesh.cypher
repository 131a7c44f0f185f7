// Which verbs could join two words? Algorithm 1 of Loureiro and Jorge (2018).
// :param {word1: 'shop', word2: 'tea', arg1: 'ARG0', arg2: 'ARG1', top: 10}
// Two MATCH clauses, so that a word can be meshed with itself in one role.
MATCH (:Word {text: $word1})-[first:FILLS]->(role1:Role {arg: $arg1})-[:ROLE_OF]->(verb:Predicate)
MATCH (:Word {text: $word2})-[second:FILLS]->(role2:Role {arg: $arg2})-[:ROLE_OF]->(verb)
WHERE first.weight > 0 AND second.weight > 0
RETURN verb.lemma AS predicate, first.weight * second.weight AS score, role1.name AS role1, role2.name AS role2
ORDER BY score DESC, predicate
LIMIT $top
