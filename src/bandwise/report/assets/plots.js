"use strict";

// Plotly's own tool bar would cover the legend, and offers to upload the figure.
const PLOT_SETTINGS = { displayModeBar: false, doubleClick: false, showTips: false };
const HOVER_REACH = 12; // pixels

let printing = false;
for (const name of ["beforeprint", "afterprint"]) {
  addEventListener(name, () => {
    printing = name === "beforeprint";
    for (const element of document.querySelectorAll(".js-plotly-plot")) element.fit?.();
  });
}
// In the next frame, since fitting changes the height of what is observed.
const resized = new ResizeObserver((entries) =>
  requestAnimationFrame(() => {
    for (const { target } of entries) target.fit();
  }),
);

// Draws at the width of `element`, and again whenever that changes.
async function drawPlot(element, plot, saveButton, fileName) {
  // The full layout is for paper, and for an element that is hidden.
  const room = () => Math.min(plot.layout.width, (!printing && element.clientWidth) || Infinity);
  const zoomOut = () => draw(plot.layout);
  const button = zoomOutButton(zoomOut);

  // Always anew: Plotly.react can leave a legend where it was.
  function draw(layout) {
    const drawn = Plotly.newPlot(element, plot.data, sized(layout, plot, room()), PLOT_SETTINGS);
    const settle = () => {
      if (isZoomed(element.layout, plot.layout)) element.append(button);
      else button.remove();
      shrinkWithPage(element);
    };
    settle();
    element.on("plotly_relayout", settle);
    element.on("plotly_doubleclick", () => setTimeout(zoomOut));
    element.on("plotly_beforehover", (event) => !hoverOnLine(element, event));
    return drawn;
  }

  Object.assign(element.style, { position: "relative", contain: "inline-size", minHeight: 0 });
  element.querySelector(".zoom-out")?.remove();
  element.fit = () => {
    if (element.isConnected && element.layout && element.layout.width !== room()) draw(element.layout);
  };
  saveButton.onclick = () => {
    const layout = sized(element.layout, plot, plot.layout.width);
    const { width, height } = layout;
    const file = { format: "svg", filename: fileName, width, height };
    return Plotly.downloadImage({ data: element.data, layout }, file);
  };
  await draw(plot.layout);
  resized.observe(element);
}

// `layout` with the sizes of the widest of the plot's layouts that fits. Its zoom is kept.
function sized(layout, plot, width) {
  const choices = [plot.layout, ...plot.narrower];
  const sizes = choices.find((choice) => choice.width <= width) ?? choices.at(-1);
  const result = structuredClone(layout);
  for (const [name, value] of Object.entries(choices.at(-1))) {
    if (value.constructor !== Object) result[name] = structuredClone(sizes[name]);
    else for (const key in value) result[name][key] = structuredClone(sizes[name][key]);
  }
  return { ...result, width };
}

// The width of paper is not known to a script, so there the drawing is scaled.
function shrinkWithPage(element) {
  const { width, height } = element.layout;
  const frame = { maxWidth: "100%", height: "auto", aspectRatio: width / height, margin: "auto" };
  Object.assign(element.querySelector(".svg-container").style, frame);
  for (const drawing of element.querySelectorAll(".main-svg")) {
    drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
    Object.assign(drawing.style, { width: "100%", height: "100%" });
  }
}

function zoomOutButton(onclick) {
  const button = Object.assign(document.createElement("button"), { onclick });
  button.className = "zoom-out";
  button.textContent = "Zoom out";
  return button;
}

function isZoomed(layout, original) {
  const axes = Object.keys(original).filter((name) => /^[xy]axis/.test(name));
  return axes.some((name) => {
    const [now, first] = [layout[name], original[name]];
    return !now.autorange && String(now.range) !== String(first.range);
  });
}

// Plotly finds only a curve's points, and not the line between them.
function hoverOnLine(element, event) {
  const subplot = event.target.dataset?.subplot;
  const panel = element._fullLayout._plots[subplot];
  if (!panel) return false;
  const { left, top } = event.target.getBoundingClientRect();
  const [mouseX, mouseY] = [event.clientX - left, event.clientY - top];
  let nearest = { distance: HOVER_REACH };
  for (const points of element.calcdata) {
    const { trace } = points[0];
    if (trace.xaxis + trace.yaxis !== subplot || trace.visible !== true) continue;
    if (trace.type !== "scatter" || trace.hoverinfo === "skip") continue;
    const joined = trace.mode.includes("lines");
    const places = points.map(({ x, y }) => [panel.xaxis.c2p(x) - mouseX, panel.yaxis.c2p(y) - mouseY]);
    places.forEach((place, pointNumber) => {
      const sides = joined ? [places[pointNumber - 1], places[pointNumber + 1]] : [];
      // A mark wins against the line that it lies on.
      const distance = Math.min(
        Math.hypot(...place) - (joined ? 0 : 3),
        ...sides.map((side) => distanceToHalfLine(place, side)),
      );
      if (distance < nearest.distance) nearest = { distance, curveNumber: trace.index, pointNumber };
    });
  }
  if (nearest.distance === HOVER_REACH) return false;
  Plotly.Fx.hover(element, [nearest], subplot);
  return true;
}

// From the origin to the line that runs from a point half the way to its neighbour.
function distanceToHalfLine([x, y], [nextX, nextY] = [x, y]) {
  const [dx, dy] = [nextX - x || 0, nextY - y || 0];
  const along = Math.max(0, Math.min(0.5, -(x * dx + y * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(x + along * dx, y + along * dy);
}

// One figure at a time, so that the answer can be read while the rest are drawn.
async function drawReport() {
  const waiting = [...document.querySelectorAll("figure")];
  const drawNext = () => {
    const figure = waiting.shift();
    const part = (selector) => figure.querySelector(selector);
    return drawPlot(part(".plot"), JSON.parse(part("script").textContent), part(".link"), figure.id);
  };
  addEventListener("beforeprint", () => {
    while (waiting.length) drawNext();
  });
  while (waiting.length) {
    await drawNext();
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.classList.add("drawn");
}
