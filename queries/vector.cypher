// The vector of a word, or the prototype of a role: `scale` times the signed bytes that `codes` holds in base 64.
// :param {key: 'tea'}
MATCH (stored:AffordVector {key: $key})
RETURN stored.key AS key, stored.scale AS scale, stored.codes AS codes
