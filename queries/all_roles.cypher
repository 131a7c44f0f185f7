// The roles of every verb, commonest first.
MATCH (found:Role)
WHERE found.count IS NOT NULL
RETURN found.name AS role, found.arg AS arg, found.usual AS usual, found.count AS count,
  found.subject_share AS subject_share, found.sole_share AS sole_share, found.object_share AS object_share,
  coalesce(found.emphasis, 1.0) AS emphasis
ORDER BY count DESC, role
