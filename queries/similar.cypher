// Which words fill the most similar roles? The nearest 20 are worked out when the graph is built.
// :param {word: 'tea', top: 10}
MATCH (:Word {text: $word})-[link:SIMILAR_TO {basis: 'roles'}]->(other:Word)
RETURN other.text AS word, link.cosine AS score
ORDER BY score DESC, word
LIMIT $top
