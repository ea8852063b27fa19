"use strict";
// Users' words are only ever set as text, never as HTML.

const $ = (selector, within = document) => within.querySelector(selector);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function ask(path, body) {
  const headers = typeof body === "string" ? { "content-type": "application/json" } : {};
  const response = await fetch(path, body && { method: "POST", body, headers }).catch(() => {
    throw new Error("Bandwise did not answer. Check that it is running and that the files are unchanged, and try again.");
  });
  const answer = await response.json().catch(() => ({ error: "Bandwise failed. Its window says more." }));
  if (!response.ok) throw new Error(answer.error);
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

// Runs a task under a page's busy line, and shows what it throws. The task is given a function
// that says whether it is still the latest, so that a slow answer never replaces a newer one.
async function attempt(page, doing, task) {
  const [busy, problem, turn] = [$(".busy", page), $(".error", page), (page.turn = {})];
  const latest = () => page.turn === turn;
  Object.assign(busy, { textContent: doing, hidden: !doing });
  problem.hidden = true;
  try {
    await task(latest);
  } catch (error) {
    if (latest()) Object.assign(problem, { textContent: error.message, hidden: false });
  }
  if (latest()) busy.hidden = true;
}

async function filesIn(entry) {
  const call = (method, object) => new Promise(method.bind(object));
  if (entry.isFile) return [[entry.fullPath.slice(1), await call(entry.file, entry)]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await call(reader.readEntries, reader)).length; ) found.push(...some);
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
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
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
for (const place of document.querySelectorAll("[data-reading]")) place.append($("#reading").content.cloneNode(true));
addEventListener("hashchange", showPage);
showPage();
