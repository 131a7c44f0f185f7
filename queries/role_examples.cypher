// The sentences behind several of a word's edges, shortest first for each.
// :param {word: 'tea', roles: ['sell|ARG1', 'drink|ARG1']}
MATCH (:Word {text: $word})<-[argument:ARGUMENT]-(frame:Frame)
WHERE argument.role IN $roles AND NOT frame.negated
MATCH (frame)-[:IN_SENTENCE]->(sentence:Sentence)-[:IN_DOCUMENT]->(document:Document)
WITH DISTINCT argument.role AS role, sentence.text AS text, document.title AS title, document.source AS source
RETURN role, text AS sentence, title, source
ORDER BY role, size(text), sentence, title, source
