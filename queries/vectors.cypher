// The vectors of many words and roles at once. See vector.cypher.
// :param {keys: ['tea', 'drink|ARG1']}
UNWIND $keys AS wanted
MATCH (stored:AffordVector {key: wanted})
RETURN stored.key AS key, stored.scale AS scale, stored.codes AS codes
ORDER BY key
