// An edge as a row of the page, and decisions on it.

import { post } from "./api.js";
import { element, toast } from "./dom.js";

const verdicts = new Map(); // Those of this visit, by triple.

export const tripleOf = (edge) => JSON.stringify([edge.head, edge.relation, edge.tail]);
export const statusOf = (edge) => verdicts.get(tripleOf(edge)) ?? edge.status;
export const visibleRows = () => [...document.querySelectorAll(".view:not([hidden]) .edge")];

export function edgeRow(edge) {
  const button = (sign, verdict, label) =>
    element("button", { type: "button", title: label, ariaLabel: label, tabIndex: -1, onclick: () => toggle(edge, verdict) }, sign);
  const triple = element("span", {}, edge.head, " ", element("b", {}, edge.relation), " ", edge.tail);
  const row = element(
    "div",
    { edge, tabIndex: 0 },
    element("span.triple", {}, triple, element("small")),
    button("✓", "accepted", "Accept"),
    button("✗", "rejected", "Reject"),
  );
  showStatus(row);
  return row;
}

function showStatus(row) {
  const status = statusOf(row.edge);
  const words = { predicted: `predicted by ${row.edge.origin}`, fact: `fact: ${row.edge.origin}` };
  row.className = `edge ${status}`;
  row.querySelector("small").textContent = words[status] ?? status;
}

const toggle = (edge, verdict) => (statusOf(edge) === verdict ? undo(edge) : decide(edge, verdict));

export async function decide(edge, verdict, taken = false) {
  const { head, relation, tail } = edge;
  try {
    await post("decisions", { head, relation, tail, verdict, undo: taken });
  } catch (error) {
    return toast(error.message);
  }
  if (!taken) verdicts.set(tripleOf(edge), verdict);
  else if (edge.status === "accepted") verdicts.set(tripleOf(edge), edge.weight ? "fact" : "predicted");
  else verdicts.delete(tripleOf(edge));
  document.querySelectorAll(".edge").forEach(showStatus);
  document.dispatchEvent(new Event("decided"));
  toast(`${head} ${relation} ${tail} is ${taken ? "no longer " : ""}${verdict}.`);
}

export function undo(edge) {
  const status = statusOf(edge);
  return ["accepted", "rejected"].includes(status) ? decide(edge, status, true) : toast("There is nothing to undo.");
}
