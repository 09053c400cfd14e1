// Plays a segment of a broadcast, on its story's page or docked in a list, with the transcript following.
const SLACK = 0.05; // seconds: browsers seek to the nearest frame or sample block
let opener = null; // the link that opened the dock

function attach(root) {
  const media = root.querySelector("audio, video");
  const transcript = root.querySelector(".transcript");
  const sentences = [...root.querySelectorAll("[data-offset]")];
  const [start, end] = [Number(root.dataset.start), Number(root.dataset.end)];
  const lastUpTo = (key, value) => sentences.findLast((each) => Number(each.dataset[key]) <= value);
  let current = null;
  let stop = 0;

  function playFrom(seconds) {
    media.currentTime = seconds;
    media.play().catch(() => {}); // a browser may want a click first; the position stays
  }

  function follow() {
    const now = media.currentTime;
    const sentence = now <= end ? lastUpTo("seconds", now + SLACK) : null;
    if (sentence !== current) {
      // A reader who has scrolled elsewhere is left there.
      const keepsUp = current ? isInView(current, transcript) : Boolean(root.closest(".dock"));
      current?.removeAttribute("aria-current");
      current = sentence;
      current?.setAttribute("aria-current", "true");
      if (keepsUp) current?.scrollIntoView({ block: "nearest" });
    }
    // Position events come four times a second, which would let the next story's first word in.
    clearTimeout(stop);
    const left = (end - now) / media.playbackRate;
    if (!media.paused && -0.5 < left && left < 0.5) stop = setTimeout(() => media.pause(), left * 1000);
  }

  for (const type of ["timeupdate", "seeking", "pause"]) media.addEventListener(type, follow);
  media.addEventListener("play", () => {
    if (Math.abs(media.currentTime - end) < 0.5) media.currentTime = start;
  });
  const showFailure = () => (root.querySelector("[role=alert]").hidden = !media.error);
  media.addEventListener("error", showFailure);
  showFailure();
  transcript.addEventListener("click", (event) => {
    const timed = event.target.closest("[data-seconds]");
    const isSelecting = timed?.matches("span") && !getSelection().isCollapsed;
    if (timed && !isSelecting && !event.target.closest("a")) playFrom(Number(timed.dataset.seconds));
  });

  // Plays from the place that a story's address names: `at` counts characters in the text.
  return ({ searchParams }) => {
    const offset = searchParams.get("in") === "title" ? 0 : parseInt(searchParams.get("at"));
    playFrom(Number(lastUpTo("offset", offset)?.dataset.seconds ?? start));
  };
}

function isInView(element, container) {
  const [box, frame] = [element.getBoundingClientRect(), container.getBoundingClientRect()];
  return box.bottom > Math.max(0, frame.top) && box.top < Math.min(innerHeight, frame.bottom);
}

function closeDock() {
  document.querySelector(".dock")?.remove();
}

async function openDock(address) {
  const response = await fetch(`${address.pathname}/player${address.search}`).catch(() => null);
  if (!response?.ok || response.redirected) return location.assign(address);
  const markup = await response.text();
  closeDock();
  document.body.insertAdjacentHTML("beforeend", markup);
  const dock = document.querySelector(".dock");
  dock.focus({ preventScroll: true });
  attach(dock.querySelector("[data-player]"))(address);
}

function playsHere(link) {
  const playable = [...document.querySelectorAll("a[data-play]")];
  const isQuote = new URL(link.href).searchParams.has("at");
  return link.matches("[data-play]") || (isQuote && playable.some((each) => each.pathname === link.pathname));
}

document.addEventListener("click", (event) => {
  if (event.target.closest(".dock [data-close]")) {
    closeDock();
    opener?.focus();
  }
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || !playsHere(link)) return;
  event.preventDefault();
  opener = link;
  openDock(new URL(link.href));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".dock [data-close]")?.click();
});

for (const root of document.querySelectorAll("[data-player]")) {
  const play = attach(root);
  const address = new URL(location);
  if (address.searchParams.has("at")) play(address);
}
