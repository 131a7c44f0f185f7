// The edges from a word to some roles.
// :param {word: 'tea', roles: ['drink|ARG1']}
MATCH (:Word {text: $word})-[fills:FILLS]->(filled:Role)
WHERE filled.name IN $roles
RETURN filled.name AS role, fills.count AS count, fills.ppmi AS ppmi, fills.weight AS weight, filled.usual AS usual
ORDER BY role
