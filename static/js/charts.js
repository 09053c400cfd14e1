// Adds hovering and dragging to the charts that the server has drawn. plotly fills the plot area
// exactly and counts x in days from its left edge, so it stays in line with the lanes below.
const DAY = 86_400_000;
const CHARTS = ".plot[data-figure]:not(.live)";
let plotly;

function loadPlotly() {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = document.querySelector("script[data-plotly]").dataset.plotly;
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
}

// plotly reads tags and %{...} in labels, which here are users' text.
const asText = (text) => text.replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function traces(figure) {
  const x = figure.labels.map((_, index) => (index + 0.5) * figure.step);
  return figure.traces.map(([label, shape, y]) => ({
    x,
    y,
    customdata: figure.labels,
    hovertemplate: `%{customdata}<br>${asText(label)}: <b>%{y:,}${figure.unit}</b><extra></extra>`,
    ...(shape === "bars"
      ? { type: "bar", width: figure.barWidth * figure.step }
      : { type: "scatter", mode: "markers", marker: { size: 4 } }),
  }));
}

function layout(figure) {
  const hidden = "rgba(0,0,0,0)";
  return {
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { range: [0, figure.length], visible: false, fixedrange: false },
    yaxis: { range: [0, figure.top], visible: false, fixedrange: true },
    paper_bgcolor: hidden,
    plot_bgcolor: hidden,
    showlegend: false,
    dragmode: "select",
    selectdirection: "h",
    hovermode: "x",
    hoverlabel: { font: { family: getComputedStyle(document.body).fontFamily, size: 12 } },
  };
}

function choose(plot, figure, offsets) {
  const address = new URL(plot.dataset.select, location.href);
  const [from, to] = offsets
    .map((offset) => Math.min(Math.max(Math.floor(offset), 0), figure.length - 1))
    .sort((a, b) => a - b)
    .map((offset) => new Date(Date.parse(figure.first) + offset * DAY).toISOString().slice(0, 10));
  address.searchParams.set("from", from);
  address.searchParams.set("to", to);
  location.assign(address);
}

async function enliven(plot) {
  plot.classList.add("live");
  const figure = JSON.parse(plot.dataset.figure);
  const Plotly = await (plotly ??= loadPlotly());
  const layer = plot.appendChild(document.createElement("div"));
  layer.className = "layer";
  const options = { displayModeBar: false, responsive: true, doubleClick: false, showTips: false };
  await Plotly.newPlot(layer, traces(figure), layout(figure), options);
  layer.on("plotly_selected", (selection) => {
    if (selection?.range) choose(plot, figure, selection.range.x);
  });
  layer.on("plotly_click", ({ points: [{ x }] }) => {
    choose(plot, figure, [x - figure.step / 2, x + figure.step / 2 - 1]);
  });
  // Back may bring this very page out of the browser's memory, with the dragged box still on it.
  addEventListener("pageshow", () => Plotly.react(layer, traces(figure), layout(figure), options));
  plot.classList.add("ready");
}

const enlivenAll = () => document.querySelectorAll(CHARTS).forEach(enliven);
addEventListener("load", () => requestAnimationFrame(() => setTimeout(enlivenAll)));
document.addEventListener("htmx:after:swap", enlivenAll);
