// After which prepositions does a word fill its roles? `usual` marks its commonest way of filling each.
// :param {word: 'knife'}
MATCH (:Word {text: $word})-[after:FILLS_AFTER]->(filled:Role)
RETURN filled.name AS role, after.preposition AS preposition, after.count AS count, after.usual AS usual
ORDER BY role, preposition
