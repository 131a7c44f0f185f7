// Which verbs could join two words? Algorithm 1 of Loureiro and Jorge (2018).
// :param {word1: 'shop', word2: 'tea', arg1: 'ARG0', arg2: 'ARG1', top: 10}
// Each role repeats its predicate's lemma. Joining on that makes both engines start from the two words, never from a
// role with thousands of fillers, and lets both words have the same role.
MATCH (:Word {text: $word1})-[first:FILLS]->(role1:Role {arg: $arg1})
MATCH (:Word {text: $word2})-[second:FILLS]->(role2:Role {arg: $arg2})
WHERE role1.predicate = role2.predicate AND first.weight > 0 AND second.weight > 0
RETURN role1.predicate AS predicate, first.weight * second.weight AS score, role1.name AS role1, role2.name AS role2,
  first.count > 0 AND second.count > 0 AS observed
ORDER BY score DESC, predicate
LIMIT $top
