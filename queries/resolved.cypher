// How many of a word's observations in each role were pronouns that stood for it?
// :param {word: 'tea'}
MATCH (:Word {text: $word})-[resolved:FILLS_AS_PRONOUN]->(filled:Role)
RETURN filled.name AS role, resolved.count AS count
ORDER BY role
