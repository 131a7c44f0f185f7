// Every edge of several words, as parallel lists in no order, which is the quickest way to fetch them.
// :param {words: ['tea', 'coffee']}
MATCH (filler:Word)-[fills:FILLS]->(filled:Role)
WHERE filler.text IN $words
RETURN filler.text AS word, collect(filled.name) AS roles, collect(fills.count) AS counts,
  collect(fills.weight) AS weights
ORDER BY word
