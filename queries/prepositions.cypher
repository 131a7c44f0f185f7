// After which prepositions does a word fill some roles, or all? `usual` marks its commonest way of filling each.
// :param {word: 'knife', roles: ['cut|ARGM-MNR', 'cut|ARG2'], everything: false}
MATCH (:Word {text: $word})-[after:FILLS_AFTER]->(filled:Role)
WHERE $everything OR filled.name IN $roles
RETURN filled.name AS role, after.preposition AS preposition, after.count AS count, after.usual AS usual
ORDER BY role, preposition
