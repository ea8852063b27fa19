"use strict";

const identifying = { page: $("[data-page=identify]"), models: [], files: [], batch: null };
const VERDICTS_AT_A_TIME = 25;

async function listModels(chosen) {
  identifying.models = await ask("api/models");
  $("#model").replaceChildren(...identifying.models.map(({ name }) => new Option(name, name, false, name === chosen)));
  describeModel();
}

function describeModel() {
  const model = identifying.models[$("#model").selectedIndex];
  $("#model").disabled = !model;
  $("#results").hidden = true;
  if (!model) return ($("#about-model").textContent = "No model is open. Open a model file, or train one.");
  const more = model.classes.length - 8;
  const classes = model.classes.slice(0, 8).join(", ") + (more > 0 ? ` and ${more} more` : "");
  const accuracy = model.accuracy === null ? "It was not validated" : `Held-out accuracy ${percent(model.accuracy)}`;
  $("#about-model").textContent = `Knows ${classes}. Needs ${model.range}. ${accuracy}.`;
}

function identify(files = identifying.files) {
  const isModel = ([name]) => /^[^/]*\.bwm$/i.test(name);
  const [models, spectra] = [files.filter(isModel), files.filter((file) => !isModel(file))];
  if (spectra.length) identifying.files = spectra;
  $("#results").hidden = true;
  return attempt(identifying.page, "Working…", async (latest) => {
    for (const model of models) await listModels((await ask("api/models", asForm([model]))).name);
    if (!identifying.files.length) return;
    if (!$("#model").value) throw new Error("Open a model file first, or train a model.");
    const query = new URLSearchParams([["model", $("#model").value], ...filledIn($("form", identifying.page))]);
    const batch = await ask(`api/batches?${query}`, asForm(identifying.files));
    if (latest()) showBatch(batch);
  });
}

function showBatch(batch) {
  identifying.batch = batch;
  const tally = [...$("#filter").options]
    .map(({ value }) => [batch.rows.filter((row) => row.verdict === value).length, value])
    .filter(([count]) => count);
  $("#tally").textContent = tally.map((pair) => pair.join(" ")).join(", ");
  for (const link of document.querySelectorAll("[data-format]")) {
    link.href = `api/batches/${batch.key}/verdicts.${link.dataset.format}`;
  }
  showNotes($("#results"), batch.notes);
  $("#filter").value = "";
  $("#results").hidden = false;
  startVerdicts();
  showField(identifying.page, batch.options);
}

function startVerdicts() {
  nearTheScreen.disconnect();
  $("#verdicts").replaceChildren();
  moreVerdicts();
}

function moreVerdicts() {
  const [wanted, shown] = [$("#filter").value, $("#verdicts").children.length];
  const rows = [...identifying.batch.rows.entries()].filter(([, row]) => !wanted || row.verdict === wanted);
  $("#verdicts").append(...rows.slice(shown, shown + VERDICTS_AT_A_TIME).map(verdictCard));
  $("#more").hidden = shown + VERDICTS_AT_A_TIME >= rows.length;
}

// An unknown spectrum has a nearest class too, which must not read as the answer.
function answerOf({ verdict, label, runner_up, probability, mixed_with, mixed_share }) {
  if (verdict === "mixture") return `${label} with about ${Math.round(100 * mixed_share)}% ${mixed_with}`;
  if (verdict === "ambiguous") return `${label} or ${runner_up}`;
  if (verdict !== "identified") return "";
  if (probability === null) return label;
  return `${label} (${probability > 0.999 ? "over 99.9%" : percent(probability)})`;
}

function verdictCard([number, row]) {
  const card = $("#verdict").content.firstElementChild.cloneNode(true);
  card.dataset.verdict = row.verdict;
  card.classList.toggle("no-spectrum", row.label === null);
  $("h3", card).textContent = row.name;
  $(".verdict", card).textContent = row.verdict;
  $(".label", card).textContent = answerOf(row);
  $(".reason", card).textContent = row.reason;
  if (row.sample_label) {
    $(".sample", card).textContent = `Sample ${row.sample}, from all its replicates: ${row.sample_verdict}; ${row.sample_reason}`;
  }
  card.draw = async () => {
    const plot = await ask(`api/batches/${identifying.batch.key}/figures/${number}`);
    await drawPlot($(".plot", card), plot, $("button", card), "spectrum");
  };
  if (row.label !== null) nearTheScreen.observe(card);
  return card;
}

const nearTheScreen = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearTheScreen.unobserve(target);
      target.draw().catch((error) => ($(".plot", target).textContent = error.message));
    }
  },
  { rootMargin: "400px" },
);

// Only once Plotly has loaded can a verdict be drawn.
addEventListener("DOMContentLoaded", () => {
  onFiles(identifying.page, identify);
  $("#model-file").onchange = ({ target }) => {
    if (target.files.length) identify([[target.files[0].name.replace(/(\.bwm)?$/i, ".bwm"), target.files[0]]]);
    target.value = "";
  };
  $("#model").onchange = () => (describeModel(), identify());
  $("form", identifying.page).onchange = () => identify();
  $("#filter").onchange = startVerdicts;
  $("#more").onclick = moreVerdicts;
  attempt(identifying.page, "", () => listModels());
});
