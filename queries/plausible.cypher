// How well does a word suit each role of a verb? The shares say which of them are its subject and object:
// whoever sinks, with no object, is mostly ARG1.
// :param {word: 'boat', verb: 'sink'}
MATCH (:Word {text: $word})-[fills:FILLS]->(filled:Role {predicate: $verb})
RETURN filled.name AS role, fills.weight AS weight, filled.subject_share AS subject_share,
  filled.sole_share AS sole_share, filled.object_share AS object_share
ORDER BY role
