// Drop a projection, if it is there.
// Takes: $graph
CALL gds.graph.drop($graph, false) YIELD graphName
RETURN graphName
