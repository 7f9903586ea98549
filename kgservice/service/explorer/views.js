// The views. Each wires up its section, and may return what to do whenever it is shown.

import { get, post } from "./api.js";
import { element, empty, fill } from "./dom.js";
import { edgeRow } from "./edges.js";
import { pathList, sentence } from "./results.js";

const METHODS = ["verified", "co-nnect", "corec", "comet", "static", "static-replaced"];
const EXAMPLES = [
  ["The car was too old.", "The engine broke down."],
  ["The roads were icy this morning.", "Two lorries collided on the bridge."],
  ["She opens an umbrella.", "Rain is falling."],
];
const PAGE = 5;

const card = (title, ...content) => element("section.card", {}, title && element("h2", {}, title), ...content);

export function connect(form, output) {
  const { text_a: first, text_b: second } = form.elements;
  const box = (value, checked) => element("label", {}, element("input", { type: "checkbox", name: "method", value, checked }), value);
  form.querySelector("fieldset").append(...METHODS.map((method, index) => box(method, index === 0)));

  form.onsubmit = () => {
    const methods = new FormData(form).getAll("method");
    const columns = methods.map((method) => {
      const place = element("div");
      fill(place, async () => pathList(await post("connect", { text_a: first.value, text_b: second.value, method })));
      return card(method, place);
    });
    const results = columns.length ? element("div.columns", {}, columns) : empty("Choose at least one method.");
    output.replaceChildren(card(null, sentence(first.value), sentence(second.value)), results);
  };
  for (const area of [first, second]) {
    area.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
  }
  const example = (texts) => {
    const onclick = () => {
      [first.value, second.value] = texts;
      form.requestSubmit();
    };
    return element("button", { onclick }, texts.join(" "));
  };
  output.append(card(null, empty("Type two texts to see what connects them, or try these:", element("br"), EXAMPLES.map(example))));
}

export function answer(form, output) {
  const { question, choices } = form.elements;
  const share = (number) => element("span.score", {}, number.toFixed(2));
  form.onsubmit = () =>
    fill(output, async () => {
      const lines = choices.value.split("\n").filter((line) => line.trim());
      const found = await post("answer", { question: question.value, choices: lines, top: 5 });
      const choice = ([label, text]) => {
        const value = found.probabilities[label];
        return element("p.choice", { ariaCurrent: label === found.answer }, text, element("meter", { value }), share(value));
      };
      const pair = (one) => element("p.choice", {}, `${one.question_concept} and ${one.answer_concept}`, share(one.attention));
      const alone = found.without_graph !== found.answer && empty(`The language model alone would choose “${found.choices[found.without_graph]}”.`);
      return [
        card(null, sentence(found.question), Object.entries(found.choices).map(choice), alone),
        element(
          "div.columns",
          {},
          card("Paths with the most attention", pathList({ reason: "No path of the graph had the attention.", ...found })),
          found.pairs.length > 0 && card("Pairs with the most attention", found.pairs.map(pair)),
        ),
      ];
    });
  output.append(empty("KagNet picks one of your choices, and shows the stored paths that it attended to."));
}

export function concept(form, output) {
  form.onsubmit = () =>
    fill(output, async () => {
      const edges = await get("edges", { term: form.elements.term.value, top: 15 });
      const groups = Object.entries({ Known: false, Predicted: true }).flatMap(([title, predicted]) => {
        const some = edges.filter((edge) => (edge.status === "predicted") === predicted);
        return some.length ? [card(title, some.map(edgeRow))] : [];
      });
      return groups.length ? element("div.columns", {}, groups) : empty("The term is known, but has no edge to show.");
    });
  output.append(empty("Look a term up to see its best facts and predictions."));
}

export function runs(form, output) {
  const { run: chosen, previous, next } = form.elements;
  let stored = [];
  let offset = 0;

  async function page() {
    const run = stored.find((one) => one.run === chosen.value);
    previous.disabled = offset === 0;
    next.disabled = !run || offset + PAGE >= run.pairs;
    if (!run) return empty("No run is stored. `kg enrich` makes one.");
    const from = offset;
    const results = await get(`runs/${encodeURIComponent(run.run)}`, { offset, limit: PAGE });
    return [
      empty(`Pairs ${from + 1} to ${from + results.length} of ${run.pairs}`),
      ...results.map((result) => card(result.id, sentence(result.text_a), sentence(result.text_b), pathList(result))),
      element("div.pager", {}, [previous, next].map(({ textContent, disabled, onclick }) => element("button", { textContent, disabled, onclick }))),
    ];
  }

  function turnTo(start) {
    offset = start;
    scrollTo(0, 0);
    fill(output, page);
  }

  chosen.onchange = () => turnTo(0);
  previous.onclick = () => turnTo(offset - PAGE);
  next.onclick = () => turnTo(offset + PAGE);
  return () =>
    fill(output, async () => {
      const before = chosen.value;
      stored = (await get("runs")).filter((run) => run.pairs);
      chosen.replaceChildren(...stored.map((run) => new Option(`${run.run}: ${run.method}, ${run.pairs} pairs`, run.run, false, run.run === before)));
      if (chosen.value !== before) offset = 0;
      return page();
    });
}
