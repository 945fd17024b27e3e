// The slider, the keys, the highlights and the filter. Pages can be read and edited without it.
"use strict";

const SLIDE_PAUSE_MS = 120;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const setBusy = (busy) => document.body.classList.toggle("busy", busy);

function swapIn(page) {
  for (const part of all("[data-swap]")) part.replaceWith(page.getElementById(part.id) ?? part);
  document.title = page.title;
  markCard(document.querySelector(".card"));
  showScrollHints();
}

// What was on the page is removed, since it may give away more than the slider's new position allows.
function showFailure(message = "Loregraph did not answer. Check that it is still running.") {
  const alert = Object.assign(document.createElement("p"), { className: "lead failure", role: "alert" });
  alert.textContent = `${message} Move the slider to try again.`;
  document.getElementById("page").replaceChildren(alert);
}

// The page is swapped around the slider, which so keeps the focus and the finger.
function watchSlider(form) {
  let request, timer;

  async function load() {
    const address = `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`;
    const { signal } = (request = new AbortController());
    let page;
    try {
      const response = await fetch(address, { signal });
      page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (page.getElementById("kept")) history.replaceState(null, "", response.url);
    } catch {
      if (signal.aborted) return;
    }
    if (page?.getElementById("kept")) swapIn(page);
    else showFailure(page?.querySelector("[role=alert]")?.textContent);
    setBusy(false);
  }

  form.addEventListener("input", ({ target }) => {
    if (target.id === "step") {
      const { label } = document.getElementById("chapter-labels").children[target.value - 1];
      document.getElementById("reached").textContent = label;
      target.setAttribute("aria-valuetext", label);
    }
    setBusy(true);
    request?.abort();
    clearTimeout(timer);
    timer = setTimeout(load, SLIDE_PAUSE_MS);
  });
}

function markCard(card) {
  if (card) for (const each of all(".card")) each.classList.toggle("marked", each === card);
}

function onKey(event) {
  const typing = event.target.matches("textarea, select, input:not([type=range], [type=radio], [type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const cards = all(".card");
  const marked = document.querySelector(".card.marked");
  const move = { j: 1, k: -1 }[event.key];
  if (move) return cards[cards.indexOf(marked) + move]?.focus();
  const control = all("[data-key]").find(
    (each) => each.dataset.key === event.key && [null, marked].includes(each.closest(".card")),
  );
  if (!control) return;
  event.preventDefault();
  if (control.matches("[type=search]")) control.select();
  else control.click();
}

function lightTies({ target }) {
  const node = target.closest?.("[data-node]")?.dataset.node;
  for (const each of all(".circle .lit")) each.classList.remove("lit");
  if (!node) return;
  const edges = all(`[data-ends~="${node}"]`);
  const ends = [node, ...edges.flatMap((edge) => edge.dataset.ends.split(" "))];
  const nodes = all("[data-node]").filter((each) => ends.includes(each.dataset.node));
  for (const each of [...edges, ...nodes]) each.classList.add("lit");
}

// A static scene has marks for all its quotes, and shows the one in the address.
function lightQuote() {
  for (const mark of all("mark[data-quotes]")) {
    mark.classList.toggle("lit", mark.dataset.quotes.split(" ").includes(location.hash.slice(1)));
  }
}

function showScrollHints() {
  for (const hint of all(".scroll-hint")) {
    const picture = hint.nextElementSibling;
    hint.hidden = picture.scrollWidth <= picture.clientWidth;
  }
}

// Shows only the lines of an entry that have all the words typed, wherever they are folded.
function filterLines({ target }) {
  if (!target.matches(".filter")) return;
  const wanted = target.value.toLowerCase().split(/\s+/).filter(Boolean);
  const lines = document.querySelector(".lines");
  lines.classList.toggle("filtered", wanted.length > 0);
  for (const fold of all("details.more", lines)) fold.open = wanted.length > 0;
  for (const line of all("li", lines)) {
    const parts = [...line.childNodes].filter((node) => !node.matches?.(".correct"));
    const text = parts.map((node) => node.textContent).join("").toLowerCase();
    line.hidden = !wanted.every((word) => text.includes(word));
  }
}

// Puts a line's form in place of its link, so that the filter and the open folds stay as they are.
async function openLineForm(link) {
  const text = await fetch(link.href).then((response) => response.text()).catch(() => "");
  const form = new DOMParser().parseFromString(text, "text/html").getElementById("editing");
  if (!form) return location.assign(link.href);
  form.removeAttribute("id");
  link.replaceWith(form);
  (form.querySelector("[name=text]") ?? form.querySelector("summary")).focus();
}

function onClick(event) {
  const { target } = event;
  if (target.matches("a.correct")) {
    event.preventDefault();
    openLineForm(target);
  }
  if (target.matches("[data-back]")) history.back();
  if (target.matches("[data-tick-all]")) for (const box of target.form.elements) box.checked = true;
}

const pageName = () => `${location.pathname} ${new URLSearchParams(location.search).get("id")}`;

// By the headings that it is under, since a change may add or remove other folds.
function foldName(fold) {
  const heading = fold.closest("section, aside, main").querySelector("h1, h2, h3");
  return `${heading?.firstChild.textContent} ${fold.closest("dd")?.previousElementSibling.textContent}`;
}

// A change loads the page again, which should open where it was left.
function keepPlace(event) {
  if (event.target.method !== "post" || event.target.matches("[data-download], .dropzone")) return;
  if (document.body.classList.contains("busy")) return event.preventDefault();
  setBusy(true);
  const card = all(".card").indexOf(event.target.closest(".card"));
  const open = all("details.more[open]").map(foldName);
  const filter = document.querySelector(".filter")?.value;
  sessionStorage.setItem("place", JSON.stringify({ page: pageName(), top: scrollY, card, open, filter }));
}

function restorePlace() {
  const cards = all(".card");
  markCard(cards[0]);
  if (!document.querySelector(".done")) return;
  const place = JSON.parse(sessionStorage.getItem("place"));
  if (place?.page !== pageName()) return;
  for (const each of all("details.more")) each.open = place.open.includes(foldName(each));
  const filter = document.querySelector(".filter");
  if (filter && place.filter) filterLines({ target: Object.assign(filter, { value: place.filter }) });
  scrollTo(0, place.top);
  cards[Math.min(place.card, cards.length - 1)]?.focus();
}

document.addEventListener("keydown", onKey);
document.addEventListener("submit", keepPlace);
document.addEventListener("pointerover", lightTies);
document.addEventListener("focusin", lightTies);
document.addEventListener("focusin", ({ target }) => markCard(target.closest?.(".card")));
document.addEventListener("click", onClick);
document.addEventListener("input", filterLines);
addEventListener("resize", showScrollHints);
addEventListener("hashchange", lightQuote);
addEventListener("pageshow", () => setBusy(false));
all("form#time").forEach(watchSlider);
lightQuote();
showScrollHints();
restorePlace();
