// Is this word in the graph? A node that an earlier build left behind, because you linked to it, has no count.
// :param {word: 'tea'}
MATCH (found:Word {text: $word})
WHERE found.count IS NOT NULL
RETURN found.text AS text, found.kind AS kind, found.count AS count
