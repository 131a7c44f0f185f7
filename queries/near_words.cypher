// Candidates for a misspelt word: about as long, with the same first or last letter.
// :param {first: 't', last: 'e', length: 3}
MATCH (found:Word)
WHERE found.count IS NOT NULL AND abs(size(found.text) - $length) <= 2
  AND (toLower(found.text) STARTS WITH $first OR found.text ENDS WITH $last)
RETURN found.text AS text
ORDER BY found.count DESC, text
LIMIT 5000
