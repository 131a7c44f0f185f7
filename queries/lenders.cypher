// Which neighbours lent a word its weight in a role?
// :param {word: 'tea', role: 'pour|ARG1', top: 3}
MATCH (:Word {text: $word})-[link:SIMILAR_TO {basis: 'vectors'}]->(lender:Word)-[fills:FILLS]->(:Role {name: $role})
WHERE fills.count > 0
RETURN lender.text AS word, link.cosine AS cosine, fills.count AS count
ORDER BY link.share * fills.count / lender.count DESC, word
LIMIT $top
