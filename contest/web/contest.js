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

// The token travels in a header, so it is in no address, cookie or log, and no other site can send it for the user.
function handle(id, send) {
  const form = document.getElementById(id);
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    const output = form.querySelector("output");
    const call = async (path, options) => {
      const headers = { Authorization: `Bearer ${form.elements.token.value.trim()}` };
      const response = await fetch(path, { ...options, headers });
      if (!response.ok) throw new Error(await causeOf(response));
      return response;
    };
    output.className = "";
    output.textContent = "Working…";
    try {
      await send(form, call);
      output.textContent = "Done.";
    } catch (error) {
      output.className = "bad";
      output.textContent = `That did not work: ${error.message}.`;
    }
  });
}

handle("upload", async ({ elements }, call) => {
  const query = new URLSearchParams({ nonce: elements.nonce.value, solver: elements.solver.value });
  const path = `${root}/api/v1/boards/${elements.board.value}/solutions?${query}`;
  const response = await call(path, { method: "POST", body: elements.file.files[0] });
  location.assign(`${root}/attempts/${(await response.json()).id}`);
});

handle("receipt", async (form, call) => {
  const response = await call(form.action);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("Content-Disposition").split('"')[1];
  link.click();
});

async function watch({ attempt, status }, pause) {
  try {
    const response = await fetch(`${root}/api/v1/attempts/${attempt}`);
    if (response.ok && (await response.json()).status !== status) return location.reload();
  } catch {
    // The server may be restarting.
  }
  setTimeout(watch, pause, { attempt, status }, Math.min(1.5 * pause, 5000));
}

for (const place of document.querySelectorAll(".origin")) place.textContent = root;

const watched = document.getElementById("watch");
if (watched) watch(watched.dataset, 300);
