// How many frames hold both words, for each pair of roles? Give the rarer word first.
// :param {word1: 'shop', word2: 'tea', roles1: ['sell|ARG0']}
MATCH (:Word {text: $word1})<-[first:ARGUMENT]-(frame:Frame)
MATCH (frame)-[second:ARGUMENT]->(:Word {text: $word2})
WHERE first.role IN $roles1 AND NOT frame.negated
RETURN first.role AS role1, second.role AS role2, count(DISTINCT frame.id) AS frames
ORDER BY role1, role2
