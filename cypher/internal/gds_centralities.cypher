// Project a graph of numbered nodes, measure it, and drop it. PageRank sums to the number of nodes.
// Takes:   $graph (a new name), $ends (two numbers for each edge), $wanted (nodes below this number)
// Returns: pagerank and closeness, each as [node, value]
UNWIND range(0, size($ends) - 1, 2) AS edge
WITH gds.graph.project(
  $graph, $ends[edge], $ends[edge + 1], {}, {undirectedRelationshipTypes: ['*'], readConcurrency: 1}
) AS projected
CALL (projected) {
  CALL gds.pageRank.stream(
    projected.graphName, {maxIterations: 100, concurrency: 1, logProgress: false, sudo: true}
  ) YIELD nodeId, score WHERE nodeId < $wanted
  RETURN collect([nodeId, score]) AS pagerank
}
CALL (projected) {
  CALL gds.closeness.stream(
    projected.graphName, {useWassermanFaust: true, concurrency: 1, logProgress: false, sudo: true}
  ) YIELD nodeId, score WHERE nodeId < $wanted
  RETURN collect([nodeId, score]) AS closeness
}
CALL gds.graph.drop(projected.graphName) YIELD graphName
RETURN pagerank, closeness
