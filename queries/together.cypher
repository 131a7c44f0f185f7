// How many frames hold both words, for each pair of roles? Each word's frames are found apart, and then joined.
// :param {word1: 'shop', word2: 'tea', roles1: ['sell|ARG0'], roles2: ['sell|ARG1']}
MATCH (:Word {text: $word1})<-[first:ARGUMENT]-(frame:Frame)
MATCH (:Word {text: $word2})<-[second:ARGUMENT]-(same:Frame)
WHERE first.role IN $roles1 AND second.role IN $roles2 AND frame.id = same.id AND NOT frame.negated
RETURN first.role AS role1, second.role AS role2, count(DISTINCT frame.id) AS frames
ORDER BY role1, role2
