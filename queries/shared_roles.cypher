// Which roles do most to make two words similar?
// :param {word1: 'tea', word2: 'coffee', top: 3}
MATCH (:Word {text: $word1})-[first:FILLS]->(filled:Role)
MATCH (:Word {text: $word2})-[second:FILLS]->(filled)
WITH filled.name AS role, filled.arg AS arg,
  first.weight * second.weight * coalesce(filled.emphasis * filled.emphasis, 1.0) AS product
WHERE product > 0 AND NOT arg IN ['ARGM-MOD', 'ARGM-DIS', 'ARGM-NEG']
RETURN role, product
ORDER BY product DESC, role
LIMIT $top
