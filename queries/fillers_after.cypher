// Which words were seen to fill a role after a preposition, as in "cut with"?
// :param {role: 'cut|ARGM-MNR', preposition: 'with', everything: false, top: 20}
MATCH (filler:Word)-[after:FILLS_AFTER {preposition: $preposition}]->(filled:Role {name: $role})
MATCH (filler)-[fills:FILLS]->(:Role {name: $role})
WHERE $everything OR NOT filler.kind IN ['pronoun', 'number']
RETURN filler.text AS word, after.count AS count, fills.ppmi AS ppmi, fills.weight AS weight, filled.name AS role,
  fills.weight * (filler.count + 1) * after.count / fills.count AS score
ORDER BY score DESC, word
LIMIT $top
