// Every edge of several words, for working on many at once.
// :param {words: ['tea', 'coffee']}
UNWIND $words AS wanted
MATCH (filler:Word {text: wanted})-[fills:FILLS]->(filled:Role)
RETURN filler.text AS word, filled.name AS role, fills.count AS count, fills.weight AS weight
ORDER BY word, role
