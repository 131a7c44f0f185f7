// What does a word do, and what is done to it?
// :param {word: 'knife', everything: false, top: 20}
MATCH (:Word {text: $word})-[fills:FILLS]->(filled:Role)
WHERE $everything OR NOT filled.arg IN ['ARGM-MOD', 'ARGM-DIS', 'ARGM-NEG']
RETURN filled.name AS role, fills.count AS count, fills.ppmi AS ppmi, fills.weight AS weight, filled.usual AS usual
ORDER BY weight DESC, role
LIMIT $top
