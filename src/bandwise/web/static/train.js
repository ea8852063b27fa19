"use strict";

const training = { page: $("[data-page=train]"), files: [], key: null };

function showOnly(wanted) {
  for (const part of ["#understood", "#progress", "#trained"]) $(part).hidden = part !== wanted;
}

function choices() {
  const entries = filledIn($("#choices"));
  const group = entries.filter(([name]) => name === "group").map(([, value]) => value);
  return JSON.stringify({ ...Object.fromEntries(entries), group });
}

function upload() {
  showOnly(null);
  $("#choices").hidden = true;
  $("[name=label]").replaceChildren();
  $("#group-columns").replaceChildren();
  return attempt(training.page, "Reading…", async (latest) => {
    const form = asForm(training.files);
    for (const sheet of $("#label-sheet").files) form.append("labels", sheet);
    const { key } = await ask("api/uploads", form);
    if (!latest()) return;
    training.key = key;
    await preview(latest);
  });
}

async function preview(latest) {
  showOnly(null);
  const found = await ask(`api/uploads/${training.key}/preview`, choices()).finally(() => ($("#choices").hidden = false));
  if (!latest()) return;
  $("#source").textContent = found.source;
  offerColumns(found);
  if (found.problem) throw failure({ error: found.problem, options: found.options });
  $("#summary").textContent = found.summary;
  showNotes($("#understood"), found.notes);
  const cell = (value, column) => element("td", { className: column ? "number" : "" }, value);
  $("#classes").replaceChildren(...found.classes.map((row) => element("tr", {}, ...row.map(cell))));
  showOnly("#understood");
}

function offerColumns({ columns, label }) {
  const chosen = JSON.parse(choices());
  const all = [...new Set(columns)];
  if (chosen.label && !all.includes(chosen.label)) all.push(chosen.label);
  const automatic = label && !chosen.label ? `${label} (found)` : "find it";
  $("[name=label]").replaceChildren(
    new Option(automatic, ""),
    ...all.map((column) => new Option(column, column, false, column === chosen.label)),
  );
  const box = (value) => element("input", { type: "checkbox", name: "group", value, checked: chosen.group.includes(value) });
  $("#group-columns").replaceChildren(...all.map((column) => element("label", { className: "tick" }, box(column), column)));
}

// 'Nothing', a pattern and columns are three ways to name the replicates, and only columns combine.
function clearOtherGroupings(chosen) {
  const isColumn = (input) => $("#group-columns").contains(input);
  for (const other of $("#choices").querySelectorAll("[name=group]")) {
    if (other === chosen || (isColumn(other) && isColumn(chosen))) continue;
    if (other.type === "checkbox") other.checked = false;
    else other.value = "";
  }
}

async function train(latest) {
  const { key } = await ask(`api/uploads/${training.key}/train`, choices());
  let status;
  do {
    await new Promise((resume) => setTimeout(resume, 200));
    status = await ask(`api/trainings/${key}`);
    if (!latest()) return;
    $("#progress span").textContent = status.stage;
    $("progress").removeAttribute("value");
    if (status.done) $("progress").value = status.done / status.total;
    showOnly(status.error ? null : "#progress");
    if (status.error) throw failure(status);
  } while (!status.model);
  $("#get-model").href = `api/model-file?${new URLSearchParams({ model: status.model })}`;
  const report = `api/trainings/${key}/report.html`;
  $("#get-report").href = report;
  $("iframe").src = report;
  $("#get-report").download = status.model.replace(/bwm$/, "report.html");
  await listModels(status.model);
  showOnly("#trained");
  $("#trained").scrollIntoView();
}

onFiles(training.page, (files) => {
  training.files = files;
  $("#choices").reset();
  upload();
});
$("#choices").onchange = ({ target }) => {
  if (target.id === "label-sheet") return upload();
  if (target.name === "group") clearOtherGroupings(target);
  attempt(training.page, "Reading…", preview);
};
$("#start").onclick = () => {
  showOnly(null);
  attempt(training.page, "", train);
};
