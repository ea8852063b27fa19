"use strict";
// Files from a drop or a file dialog to the server. `files` holds pairs of a path and a File.

function asForm(files) {
  const body = new FormData();
  for (const [path, file] of files) body.append("files", file, path);
  return body;
}

async function filesIn(entry) {
  const call = (method, object) => new Promise(method.bind(object));
  if (entry.isFile) return [[entry.fullPath.slice(1), await call(entry.file, entry)]];
  const reader = entry.createReader();
  const found = [];
  // A folder gives its entries a few at a time.
  for (let some; (some = await call(reader.readEntries, reader)).length; ) found.push(...some);
  return (await Promise.all(found.map(filesIn))).flat();
}

// Where spectra go, with the settings that are on the screen.
function destination() {
  const zone = $(".drop");
  if (!zone) throw new Error("This page takes no spectra. Go to Identify, Verify, Search or Train first.");
  if (zone.dataset.to) return new URL(zone.dataset.to, location);
  const address = new URL(`/drop/${form.dataset.task}?${filledIn()}`, location);
  if (address.searchParams.has("files")) address.searchParams.delete("exclude");
  return address;
}

async function openModel(file) {
  const { id } = await post("/models", asForm([file]));
  return id;
}

function showModel(id) {
  if (!form?.elements.model) return location.assign(`/models/${id}`);
  if (!form.dataset.address) return location.reload();
  const settings = filledIn();
  settings.set("model", id);
  location.assign(`${form.dataset.address}?${settings}`);
}

async function send(files) {
  if (!files.length) {
    const earlier = $("#totals") ? " The result below is the earlier one." : "";
    throw new Error(`That folder holds no files, so nothing was done.${earlier}`);
  }
  const isModel = ([path]) => /^[^/]*\.bwm$/i.test(path);
  const spectra = files.filter((file) => !isModel(file));
  const address = spectra.length ? destination() : null;
  let model;
  for (const file of files.filter(isModel)) model = await openModel(file);
  if (!address) return showModel(model);
  if (model) address.searchParams.set("model", model);
  const turn = (send.turn = Symbol());
  const answer = await post(address, asForm(spectra));
  if (send.turn === turn) location.assign(answer.address);
}

async function takeChosen(input) {
  const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
  input.value = "";
  if ("modelFile" in input.dataset) return showModel(await openModel(files[0]));
  if (!input.dataset.upload) return send(files);
  $(`[name=${input.dataset.upload}]`).value = (await post("/files", asForm(files))).id;
  await formChanged();
}

addEventListener("change", ({ target }) => {
  if (target.type === "file" && (target.files.length || target.webkitdirectory)) {
    attempt("Reading…", () => takeChosen(target));
  }
});

// A drop anywhere counts: a near miss would make the browser leave the page.
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
  });
}
addEventListener("drop", ({ dataTransfer }) => {
  const items = [...dataTransfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
  });
  if (lists.length) attempt("Reading…", async () => send((await Promise.all(lists)).flat()));
});
