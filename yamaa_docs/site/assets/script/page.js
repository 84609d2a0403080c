// What every page has, and setting it up. Every page can be read without a script.
const all = (root, selector) => [...root.querySelectorAll(selector)];

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function setUpFilters(form, page) {
  const rows = all(page, ".yd-filtered tbody tr").map((row) => [row, all(row, "th, td").map((cell) => cell.textContent).join(" ").toLowerCase()]);

  function apply() {
    const { text, ...chosen } = Object.fromEntries(new FormData(form));
    const words = text.toLowerCase().split(/\s+/);
    for (const [row, content] of rows) {
      const fits = Object.entries(chosen).every(([name, value]) => !value || row.dataset[name] === value);
      row.hidden = !(fits && words.every((word) => content.includes(word)));
    }
    for (const group of all(page, ".yd-group")) group.hidden = !group.querySelector("tbody tr:not([hidden])");
    form.querySelector("output").value = `${rows.filter(([row]) => !row.hidden).length} of ${rows.length} shown`;
  }

  form.hidden = false;
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  // Going back refills the form after this has run.
  addEventListener("pageshow", () => setTimeout(apply));
  apply();
}

function loadGiscus(holder) {
  const script = element("script", { src: "https://giscus.app/client.js", async: true, crossOrigin: "anonymous" });
  Object.assign(script.dataset, JSON.parse(holder.dataset.giscus), { theme: "preferred_color_scheme" });
  holder.after(script);
}

// A graph wider than the screen opens on its own variable.
function centreGraph(fold) {
  const focus = fold.querySelector(".yd-focus");
  if (!focus || !fold.open) return;
  const frame = focus.closest(".yd-scroll");
  frame.scrollLeft = focus.x.baseVal.value + (focus.width.baseVal.value - frame.clientWidth) / 2;
}

// On a phone each cell of a sheet is shown under its header.
function labelCells(sheet) {
  const headers = [...sheet.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const cell of headers.length > 2 ? all(sheet, "td:not(:empty)") : []) cell.dataset.header = headers[cell.cellIndex];
}

function setUp() {
  // The theme gives its search dialog no name for screen readers.
  document.querySelector(".md-search:not([aria-label])")?.setAttribute("aria-label", "Search the site");
  const page = document.querySelector(".yd:not([data-ready])");
  if (!page) return;
  page.dataset.ready = "";
  all(page, ".yd-tabs").forEach(setUpTabs);
  all(page, ".yd-filters").forEach((form) => setUpFilters(form, page));
  all(page, ".yd-review").forEach(setUpReview);
  all(page, ".yd-sheet").forEach(labelCells);
  all(page, "[data-giscus]").forEach(loadGiscus);
  page.addEventListener("toggle", (event) => centreGraph(event.target), true);
  setUpData(page);
  const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  arrive(!isReturn);
}

// Where the reader was at each address that they left by a link.
const places = new Map();

function arrive(mayScroll = true) {
  const place = places.get(location.href);
  if (!restoreSelection()) reveal(location.hash, mayScroll && !place);
  if (!place) return;
  const panel = document.getElementById(place.panel);
  if (panel) openPanel(panel);
  scrollTo(0, place.top);
}

// Instant navigation fires no hashchange, so clicks are watched as well.
document.addEventListener("click", (event) => {
  const link = event.target.closest?.("a");
  const href = link?.href.baseVal ?? link?.href;
  const address = href && new URL(href, location.href);
  if (!address || event.target.closest(".yd-data")) return;
  places.set(location.href, { top: scrollY, panel: document.querySelector(".yd-live > .yd-open")?.id });
  places.delete(address.href);
  if (address.pathname !== location.pathname) return;
  const card = document.querySelector(".yd-trace");
  if (card) card.hidden = true;
  reveal(address.hash);
}, true);
addEventListener("hashchange", () => arrive());
if (window.document$) window.document$.subscribe(setUp);
else if (document.readyState === "loading") addEventListener("DOMContentLoaded", setUp);
else setUp();
