"use strict";

// Plotly's own tool bar would cover the legend, and offers to upload the figure.
const PLOT_SETTINGS = { displayModeBar: false, doubleClick: "reset", showTips: false };

async function drawPlot(element, plot, saveButton, fileName) {
  await Plotly.newPlot(element, plot.data, plot.layout, PLOT_SETTINGS);
  const { width, height } = plot.layout;
  saveButton.onclick = () =>
    Plotly.downloadImage(element, { format: "svg", filename: fileName, width, height });
}

// One figure at a time, so that the answer can be read while the rest are drawn.
async function drawReport() {
  const waiting = [...document.querySelectorAll("figure")];
  const drawNext = () => {
    const figure = waiting.shift();
    const part = (selector) => figure.querySelector(selector);
    return drawPlot(part(".plot"), JSON.parse(part("script").textContent), part("button"), figure.id);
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
