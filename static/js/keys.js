// Keys for any page with a list. A button or link takes part by having `data-key`.
const ROWS = "main :is(.cards > .card, section > .hits > .hit, .stories > .story, .burst-row)";
const help = document.getElementById("keys");
const enabled = help.querySelector("[name=enabled]");

const rows = () => [...document.querySelectorAll(ROWS)];
const chosen = () => document.querySelector(`${ROWS}.selected`);
const linkOf = (row) => row?.querySelector(":is(h2, h3) a");

function highlight(row) {
  chosen()?.classList.remove("selected");
  row?.classList.add("selected");
}

function choose(row) {
  highlight(row);
  linkOf(row)?.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const all = rows();
  const inView = all.find((row) => row.getBoundingClientRect().top >= 0) ?? all.at(-1);
  const row = chosen() ? all[all.indexOf(chosen()) + step] : inView;
  if (row) choose(row);
  else if (step > 0) document.querySelector(".pagination [rel=next]")?.focus();
}

function open() {
  const onward = document.activeElement.matches(".pagination a") && document.activeElement;
  (onward || linkOf(chosen()))?.click();
}

function search() {
  const box = document.getElementById("query") ?? document.getElementById("site-search");
  box?.focus();
  if (box?.id === "query" && document.querySelector(".at-desk")) {
    box.value = `${box.value.trim()} `; // typing adds to the desk's filter instead of replacing it
  } else box?.select();
}

// The chosen row's button, or else the page's own.
function press(key) {
  const buttons = [...document.querySelectorAll("[data-key]")].filter((b) => b.dataset.key === key);
  const own = buttons.find((button) => chosen()?.contains(button));
  const button = own ?? buttons.find((each) => !each.closest(ROWS));
  const dismisses = own && key !== "w" && own.ariaPressed === "false";
  button?.click();
  if (dismisses) move(1);
  return Boolean(button);
}

const KEYS = { j: () => move(1), k: () => move(-1), o: open, "/": search, "?": () => help.showModal() };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (!enabled.checked || event.target.closest("input, textarea, select, dialog")) return;
  if (event.key in KEYS) KEYS[event.key]();
  else if (!press(event.key)) return;
  event.preventDefault();
});

// Tabbing or clicking into another row takes the choice along.
document.addEventListener("focusin", (event) => {
  const row = event.target.closest(ROWS);
  if (row && chosen()) highlight(row);
});

// Coming back finds the same row or, if reading it took it off the list, the one after it.
addEventListener("pagehide", () => {
  if (chosen()) sessionStorage.chosen = JSON.stringify([location.href, rows().indexOf(chosen())]);
});
addEventListener("pageshow", (event) => {
  if (event.persisted && document.querySelector(".triage")) location.reload();
});
if (["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type)) {
  const [address, place] = JSON.parse(sessionStorage.chosen ?? "[]");
  if (address === location.href && rows()[place]) choose(rows()[place]);
}

// Single keys get in the way of speech input, so they can be turned off.
enabled.checked = localStorage.keys !== "off";
enabled.addEventListener("change", () => (localStorage.keys = enabled.checked ? "on" : "off"));
document.querySelector("[data-show-keys]").addEventListener("click", () => help.showModal());
