"use strict";
// The server draws each page from its address. This script only keeps the address and the page in
// step, sends what the user asks for, and says when that fails.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const sleep = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const form = $("#task");

const NO_ANSWER = "Bandwise does not answer. Check that it is still running in its window.";

function say(element, text) {
  Object.assign(element, { textContent: text, hidden: !text });
}

async function ask(address, request = {}) {
  const response = await fetch(address, request).catch(() => {
    throw new Error(request.body ? `${NO_ANSWER} Check too that the files have not changed.` : NO_ANSWER);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: "Bandwise failed. Its window says more." }));
  throw new Error(answer.error);
}

async function post(address, body) {
  return (await ask(address, { method: "POST", body })).json();
}

// Runs a task under a line that says what is going on, and shows what it throws.
async function attempt(doing, task) {
  const turn = (attempt.turn = Symbol());
  say($("#alert"), "");
  say($("#busy"), doing);
  try {
    await task();
  } catch (error) {
    say($("#alert"), error.message);
  }
  if (attempt.turn === turn) say($("#busy"), "");
}

function filledIn() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
}

// Makes `address` the page's own, and redraws the parts that depend on it. What the user is typing
// in or pressing is never replaced. Of several calls, the last one wins.
async function show(address) {
  const turn = (show.turn = Symbol());
  history.replaceState(null, "", address);
  const text = await (await ask(address)).text();
  if (show.turn !== turn) return;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  if ($$("[data-live]", fresh).length !== $$("[data-live]").length) return location.reload();
  const focused = document.activeElement;
  for (const part of $$("[data-live]", fresh)) {
    const old = document.getElementById(part.id);
    if (old === focused || sent.get(part.id) === part.outerHTML) continue;
    sent.set(part.id, part.outerHTML);
    for (const plot of $$(".js-plotly-plot", old)) Plotly.purge(plot);
    old.replaceWith(part);
  }
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
  markFields();
  await drawFigures();
}

// Each part as the server last sent it, before a figure was drawn in it.
const sent = new Map($$("[data-live]").map((part) => [part.id, part.outerHTML]));

function drawFigures() {
  const waiting = $$("figure").filter((figure) => !$(".js-plotly-plot", figure));
  const draw = (figure) =>
    drawPlot($(".plot", figure), JSON.parse($("script", figure).textContent), $(".link", figure), figure.dataset.name);
  return Promise.all(waiting.map(draw));
}

// Unfolds and marks the fields that a message or the address names, and returns them.
function markFields() {
  const names = `${$("[data-options]")?.dataset.options ?? ""} ${location.hash.slice(1)}`.split(" ");
  const named = $$(".field").filter((field) => names.includes($("label", field).htmlFor));
  for (const field of $$(".field")) field.classList.toggle("named", named.includes(field));
  for (const field of named) field.closest("details")?.setAttribute("open", "");
  return named.map((field) => $("label", field).control);
}

function formChanged() {
  if (form.dataset.address) return attempt("Checking…", () => show(`${form.dataset.address}?${filledIn()}`));
}

async function save(link) {
  const response = await ask(link.href);
  const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function follow(link) {
  await show(link.href);
  if (link.dataset.view === "top") $(".line a").focus();
  if (link.ariaExpanded === "false") $(".details")?.scrollIntoView({ block: "nearest" });
}

// Asks again and again, also while Bandwise does not answer: it may be started again.
async function poll(address, pause, take) {
  for (;;) {
    try {
      if (await take(await (await ask(address)).json())) return;
      if ($("#alert").textContent === NO_ANSWER) say($("#alert"), "");
      document.body.classList.remove("cut-off");
    } catch (error) {
      say($("#alert"), error.message);
      document.body.classList.add("cut-off");
    }
    await sleep(pause);
  }
}

function showProgress({ ended, stopping, stage, done, total }) {
  if (ended) {
    location.reload();
    return true;
  }
  const count = done && !total ? `: ${done.toLocaleString("en")} spectra` : "";
  $("#progress p").textContent = stopping ? "Stopping after this step" : stage + count;
  if (done && total) $("progress").value = done / total;
  else $("progress").removeAttribute("value");
}

async function showArrivals(state) {
  const shown = JSON.parse($("#watching").dataset.state);
  if (JSON.stringify(state) === JSON.stringify(shown)) return;
  const isNewList = state.list?.[0] !== shown.list?.[0];
  await show(isNewList ? "/watch" : location.href);
}

addEventListener("click", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const selecting = !getSelection().isCollapsed;
  const link = target.closest("a") ?? (!selecting && target.closest("tr.line")?.querySelector("a"));
  const button = target.closest("[data-post]");
  if (link && link.matches("[download], [data-view]")) {
    event.preventDefault();
    link.focus({ preventScroll: true });
    attempt("Working…", () => (link.hasAttribute("download") ? save(link) : follow(link)));
  } else if (button && (!button.dataset.confirm || confirm(button.dataset.confirm))) {
    attempt("Working…", () => post(button.dataset.post).then(() => location.reload()));
  } else if (target.dataset.remove) {
    $(`[name=${target.dataset.remove}]`).value = "";
    formChanged();
  }
});

$("#find")?.addEventListener("input", async ({ target }) => {
  const typed = target.value;
  await sleep(150);
  if (typed !== target.value) return;
  const address = new URL(location);
  for (const name of ["page", "open"]) address.searchParams.delete(name);
  address.searchParams.set("find", typed);
  attempt("Working…", () => show(address));
});

form?.addEventListener("change", ({ target }) => target.name && formChanged());
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.sending || !event.submitter) return;
  form.sending = true;
  await attempt("Starting…", async () => {
    location.assign((await post(`${form.action}?${filledIn()}`)).address);
  });
  form.sending = !$("#alert").textContent;
});

// The address names the model from the start, so that a reload cannot choose another.
if (form?.dataset.address && !("failed" in form.dataset) && String(filledIn())) {
  history.replaceState(null, "", `${form.dataset.address}?${filledIn()}${location.hash}`);
}
markFields()[0]?.focus();
addEventListener("hashchange", () => markFields()[0]?.focus());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("DOMContentLoaded", () => {
  drawFigures();
  if ($("#progress")) poll($("#progress").dataset.progress, 200, showProgress);
  if ($("#watching")) poll("/watch/state", 700, showArrivals);
});
