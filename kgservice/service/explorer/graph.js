// The edges on the page as a graph, which grows where a concept is expanded.

import cytoscape from "./vendor/cytoscape-3.35.1.min.js";
import { get } from "./api.js";
import { toast } from "./dom.js";
import { edgeRow, statusOf, tripleOf, visibleRows } from "./edges.js";
import { arrange } from "./layout.js";

const EXPANSION = 6;
const container = document.querySelector("#graph");
const picked = document.querySelector("#picked"); // For an edge that an expansion brought.
const colour = (name) => getComputedStyle(container).getPropertyValue(`--${name}`);
const line = (status) => ({ "line-color": colour(status), "target-arrow-color": colour(status), color: colour(status) });

const style = () => [
  {
    selector: "node",
    style: {
      label: "data(name)", shape: "round-rectangle", width: "data(width)", height: 28, "font-size": 14,
      "text-valign": "center", "background-color": colour("wash"), color: colour("ink"),
    },
  },
  {
    selector: "edge",
    style: {
      label: "data(edge.relation)", width: 1.6, "curve-style": "bezier", "control-point-step-size": 50, "font-size": 11,
      "target-arrow-shape": "triangle", "text-rotation": "autorotate", "text-background-color": colour("card"),
      "text-background-opacity": 1, "text-background-padding": 2, ...line("fact"),
    },
  },
  { selector: "edge.predicted", style: { "line-style": "dashed", ...line("predicted") } },
  { selector: "edge.accepted", style: { width: 3, ...line("accepted") } },
  { selector: "edge.rejected", style: { "line-style": "dotted", opacity: 0.5, ...line("rejected") } },
  { selector: "edge:selected", style: { "underlay-color": colour("accent"), "underlay-opacity": 0.2, "underlay-padding": 6 } },
];

const graph = cytoscape({ container, style: style(), minZoom: 0.6, maxZoom: 1.3, boxSelectionEnabled: false });
const idOf = (edge) => `${edge.status === "fact"} ${tripleOf(edge)}`;

export function select(edge) {
  graph.elements().unselect();
  graph.getElementById(idOf(edge)).select();
}

export function redraw() {
  graph.elements().remove();
  picked.replaceChildren();
  arrange(graph, add(visibleRows().map((row) => row.edge)));
}

export async function expand(term) {
  try {
    const edges = await get("edges", { term, top: EXPANSION });
    const before = graph.edges().length;
    arrange(graph, add(edges));
    if (graph.edges().length === before) toast(`The graph has nothing more to show of “${term}”.`);
    else container.scrollIntoView({ block: "nearest", behavior: "smooth" });
  } catch (error) {
    toast(error.message);
  }
}

// Returns the concepts that are new.
function add(edges) {
  const before = graph.nodes();
  const isNew = (id) => graph.getElementById(id).empty();
  for (const edge of edges) {
    const [source, target] = [edge.head, edge.tail].map((name) => {
      const id = `concept ${name}`;
      if (isNew(id)) graph.add({ data: { id, name, width: 20 + 7.6 * name.length } });
      return id;
    });
    if (isNew(idOf(edge))) graph.add({ data: { id: idOf(edge), source, target, edge }, classes: statusOf(edge) });
  }
  document.querySelector("#blank").hidden = graph.nodes().nonempty();
  return graph.nodes().difference(before);
}

graph.on("tap", "node", (event) => expand(event.target.data("name")));
graph.on("tap", "edge", (event) => {
  const listed = visibleRows().find((row) => idOf(row.edge) === event.target.id());
  picked.replaceChildren(...(listed ? [] : [edgeRow(event.target.data("edge"))]));
  (listed ?? picked.firstChild).focus();
});
document.addEventListener("filled", redraw);
document.addEventListener("decided", () => graph.edges().forEach((drawn) => void drawn.classes(statusOf(drawn.data("edge")))));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => graph.style(style()));
new ResizeObserver(() => graph.resize().fit(undefined, 24)).observe(container);
