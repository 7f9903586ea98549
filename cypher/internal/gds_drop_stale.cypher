// Drop our projections that are too old to be in use.
// Takes: $prefix
CALL gds.graph.list() YIELD graphName AS name, creationTime
WHERE name STARTS WITH $prefix AND creationTime < datetime() - duration('PT10M')
CALL gds.graph.drop(name, false) YIELD graphName
RETURN graphName
