// The edge from a word to a role.
// :param {word: 'tea', role: 'drink|ARG1'}
MATCH (:Word {text: $word})-[fills:FILLS]->(filled:Role {name: $role})
RETURN filled.name AS role, fills.count AS count, fills.ppmi AS ppmi, fills.weight AS weight, filled.usual AS usual
