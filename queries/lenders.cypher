// Which neighbours lent a word its weight in some roles? For each role, the one that lent most is first.
// :param {word: 'tea', roles: ['pour|ARG1']}
MATCH (:Word {text: $word})-[link:SIMILAR_TO {basis: 'vectors'}]->(lender:Word)-[fills:FILLS]->(filled:Role)
WHERE filled.name IN $roles AND fills.count > 0
RETURN filled.name AS role, lender.text AS word, link.cosine AS cosine, fills.count AS count
ORDER BY role, link.share * fills.count / lender.count DESC, word
