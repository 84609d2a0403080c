// Variables, input fields and codelists, listed above the theme's own results. Its search can neither
// find part of a name nor put an exact name first.
const MOST_FOUND = 40;
const specsAddress = new URL("..", document.currentScript.src);
let findables;

function loadFindables() {
  findables ??= new Promise((resolve) => {
    window.yamaaDocsIndex = (pages) => resolve(pages.flatMap(([address, home, rows]) =>
      rows.map(([dataset, name, label, words, anchor]) => ({
        href: new URL(`${address}#${anchor}`, specsAddress).href,
        title: dataset && anchor.includes("var-") ? `${dataset}.${name}` : name,
        place: [home, dataset].filter(Boolean).join(", "),
        label, words,
        names: [name, `${dataset}.${name}`, ...(anchor.startsWith("source-") ? words.split(" ") : [])].map((one) => one.toLowerCase()),
        near: `${home} ${dataset}.${name} ${label}`.toLowerCase(),
        far: words.toLowerCase(),
      }))));
    document.head.append(element("script", { src: new URL("assets/search-index.js", specsAddress) }));
  });
  return findables;
}

// Lower is better, and -1 is no match.
function rankOf(one, query, words) {
  const named = one.names[0];
  return [
    () => one.names.includes(query),
    () => words.length > 1 && words.includes(named) && words.every((word) => one.near.includes(word)),
    () => named.startsWith(query),
    () => named.includes(query),
    () => words.every((word) => one.label.toLowerCase().includes(word) || one.names[1].includes(word)),
    () => words.some((word) => one.far.includes(word)) && words.every((word) => one.near.includes(word) || one.far.includes(word)),
  ].findIndex((fits) => fits());
}

function foundItem(one, words, position) {
  const at = Math.max(...words.map((word) => one.far.indexOf(word)));
  const extract = at < 0 ? "" : `: ${at > 40 ? "…" : ""}${one.words.slice(Math.max(at - 40, 0), at + 80)}`;
  const article = element("article", { className: "md-search-result__article md-typeset" },
    element("h2", {}, `${one.title} – ${one.label}`), element("p", {}, one.place + extract));
  // Enter follows the link with the highest score.
  article.dataset.mdScore = 1e12 - position;
  return element("li", { className: "md-search-result__item" },
    element("a", { className: "md-search-result__link", href: one.href, tabIndex: -1 }, article));
}

async function showFound(box) {
  const known = await loadFindables();
  const query = box.value.trim().toLowerCase();
  const words = query.split(/\s+/);
  const ranked = query.length < 2 ? [] : known.map((one) => [rankOf(one, query, words), one]).filter(([rank]) => rank >= 0);
  const items = ranked.sort(([a], [b]) => a - b).slice(0, MOST_FOUND).map(([, one], position) => foundItem(one, words, position));
  if (ranked.length > MOST_FOUND) items.push(element("li", { className: "md-search-result__meta" }, `${ranked.length - MOST_FOUND} more. Add a dataset or study to narrow them.`));
  document.querySelector(".yd-found")?.remove();
  if (items.length) document.querySelector(".md-search-result__meta")?.after(element("ol", { className: "md-search-result__list yd-found" }, ...items));
}

for (const type of ["input", "focusin"]) {
  document.addEventListener(type, ({ target }) => target.matches?.("[data-md-component=search-query]") && showFound(target));
}
