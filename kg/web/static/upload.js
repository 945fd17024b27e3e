// The drop zone: sends a file or a folder's files, and shows the import's progress, question or error.
"use strict";

// Hidden files are not read, except that an Obsidian vault is known by its settings folder.
const HIDDEN = /(^|\/)\.(?!obsidian(\/[^/]*)?$)/;
// In a folder these are never read, so only their names are sent.
const MEDIA = /^(image|audio|video)\/|\/pdf$/;

// What was last chosen: `files` as [path, file] pairs, and the name of their `folder` unless it is one file.
let chosen;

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
  for (const input of zone.querySelectorAll("[type=file]")) input.disabled = name === "working";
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
  } else if (event.address) {
    showOnly(zone, "finished").querySelector("a").href = event.address;
    if (!notices.children.length) location.assign(event.address);
  } else {
    showOnly(zone, "failure").textContent = event.error ?? event.errors[0].message;
  }
}

async function upload(zone, force = false) {
  const { folder, files } = chosen;
  zone.querySelector(".notices").replaceChildren();
  if (!files.length) return showEvent(zone, { error: "That folder is empty. Choose the one that holds the chapters." });
  const body = new FormData(zone);
  body.delete("file");
  for (const [path, file] of files) body.append("file", folder && MEDIA.test(file.type) ? new Blob() : file, path);
  if (folder) body.set("folder", folder);
  if (force) body.set("force", "yes");
  showEvent(zone, { stage: `Sending ${folder ?? files[0][0]}` });
  try {
    const response = await fetch("/import", { method: "POST", body });
    for await (const event of eventsOf(response)) showEvent(zone, event);
  } catch {
    const error = "It could not be sent. Check that Loregraph is still running, and that it is under 32 MB.";
    showEvent(zone, { error });
  }
}

// The paths start with the name of the folder, if one was chosen.
function choose(zone, files) {
  const first = files[0]?.[0] ?? "";
  const root = first.split("/")[0];
  if (files.every(([path]) => path.startsWith(`${root}/`))) {
    const inside = files.map(([path, file]) => [path.slice(root.length + 1), file]);
    chosen = { folder: root, files: inside.filter(([path]) => !HIDDEN.test(path)) };
  } else {
    chosen = { folder: files.length > 1 ? root : undefined, files };
  }
  return upload(zone);
}

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]];
  const reader = entry.createReader();
  const nextEntries = () => new Promise((...settle) => reader.readEntries(...settle));
  const files = [];
  for (let entries = await nextEntries(); entries.length; entries = await nextEntries()) {
    for (const each of entries) if (!HIDDEN.test(each.name)) files.push(...(await filesUnder(each)));
  }
  return files;
}

async function onDrop(zone, event) {
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  // A file input takes dropped files by itself, but not a folder.
  if (!entries.some((entry) => entry?.isDirectory)) return;
  event.preventDefault();
  try {
    choose(zone, (await Promise.all(entries.filter(Boolean).map(filesUnder))).flat());
  } catch {
    showEvent(zone, { error: "The folder could not be read. Use “Choose a folder” instead." });
  }
}

function onZone(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const zone = event.target.closest?.(".dropzone");
    if (zone && event.target.matches(selector)) handle(zone, event);
  });
}

onZone("change", "[type=file]", (zone, { target }) => {
  const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
  // Choosing the same file again must count as a change.
  target.value = "";
  if (files.length) choose(zone, files);
});
onZone("drop", "[type=file]", onDrop);
onZone("click", "[name=force]", (zone) => upload(zone, true));
onZone("click", "[name=beside]", (zone) => {
  zone.elements.into.value = "new";
  upload(zone);
});
onZone("reset", "form", (zone) => showOnly(zone, "nothing"));
onZone("submit", "form", (zone, event) => event.preventDefault());
for (const type of ["dragenter", "dragleave", "drop"]) {
  onZone(type, "[type=file]", (zone) => zone.querySelector(".target").classList.toggle("over", type === "dragenter"));
}
