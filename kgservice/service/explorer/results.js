// Texts with their concepts marked, and paths as sentences.

import { post } from "./api.js";
import { element, empty } from "./dom.js";
import { edgeRow } from "./edges.js";
import { expand } from "./graph.js";

export function pathList(result) {
  if (!result.paths.length) return empty(result.reason?.replace(/ --min-score.*regardless\./, "") ?? "No link.");
  return result.paths.map((path) =>
    element(
      "div.path",
      {},
      element("p", {}, path.text, element("span.score", { title: "Score" }, path.score.toFixed(2))),
      path.edges.map(edgeRow),
    ),
  );
}

// The text shows at once, and its marks follow. Why a text has none, the result says.
export function sentence(text) {
  const place = element("p.sentence", {}, text);
  post("concepts", { text }).then((concepts) => place.replaceChildren(...marked(text, concepts)), () => {});
  return place;
}

function* marked(text, concepts) {
  const characters = [...text]; // Spans count code points.
  const between = (start, end) => characters.slice(start, end).join("");
  const longestFirst = concepts.toSorted((one, other) => one.span[0] - other.span[0] || other.span[1] - one.span[1]);
  let reached = 0;
  for (const { name, negated, span: [start, end] } of longestFirst) {
    if (start < reached) continue;
    yield between(reached, start);
    const title = `${negated ? "not " : ""}${name}`;
    yield element(negated ? "mark.negated" : "mark", { title, onclick: () => expand(name) }, between(start, end));
    reached = end;
  }
  yield between(reached);
}
