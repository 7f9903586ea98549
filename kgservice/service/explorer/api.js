// Calls to the service. A failure is an Error with the service's own words.

const dialog = document.querySelector("dialog");

export const get = (path, parameters = {}) => call(`${path}?${new URLSearchParams(parameters)}`, {});

export const post = (path, body) =>
  call(path, { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" } });

async function call(url, request) {
  const token = sessionStorage.getItem("token");
  const headers = { ...request.headers, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...request, headers }).catch(() => {
    throw new Error("The service does not answer. Is `kg serve` still running?");
  });
  if (response.status === 401 && (await askForToken())) return call(url, request);
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `The service answered ${response.status}: ${response.statusText}.`);
}

async function askForToken() {
  const input = dialog.querySelector("input");
  if (!dialog.open) {
    input.value = "";
    dialog.showModal();
  }
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const token = input.value.replace(/[^ -~]/g, "").trim(); // Nothing else fits in a header.
  sessionStorage.setItem("token", token);
  return Boolean(token);
}
