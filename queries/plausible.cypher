// How well does a word suit a verb as its subject or object? Each role counts by its share of that position:
// whoever sinks, with no object, is mostly ARG1.
// :param {word: 'ship', verb: 'sink'}
MATCH (:Word {text: $word})-[fills:FILLS]->(filled:Role)-[:ROLE_OF]->(:Predicate {lemma: $verb})
RETURN round(coalesce(sum(fills.weight * filled.subject_share), 0.0), 10) AS as_subject,
  round(coalesce(sum(fills.weight * filled.sole_share), 0.0), 10) AS as_sole,
  round(coalesce(sum(fills.weight * filled.object_share), 0.0), 10) AS as_object
