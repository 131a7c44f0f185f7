// Which words fill a role?
// :param {role: 'drink|ARG1', everything: false, top: 20}
MATCH (filler:Word)-[fills:FILLS]->(filled:Role {name: $role})
WHERE $everything OR NOT filler.kind IN ['pronoun', 'number']
// A rare word has high weights because it has few roles, so the ranking is by how often each word is expected here.
RETURN filler.text AS word, fills.count AS count, fills.ppmi AS ppmi, fills.weight AS weight, filled.name AS role,
  fills.weight * (filler.count + 1) AS score
ORDER BY score DESC, word
LIMIT $top
