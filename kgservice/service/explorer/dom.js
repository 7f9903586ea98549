// Building the page. Users' text only ever becomes text nodes.

export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export const empty = (...children) => element("p.state", {}, ...children);

// Shows that `work` is under way, and then what it gives, or why it failed. A later call overtakes an earlier one.
export async function fill(place, work) {
  const waiting = element("p.state.loading", {}, "Working…");
  place.replaceChildren(waiting);
  const content = await work().catch((error) => element("p.state.error", { role: "alert" }, error.message));
  if (waiting.isConnected) {
    place.replaceChildren(...[content].flat());
    document.dispatchEvent(new Event("filled"));
  }
}

let hiding;

export function toast(message) {
  const place = document.querySelector("#toast");
  place.textContent = message;
  clearTimeout(hiding);
  hiding = setTimeout(() => place.replaceChildren(), 5000);
}
