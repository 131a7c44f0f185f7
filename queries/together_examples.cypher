// Sentences in which two words fill two roles of one frame, shortest first.
// :param {word1: 'shop', word2: 'tea', role1: 'sell|ARG0', role2: 'sell|ARG1', top: 3}
MATCH (:Word {text: $word1})<-[:ARGUMENT {role: $role1}]-(frame:Frame)
MATCH (:Word {text: $word2})<-[:ARGUMENT {role: $role2}]-(same:Frame)
WHERE frame.id = same.id AND NOT frame.negated
MATCH (frame)-[:IN_SENTENCE]->(sentence:Sentence)-[:IN_DOCUMENT]->(document:Document)
WITH DISTINCT sentence.text AS text, document.title AS title, document.source AS source
RETURN text AS sentence, title, source
ORDER BY size(text), sentence, title, source
LIMIT $top
