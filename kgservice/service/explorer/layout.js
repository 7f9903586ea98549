// Where the concepts stand. Those that have a place keep it.

const EDGE = 125;
const GAP = { x: 30, y: 34 };

export function arrange(graph, fresh) {
  const placed = graph.nodes().difference(fresh);
  graph.resize();
  // A start that depends on nothing else gives the same picture each time.
  fresh.positions((node, index) => {
    const { x, y } = node.neighborhood().nodes().intersection(placed).position() ?? { x: 0, y: 0 };
    const angle = (2 * Math.PI * index) / fresh.length;
    return { x: x + EDGE * Math.cos(angle), y: y + EDGE * Math.sin(angle) };
  });
  if (placed.empty()) graph.layout({ name: "cose", animate: false, idealEdgeLength: EDGE / 2, nodeRepulsion: 40000 }).run();
  for (let round = 0; round < 40; round++) fresh.forEach((node) => makeRoom(node, graph.nodes()));
  graph.fit(undefined, 24);
}

// The layout knows nothing of long names, nor of the room that an edge's label needs.
function makeRoom(node, others) {
  const neighbours = node.neighborhood();
  for (const other of others.difference(node)) {
    const [dx, dy] = ["x", "y"].map((axis) => node.position(axis) - other.position(axis) || 1);
    const label = neighbours.has(other) ? 70 : 0;
    const wide = (node.data("width") + other.data("width")) / 2 + GAP.x + label;
    const nearness = 1 - Math.hypot(dx / wide, dy / (28 + GAP.y + label));
    const push = (20 * nearness) / Math.hypot(dx, dy);
    if (nearness > 0) node.shift({ x: dx * push, y: dy * push });
  }
}
