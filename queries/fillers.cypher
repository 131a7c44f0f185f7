// Which words fill these roles? With a preposition, only those that come after it: "cut with".
// :param {roles: ['drink|ARG1'], preposition: '', everything: false, top: 20}
UNWIND $roles AS name
MATCH (filler:Word)-[fills:FILLS]->(filled:Role {name: name})
WHERE ($everything OR NOT filler.kind IN ['pronoun', 'number'])
  AND ($preposition = '' OR fills.preposition = $preposition OR (fills.count = 0 AND filled.usual = $preposition))
// A rare word's weights are high because it has few roles, so common fillers are ranked by their evidence too.
RETURN filler.text AS word, fills.count AS count, fills.ppmi AS ppmi, fills.weight AS weight, filled.name AS role
ORDER BY fills.weight * sqrt(filler.count + 1.0) DESC, word, role
LIMIT $top
