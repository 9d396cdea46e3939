// Draws the Plotly figures that the server put into the page, each with its downloads.
// It imports nothing, because the stand-alone report carries it inline.

const LEAST_WIDTH = 800;
const LINE_HEIGHT = 22;

// Plotly reads its texts as HTML.
const asText = (text) =>
  Object.assign(document.createElement("p"), { textContent: text }).innerHTML;

/** A file has no page around it, so it says itself what it shows. */
function download(holder, format) {
  const { data, layout } = JSON.parse(holder.dataset.figure);
  const plot = holder.firstElementChild;
  const title = layout.meta?.title ?? plot.ariaLabel;
  const lines = [`<b>${asText(title)}</b>`, ...(layout.meta?.about ?? []).map(asText)];
  if (holder.dataset.caveat) lines.push(asText(holder.dataset.caveat));
  const above = LINE_HEIGHT * (lines.length + 1);
  const width = Math.max(plot.clientWidth, LEAST_WIDTH);
  const height = above + plot.clientHeight * (holder.dataset.aspect ? width / plot.clientWidth : 1);
  layout.margin = { ...layout.margin, t: (layout.margin?.t ?? 0) + above };
  layout.title = {
    text: lines.join("<br>"),
    font: { size: 14 },
    x: 12 / width,
    y: 1 - LINE_HEIGHT / height,
    xanchor: "left",
  };
  const filename = [title, layout.meta?.about?.[0] ?? ""]
    .join(" ")
    .match(/[\p{L}\p{N}]+/gu)
    .join("-");
  const scale = format === "png" ? 3 : 1;
  return Plotly.downloadImage({ data, layout }, { format, filename, width, height, scale });
}

function draw(holder) {
  const { data, layout } = JSON.parse(holder.dataset.figure);
  const plot = holder.firstElementChild;
  if (holder.dataset.aspect) plot.style.aspectRatio = holder.dataset.aspect;
  else plot.style.height = `${layout.height}px`;

  const downloads = Object.assign(document.createElement("p"), { className: "downloads" });
  for (const format of ["svg", "png"]) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      textContent: format.toUpperCase(),
      ariaLabel: `Download ${plot.ariaLabel} as ${format.toUpperCase()}`,
      onclick: () => download(holder, format),
    });
    downloads.append(button);
  }
  holder.append(downloads);

  Plotly.newPlot(plot, data, layout, { responsive: true, displayModeBar: false }).then(() =>
    plot.on("plotly_click", ({ points }) =>
      holder.dispatchEvent(new CustomEvent("pick", { detail: points[0], bubbles: true })),
    ),
  );
}

// A page may hold hundreds of maps. Those in a folded `data-lazy` part wait until it is opened.
for (const holder of document.querySelectorAll("[data-figure]")) {
  const folded = holder.closest("details[data-lazy]:not([open])");
  if (folded) folded.addEventListener("toggle", () => draw(holder), { once: true });
  else draw(holder);
}
