// Sentences in which a word fills a role, shortest first. Negated frames add no weight, so they are not shown.
// :param {word: 'tea', roles: ['sell|ARG1'], preposition: '', top: 10}
MATCH (:Word {text: $word})<-[argument:ARGUMENT]-(frame:Frame)
WHERE argument.role IN $roles AND ($preposition = '' OR argument.preposition = $preposition) AND NOT frame.negated
MATCH (frame)-[:IN_SENTENCE]->(sentence:Sentence)-[:IN_DOCUMENT]->(document:Document)
WITH DISTINCT sentence.text AS text, document.title AS title, document.source AS source
RETURN text AS sentence, title, source
ORDER BY size(text), sentence, title, source
LIMIT $top
