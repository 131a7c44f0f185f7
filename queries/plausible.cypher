// How well does a word suit the roles of an event? Which of them are the verb's subject and object is in
// verb_roles.cypher: whoever sinks, with no object, is mostly ARG1.
// :param {word: 'boat', roles: ['sink|ARG0', 'sink|ARG1']}
MATCH (:Word {text: $word})-[fills:FILLS]->(filled:Role)
WHERE filled.name IN $roles
RETURN filled.name AS role, fills.weight AS weight
ORDER BY role
