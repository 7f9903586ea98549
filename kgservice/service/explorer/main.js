// Switching between the views, and the keys.

import { decide, undo, visibleRows } from "./edges.js";
import { redraw, select } from "./graph.js";
import * as views from "./views.js";

const sections = [...document.querySelectorAll(".view")];
const onShown = new Map(
  sections.map((section) => [section, views[section.id](section.querySelector("form"), section.querySelector(".output"))]),
);

function show() {
  const shown = sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== shown;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown.id}` ? "page" : null;
  scrollTo(0, 0);
  redraw();
  onShown.get(shown)?.();
}

const focusedRow = () => document.activeElement.closest(".edge");

function move(step) {
  const rows = visibleRows();
  rows[focusedRow() ? rows.indexOf(focusedRow()) + step : 0]?.focus();
}

// Only on the row that is lit, and once however long the key is held.
const onEdge = (action) => (event) => focusedRow() && !event.repeat && action(focusedRow().edge);

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  a: onEdge((edge) => decide(edge, "accepted")),
  r: onEdge((edge) => decide(edge, "rejected")),
  u: onEdge(undo),
};

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (!(isTyping || event.ctrlKey || event.metaKey || event.altKey)) KEYS[event.key]?.(event);
});
document.addEventListener("focusin", () => focusedRow() && select(focusedRow().edge));
document.querySelector("main").addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", show);
show();
