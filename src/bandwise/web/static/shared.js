"use strict";
// Users' words are only ever set as text, never as HTML.

const $ = (selector, within = document) => within.querySelector(selector);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// An error as the server sends it. Each of `options` has the `name` of an option that can settle it.
function failure({ error, options = [] }) {
  return Object.assign(new Error(error), { options });
}

async function ask(path, body) {
  const headers = typeof body === "string" ? { "content-type": "application/json" } : {};
  const request = body ? { method: "POST", body, headers } : {};
  const response = await fetch(path, request).catch(() => {
    throw failure({ error: "Bandwise did not answer. Check that it is running and that the files are unchanged, and try again." });
  });
  const answer = await response.json().catch(() => ({ error: "Bandwise failed. Its window says more." }));
  if (!response.ok) throw failure(answer);
  return answer;
}

// `files` holds pairs of a name, with its folders, and a File.
function asForm(files) {
  const form = new FormData();
  for (const [name, file] of files) form.append("files", file, name);
  return form;
}

function filledIn(form) {
  return [...new FormData(form)].filter(([, value]) => value);
}

function showNotes(within, notes) {
  $(".notes", within).replaceChildren(...notes.map((note) => element("li", {}, note)));
}

// Shows and focuses the first field that this page has for one of the options.
function showField(page, options = []) {
  for (const { name } of options) {
    const field = $(`[name="${name}"], [data-option="${name}"]`, page);
    if (!field) continue;
    const folded = field.closest("details");
    if (folded) folded.open = true;
    field.focus();
    return;
  }
}

// Runs a task under a page's busy line, and shows what it throws. The task is given a function
// that says whether it is still the latest, so that a slow answer never replaces a newer one.
async function attempt(page, doing, task) {
  const busy = $(".busy", page);
  const problem = $(".error", page);
  const turn = Symbol();
  page.turn = turn;
  const latest = () => page.turn === turn;
  Object.assign(busy, { textContent: doing, hidden: !doing });
  problem.hidden = true;
  try {
    await task(latest);
  } catch (error) {
    if (!latest()) return;
    Object.assign(problem, { textContent: error.message, hidden: false });
    showField(page, error.options);
  }
  if (latest()) busy.hidden = true;
}

async function filesIn(entry) {
  const call = (method, object) => new Promise(method.bind(object));
  if (entry.isFile) return [[entry.fullPath.slice(1), await call(entry.file, entry)]];
  // A folder gives its entries a few at a time.
  const reader = entry.createReader();
  const found = [];
  while (true) {
    const some = await call(reader.readEntries, reader);
    if (!some.length) break;
    found.push(...some);
  }
  return (await Promise.all(found.map(filesIn))).flat();
}

// A drop anywhere counts: a near miss would make the browser leave the page.
function onFiles(page, take) {
  for (const input of page.querySelectorAll(".drop input")) {
    input.onchange = () => {
      if (input.files.length) take([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
  }
  addEventListener("drop", async (event) => {
    if (page.hidden) return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const lists = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
    });
    if (lists.length) take((await Promise.all(lists)).flat());
  });
}

function showPage() {
  const wanted = location.hash === "#train" ? "train" : "identify";
  for (const page of document.querySelectorAll("[data-page]")) page.hidden = page.dataset.page !== wanted;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${wanted}` ? "page" : null;
}

for (const name of ["dragover", "dragleave", "drop", "submit"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
  });
}
for (const place of document.querySelectorAll("[data-read-options]")) {
  place.append($("#read-options").content.cloneNode(true));
}
addEventListener("hashchange", showPage);
showPage();
