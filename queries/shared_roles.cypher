// Which roles do most to make other words similar to a word?
// :param {word: 'tea', others: ['coffee', 'beer']}
MATCH (:Word {text: $word})-[own:FILLS]->(filled:Role)
WHERE NOT filled.arg IN ['ARGM-MOD', 'ARGM-DIS', 'ARGM-NEG']
WITH filled, own.weight AS weight, filled.name AS name
ORDER BY weight DESC, name
LIMIT 30
MATCH (other:Word)-[theirs:FILLS]->(filled)
WHERE other.text IN $others AND weight * theirs.weight > 0
RETURN other.text AS word, name AS role, weight * theirs.weight AS product
ORDER BY word, product DESC, role
