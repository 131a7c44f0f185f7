// Every role of either of two words, with the weight of each, the most different first.
// :param {word1: 'tea', word2: 'coffee'}
MATCH (filler:Word)-[fills:FILLS]->(filled:Role)
WHERE (filler.text = $word1 OR filler.text = $word2) AND NOT filled.arg IN ['ARGM-MOD', 'ARGM-DIS', 'ARGM-NEG']
WITH filled.name AS role,
  max(CASE WHEN filler.text = $word1 THEN fills.weight ELSE 0.0 END) AS first,
  max(CASE WHEN filler.text = $word2 THEN fills.weight ELSE 0.0 END) AS second
RETURN role, first, second
ORDER BY abs(first - second) DESC, role
