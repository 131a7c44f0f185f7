// Which words have the most similar 'roles', or the nearest 'vectors'? Both are worked out when the graph is built.
// :param {word: 'tea', basis: 'roles', top: 10}
MATCH (:Word {text: $word})-[link:SIMILAR_TO {basis: $basis}]->(other:Word)
RETURN other.text AS word, link.cosine AS score
ORDER BY score DESC, word
LIMIT $top
