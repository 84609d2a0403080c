// From a value to its rule, and from a subject to its rows.
function clearTrace() {
  const card = document.querySelector(".yd-trace");
  if (!card) return;
  if (card.contains(document.activeElement)) document.querySelector("th.yd-is-traced a").focus({ preventScroll: true });
  for (const marked of all(document, ".yd-is-source, .yd-is-traced")) marked.classList.remove("yd-is-source", "yd-is-traced");
  card.hidden = true;
}

function setUpData(page) {
  const card = page.querySelector(".yd-trace");
  const picker = page.querySelector(".yd-subject select");
  if (!card) return;

  function choose(subject) {
    for (const row of all(page, "tr[data-subject]")) row.classList.toggle("yd-chosen", row.dataset.subject === subject);
    if (picker) picker.value = subject;
  }

  function trace(heading, cell) {
    clearTrace();
    for (const chosen of [heading, cell]) chosen.classList.add("yd-is-traced");
    const sources = heading.dataset.from.split(" ").filter(Boolean).map((place) => {
      const [number, index] = place.split(".");
      const table = page.querySelector(`[data-table="${number}"]`);
      for (const row of table.rows) row.cells[index].classList.add("yd-is-source");
      return table.rows[0].cells[index].firstChild.textContent;
    });
    const link = heading.querySelector("a");
    const row = document.getElementById(link.hash.slice(1));
    const rule = row.querySelector(".yd-main").cloneNode(true);
    card.replaceChildren(
      element("button", { type: "button", className: "yd-button", onclick: clearTrace }, "Close"),
      element("p", {}, element("strong", {}, link.textContent), " ", row.querySelector("th + td").textContent),
      element("div", {}, ...rule.childNodes),
      element("p", {},
        sources.length ? `Made from the columns marked in green: ${[...new Set(sources)].join(", ")}. ` : "",
        element("a", { href: link.hash }, "Show it in the mapping spec")),
    );
    card.hidden = false;
  }

  for (const table of all(page, ".yd-data")) {
    table.addEventListener("click", (event) => {
      const cell = event.target.closest("td, th");
      if (!cell) return;
      const heading = table.tHead.rows[0].cells[cell.cellIndex];
      if (cell.parentElement.dataset.subject) choose(cell.parentElement.dataset.subject);
      if (heading.dataset.from === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      trace(heading, cell);
    });
  }
  if (picker) {
    picker.closest("p").hidden = false;
    picker.addEventListener("change", () => choose(picker.value));
  }
}
