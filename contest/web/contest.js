"use strict";

// Only the browser knows the address for sure: a proxy may stand between, and all readers share one board's page.
const root = new URL(".", document.currentScript.src).href.slice(0, -1);

// A proxy's own refusal is not JSON.
async function causeOf(response) {
  const refusal = await response.json().catch(() => null);
  if (refusal?.error) return refusal.error;
  if (response.status === 413) return "a proxy refuses the file as too large; ask the organiser to raise its limit";
  return `a proxy answers with status ${response.status}`;
}

// A token travels in a header, so it is in no address or log. The server honours a cookie only together with the other
// header, which no other site can send for the user.
function handle(selector, send) {
  for (const form of document.querySelectorAll(selector))
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const output = form.querySelector("output");
      const call = async (path, options) => {
        const headers = { "X-Requested-With": "seedjudge" };
        if (form.elements.token) headers.Authorization = `Bearer ${form.elements.token.value.trim()}`;
        const response = await fetch(path, { ...options, headers });
        if (!response.ok) throw new Error(await causeOf(response));
        return response;
      };
      output.className = "";
      output.textContent = "Working…";
      try {
        output.textContent = (await send(form, call)) ?? "Done.";
      } catch (error) {
        output.className = "bad";
        output.textContent = `That did not work: ${error.message}.`;
      }
    });
}

async function showAttempt(response) {
  location.assign(`${root}/attempts/${(await response.json()).id}`);
}

async function save(response) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("Content-Disposition").split('"')[1];
  link.click();
}

handle("#upload", async ({ elements }, call) => {
  const query = new URLSearchParams({ nonce: elements.nonce.value, solver: elements.solver.value });
  const path = `${root}/api/v1/boards/${elements.board.value}/solutions?${query}`;
  await showAttempt(await call(path, { method: "POST", body: elements.file.files[0] }));
});

handle("#receipt", async (form, call) => save(await call(form.action)));

handle("form.call", async (form, call) => {
  const { then } = form.dataset;
  if (then === "confirm" && !confirm(`${form.querySelector("button").textContent}?`)) return "";
  const address = new URL(form.action);
  for (const [name, value] of new FormData(form))
    if (name !== "token" && name !== "file") address.searchParams.set(name, value);
  const response = await call(address, { method: "POST", body: form.elements.file?.files[0] });
  if (then === "attempt") return showAttempt(response);
  return then === "save" ? save(response) : location.reload();
});

async function watch({ attempt, state }, pause) {
  try {
    const response = await fetch(`${root}/api/v1/attempts/${attempt}`);
    const { status, place = 0 } = await response.json();
    if (response.ok && `${status} ${place}` !== state) return location.reload();
  } catch {
    // The server may be restarting.
  }
  setTimeout(watch, pause, { attempt, state }, Math.min(1.5 * pause, 5000));
}

for (const place of document.querySelectorAll(".origin")) place.textContent = root;

const watched = document.getElementById("watch");
if (watched) watch(watched.dataset, 300);
