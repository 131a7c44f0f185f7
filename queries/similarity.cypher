// The cosine of two words' role vectors.
// :param {word1: 'tea', word2: 'coffee'}
MATCH (one:Word {text: $word1})-[first:FILLS]->(filled:Role)
MATCH (other:Word {text: $word2})-[second:FILLS]->(filled)
WHERE one.norm > 0 AND other.norm > 0
RETURN round(coalesce(sum(first.weight * second.weight / (one.norm * other.norm)), 0.0), 5) AS score
