// Every role of either of two words, with the weight of each, the most different first.
// :param {word1: 'tea', word2: 'coffee'}
MATCH (:Word {text: $word1})-[fills:FILLS]->(filled:Role)
WITH collect({role: filled.name, arg: filled.arg, first: fills.weight, second: 0.0}) AS ones
MATCH (:Word {text: $word2})-[fills:FILLS]->(filled:Role)
WITH ones, collect({role: filled.name, arg: filled.arg, first: 0.0, second: fills.weight}) AS others
UNWIND ones + others AS side
WITH side
WHERE NOT side.arg IN ['ARGM-MOD', 'ARGM-DIS', 'ARGM-NEG']
RETURN side.role AS role, max(side.first) AS first, max(side.second) AS second
ORDER BY abs(first - second) DESC, role
