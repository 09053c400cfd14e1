// Sends an operation's form as a real request and shows the answer.
const MOST_SHOWN = 20_000; // characters; an export can be gigabytes

function addressOf(form) {
  let path = form.dataset.path;
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value) query.append(name, value);
  }
  return query.size ? `${path}?${query}` : path;
}

async function openingOf(response) {
  if (response.headers.get("content-type")?.startsWith("application/json")) {
    return JSON.stringify(await response.json(), null, 2);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const { value } = await reader.read();
  reader.cancel();
  return value ?? "";
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const { method, csrf } = form.dataset;
  if (!method) return;
  event.preventDefault();
  const address = addressOf(form);
  const headers = csrf ? { "X-CSRF-Token": csrf, "Content-Type": "application/json" } : {};
  const output = form.querySelector("pre");
  output.hidden = false;
  try {
    const response = await fetch(address, { method, headers, body: form.querySelector("textarea")?.value });
    const text = await openingOf(response);
    const shown = text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text;
    output.textContent = `${method} ${address}\n${response.status}\n\n${shown}`;
  } catch (error) {
    output.textContent = `The server did not answer: ${error.message}`;
  }
});
