// Selecting words of a story offers to clip them. The server finds their exact place.

const link = document.querySelector("[data-clip]");
const prose = document.querySelector("article .prose");
const offer = Object.assign(document.createElement("a"), {
  className: "button primary clip-offer",
  textContent: "Clip these words",
});
// Enough for the server to say that a quote is too long, and little enough for an address.
const MOST_SENT = 2500;

function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(prose)) return "";
  const range = selection.getRangeAt(0).cloneRange();
  if (!prose.contains(range.startContainer)) range.setStart(prose, 0);
  if (!prose.contains(range.endContainer)) range.setEnd(prose, prose.childNodes.length);
  const words = range.cloneContents();
  for (const clock of words.querySelectorAll(".clock")) clock.remove();
  for (const paragraph of words.querySelectorAll("p")) paragraph.append(" ");
  return words.textContent.replace(/\s+/g, " ").trim().slice(0, MOST_SENT);
}

document.addEventListener("selectionchange", () => {
  const words = selectedWords();
  const address = new URL(link.href);
  address.searchParams.set("words", words);
  link.href = offer.href = address;
  if (!words) offer.remove();
  else if (!offer.isConnected) prose.after(offer);
});

// Pressing it must not end the selection, which would take it away before the click.
offer.addEventListener("mousedown", (event) => event.preventDefault());
