// The vectors of many words and roles at once. See vector.cypher.
// :param {keys: ['tea', 'drink|ARG1']}
MATCH (stored:AffordVector)
WHERE stored.key IN $keys
RETURN stored.key AS key, stored.scale AS scale, stored.codes AS codes
ORDER BY key
