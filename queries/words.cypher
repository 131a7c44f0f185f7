// The commonest words of some kinds.
// :param {kinds: ['noun'], top: 20}
MATCH (found:Word)
WHERE found.count IS NOT NULL AND found.kind IN $kinds
RETURN found.text AS word, found.kind AS kind, found.count AS count
ORDER BY count DESC, word
LIMIT $top
