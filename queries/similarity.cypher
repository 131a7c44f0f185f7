// The cosine of two words' role vectors, in which each weight is multiplied by its role's emphasis.
// :param {word1: 'tea', word2: 'coffee'}
MATCH (one:Word {text: $word1})-[first:FILLS]->(filled:Role)
MATCH (other:Word {text: $word2})-[second:FILLS]->(filled)
WHERE one.norm > 0 AND other.norm > 0
WITH first.weight * second.weight / (one.norm * other.norm) AS product, coalesce(filled.emphasis, 1.0) AS emphasis
RETURN round(coalesce(sum(product * emphasis * emphasis), 0.0), 5) AS score
