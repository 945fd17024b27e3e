// The slider, the keys and the highlights. Pages can be read and edited without it.
"use strict";

const SLIDE_PAUSE_MS = 120;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const setBusy = (busy) => document.body.classList.toggle("busy", busy);

// The page is swapped around the slider, which so keeps the focus and the finger.
function watchSlider(form) {
  let request, timer;

  async function load() {
    const address = `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`;
    const { signal } = (request = new AbortController());
    try {
      const response = await fetch(address, { signal });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      for (const part of all("[data-swap]")) part.replaceWith(page.getElementById(part.id));
      document.title = page.title;
      history.replaceState(null, "", response.url);
      markCard(document.querySelector(".card"));
      setBusy(false);
    } catch {
      if (!signal.aborted) location.assign(address);
    }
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
  const typing = event.target.matches("textarea, select, input:not([type=range], [type=radio])");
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
  if (control.matches("input")) control.select();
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

// A change loads the page again, which should open where it was left.
function keepPlace(event) {
  if (event.target.method !== "post") return;
  if (document.body.classList.contains("busy")) return event.preventDefault();
  setBusy(true);
  const card = all(".card").indexOf(event.target.closest(".card"));
  const open = all("details[data-fold][open]").map((each) => each.dataset.fold);
  sessionStorage.setItem("place", JSON.stringify({ path: location.pathname, top: scrollY, card, open }));
}

function restorePlace() {
  const cards = all(".card");
  markCard(cards[0]);
  if (!document.querySelector(".done")) return;
  const place = JSON.parse(sessionStorage.getItem("place"));
  if (place?.path !== location.pathname) return;
  for (const each of all("details[data-fold]")) each.open = place.open.includes(each.dataset.fold);
  scrollTo(0, place.top);
  cards[Math.min(place.card, cards.length - 1)]?.focus();
}

document.addEventListener("keydown", onKey);
document.addEventListener("submit", keepPlace);
document.addEventListener("pointerover", lightTies);
document.addEventListener("focusin", lightTies);
document.addEventListener("focusin", ({ target }) => markCard(target.closest?.(".card")));
document.addEventListener("click", ({ target }) => target.matches("[data-back]") && history.back());
addEventListener("hashchange", lightQuote);
addEventListener("pageshow", () => setBusy(false));
all("form#time").forEach(watchSlider);
lightQuote();
restorePlace();
