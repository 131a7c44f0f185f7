// The knowledge bases in this database. `about` holds totals and settings, as JSON.
MATCH (loaded:AffordBuild)
RETURN loaded.prefix AS prefix, loaded.kb AS kb, loaded.build AS build, loaded.complete AS complete, loaded.about AS about
ORDER BY prefix
