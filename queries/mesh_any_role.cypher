// Which verbs could join two words, each in whichever role suits it? One row for each verb: its best pair of roles.
// :param {word1: 'knife', word2: 'bread', top: 10}
MATCH (:Word {text: $word1})-[first:FILLS]->(role1:Role)
MATCH (:Word {text: $word2})-[second:FILLS]->(role2:Role)
WHERE role1.predicate = role2.predicate AND first.weight > 0 AND second.weight > 0 AND role1.arg <> role2.arg
  AND NOT role1.arg IN ['ARGM-MOD', 'ARGM-DIS', 'ARGM-NEG'] AND NOT role2.arg IN ['ARGM-MOD', 'ARGM-DIS', 'ARGM-NEG']
WITH role1.predicate AS predicate, max(first.weight * second.weight) AS score,
  collect({score: first.weight * second.weight, role1: role1.name, role2: role2.name,
    observed: first.count > 0 AND second.count > 0}) AS pairs
ORDER BY score DESC, predicate
LIMIT $top
UNWIND pairs AS pair
WITH predicate, score, pair
WHERE pair.score = score
RETURN predicate, score, pair.role1 AS role1, pair.role2 AS role2, pair.observed AS observed
ORDER BY score DESC, predicate, role1, role2
