// Offers names and sources for the word at the caret, in every input with data-complete.
const FILTER = /(?<=^|[\s(-])(source|person|org|place|name):(?:"([^"]*)|([^\s"()]*))$/i;
const WORDS = /(?<=^|[\s(])(?!AND |OR |NOT |NEAR )(?:\p{Lu}[\p{L}.'’-]* ){0,2}\p{L}[\p{L}\p{N}.'’&-]+$/u;
const PAUSE = 120; // milliseconds without typing
const KINDS = { source: "Source", person: "Person", org: "Organisation", place: "Place" };

function typedAt(input) {
  const before = input.value.slice(0, input.selectionStart);
  const filter = FILTER.exec(before);
  if (filter) return { start: filter.index, field: filter[1].toLowerCase(), text: filter[2] ?? filter[3] };
  const insidePhrase = before.split('"').length % 2 === 0;
  const words = insidePhrase ? null : WORDS.exec(before);
  return words && { start: words.index, text: words[0] };
}

function optionFor(completion, id) {
  const option = Object.assign(document.createElement("li"), { id, role: "option" });
  const note = document.createElement("small");
  note.textContent = `${KINDS[completion.field]} · ${completion.stories.toLocaleString("en")}`;
  option.dataset.filter = completion.filter;
  option.append(completion.value, note);
  return option;
}

function attach(input, number) {
  const list = document.createElement("ul");
  Object.assign(list, { id: `completions-${number}`, className: "completions", role: "listbox" });
  Object.assign(list, { ariaLabel: "Names and sources", hidden: true });
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.autocomplete = "off";
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  let typed, timer, request, chosen;

  function show(options) {
    clearTimeout(timer);
    request?.abort();
    list.replaceChildren(...options);
    list.hidden = !options.length;
    input.ariaExpanded = String(!list.hidden);
    choose(null);
  }

  function choose(option) {
    if (chosen) chosen.ariaSelected = "false";
    chosen = option;
    if (!option) return input.removeAttribute("aria-activedescendant");
    option.ariaSelected = "true";
    input.setAttribute("aria-activedescendant", option.id);
  }

  function accept(option) {
    const rest = input.value.slice(input.selectionStart).match(/^[^\s()"]*(?:"(?!\S))? ?/)[0];
    input.setRangeText(`${option.dataset.filter} `, typed.start, input.selectionStart + rest.length, "end");
    show([]);
  }

  async function ask() {
    typed = typedAt(input);
    if (!typed) return show([]);
    const { start, ...parameters } = typed;
    request = new AbortController();
    try {
      const address = `${input.dataset.complete}?${new URLSearchParams(parameters)}`;
      const response = await fetch(address, { signal: request.signal });
      const found = response.ok ? await response.json() : [];
      show(found.map((each, at) => optionFor(each, `${list.id}-${at}`)));
    } catch {
      // Overtaken by more typing, or offline: the box works without suggestions.
    }
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    request?.abort();
    choose(null);
    timer = setTimeout(ask, PAUSE);
  });
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") choose(chosen ? chosen.nextElementSibling : list.firstElementChild);
    else if (event.key === "ArrowUp") choose(chosen ? chosen.previousElementSibling : list.lastElementChild);
    else if (event.key === "Escape") show([]);
    else if (chosen && (event.key === "Enter" || event.key === "Tab")) accept(chosen);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // keeps the focus in the box
    const option = event.target.closest("li");
    if (option) accept(option);
  });
}

document.querySelectorAll("input[data-complete]").forEach(attach);
