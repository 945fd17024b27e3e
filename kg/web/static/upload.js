// The drop zone: sends a file's bytes, and shows the import's progress, question or error.
"use strict";

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
  if (rest) yield JSON.parse(rest);
}

function showOnly(zone, name) {
  for (const part of zone.querySelectorAll(".working, .failure, .question, .finished")) {
    part.hidden = !part.classList.contains(name);
  }
  zone.elements.file.disabled = name === "working";
  return zone.querySelector(`.${name}`);
}

function showEvent(zone, event) {
  const notices = zone.querySelector(".notices");
  if (event.stage) {
    const working = showOnly(zone, "working");
    const bar = working.querySelector("progress");
    if (event.total) bar.value = event.done / event.total;
    else bar.removeAttribute("value");
    const count = event.total ? `: ${event.done} of ${event.total}` : "…";
    working.querySelector("p").textContent = event.stage + count;
  } else if (event.notice) {
    notices.appendChild(document.createElement("li")).textContent = event.notice;
  } else if (event.question) {
    showOnly(zone, "question").querySelector("span").textContent = event.question;
    zone.querySelector("details").open = true;
  } else if (event.address) {
    showOnly(zone, "finished").querySelector("a").href = event.address;
    if (!notices.children.length) location.assign(event.address);
  } else {
    showOnly(zone, "failure").textContent = event.error ?? event.errors[0].message;
  }
  // Choosing the same file again must count as a change. A question still needs it.
  if (!event.stage && !event.notice && !event.question) zone.elements.file.value = "";
}

async function upload(zone, force) {
  const body = new FormData(zone);
  if (force) body.set("force", "yes");
  zone.querySelector(".notices").replaceChildren();
  showEvent(zone, { stage: `Sending ${body.get("file").name}` });
  try {
    const response = await fetch("/import", { method: "POST", body });
    for await (const event of eventsOf(response)) showEvent(zone, event);
  } catch {
    const error = "The file could not be sent. Check that kg serve is running, and that it is one file of up to 32 MB.";
    showEvent(zone, { error });
  }
}

function onZone(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const zone = event.target.closest?.(".dropzone");
    if (zone && event.target.matches(selector)) handle(zone, event);
  });
}

onZone("change", "[type=file]", (zone, { target }) => target.files.length && upload(zone, false));
onZone("click", "[type=file]", (zone, { target }) => (target.value = ""));
onZone("click", "[name=force]", (zone) => upload(zone, true));
onZone("reset", "form", (zone) => showOnly(zone, "nothing"));
for (const type of ["dragenter", "dragleave", "drop"]) {
  onZone(type, "[type=file]", (zone) => zone.querySelector(".target").classList.toggle("over", type === "dragenter"));
}
