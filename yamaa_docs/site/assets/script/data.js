// A benchmark's tables: choosing a subject, selecting a cell, and printing every column.
const SELECTION = /^#why=([^:]*):(\d+):([^:/]*)(.*)$/;
// In characters, for a landscape page. Longer text wraps at its spaces.
const PRINTED_WIDTH = 128, WIDEST_PRINTED = 32;
let restoreSelection = () => false;

function dataTable(table) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.firstChild?.textContent.trim() ?? "");
  const columns = new Map(names.map((name, index) => [name.toLowerCase(), index]));
  const rows = new Map([...table.tBodies[0].rows].map((row) => [Number(row.dataset.n), row]));
  const row = (number) => (number ? rows.get(number) : table.tHead.rows[0]);

  // Only the table's own frame moves.
  function scrollToFirst(...selectors) {
    const first = selectors.map((selector) => table.tBodies[0].querySelector(selector)).find(Boolean);
    if (!first) return;
    const [frame, box] = [table.parentElement, first].map((one) => one.getBoundingClientRect());
    const top = frame.top + table.tHead.offsetHeight;
    if (box.top < top || box.bottom > frame.bottom) table.parentElement.scrollTop += box.top - top;
    if (first.tagName === "TD" && (box.left < frame.left || box.right > frame.right)) table.parentElement.scrollLeft += box.left - frame.left;
  }

  return { table, names, row, scrollToFirst, cell: (number, name) => row(number)?.cells[columns.get(name.toLowerCase())] };
}

function setUpData(page) {
  restoreSelection = () => false;
  if (!page.querySelector(".yd-traces")) return;
  const data = JSON.parse(page.querySelector(".yd-traces").content.textContent);
  const tables = new Map(all(page, ".yd-data").map((table) => [table.dataset.file, dataTable(table)]));
  const { card, clear, showSteps, showRecord, showRule } = setUpCard(page, data, tables);
  const picker = page.querySelector(".yd-subject select");
  let selected;

  function choose(index) {
    if (!picker) return;
    picker.selectedIndex = index + 1;
    for (const row of all(page, ".yd-data tbody tr")) row.classList.toggle("yd-chosen", Boolean(row.dataset.subjects?.split(" ").includes(String(index))));
    const lacking = Object.entries(data.unshown[picker.value] ?? {}).map(([file, count]) => `${count} in ${file}`);
    page.querySelector(".yd-subject output").value = lacking.length ? `Further records of this subject are not shown: ${lacking.join(", ")}.` : "";
  }

  // `opened` has the key of each operand that was opened from the selection.
  function select(file, number, name, opened) {
    const own = tables.get(file);
    const cell = own?.cell(number, name);
    if (!cell) return false;
    const heading = own.row(0).cells[cell.cellIndex];
    const isOutput = heading.dataset.from !== undefined;
    if (!isOutput && !number) return false;
    const address = (keys) => `#why=${encodeURIComponent(file)}:${number}:${encodeURIComponent(name)}${keys.map((key) => `/${key}`).join("")}`;
    history.replaceState(history.state, "", address(opened));
    const subjects = cell.parentElement.dataset.subjects?.split(" ") ?? [];
    if (subjects.length === 1) choose(Number(subjects[0]));
    selected = isOutput ? heading.querySelector("a") : own.table.parentElement;
    cell.tabIndex = -1;
    if (number) selected = cell;
    const trail = opened.filter((key) => key in data.cells);
    const table = data.tables.findIndex(([, shown, kind]) => shown === file && kind === "dataset");
    const key = `${table}:${number}:${name}`;
    const link = isOutput && element("p", {}, element("a", { href: heading.querySelector("a").hash }, `Show ${name} in the mapping spec`),
      element("small", { className: "yd-key" }, element("span", { className: "yd-key-source" }, "goes into the value"), element("span", { className: "yd-key-deciding" }, "chooses its records")));
    if (isOutput && key in data.cells) showSteps(cell, [key, ...trail], (keys) => select(file, number, name, keys.slice(1)), link);
    else if (isOutput) showRule(cell, heading, number ? `No trace: ${data.reason}. ` : "", link);
    else if (trail.length > 1) showSteps(cell, trail, (keys) => select(file, number, name, keys));
    else showRecord(cell, `Record ${number} of ${file}`, data.records?.[`${number}:${file}`] ?? [], (keys) => select(file, number, name, keys));
    return true;
  }

  function hide() {
    clear();
    card.hidden = true;
  }

  card.addEventListener("dismiss", () => {
    if (card.hidden) return;
    if (card.contains(document.activeElement)) selected.focus({ preventScroll: true });
    hide();
    history.replaceState(history.state, "", location.pathname + location.search);
  });
  restoreSelection = () => {
    const [, file, number, name, opened] = SELECTION.exec(location.hash) ?? [];
    const text = (given) => new URLSearchParams(`t=${given}`).get("t");
    if (file && select(text(file), Number(number), text(name), opened.split("/").slice(1))) return true;
    hide();
    return false;
  };

  for (const [file, own] of tables) {
    const selectCell = (cell) => select(file, Number(cell.parentElement.dataset.n ?? 0), own.names[cell.cellIndex], []);
    own.table.addEventListener("click", (event) => {
      const cell = event.target.closest("td, th");
      if (!cell || !selectCell(cell)) return;
      event.preventDefault();
      event.stopPropagation();
      selected.focus({ preventScroll: true });
    });
    own.table.addEventListener("keydown", (event) => {
      const [cell, [down, right] = []] = [event.target.closest("td, th"), { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key]];
      const next = cell && own.table.rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + right];
      if (!next || !selectCell(next)) return;
      event.preventDefault();
      selected.focus({ preventScroll: true });
    });
  }
  if (!picker) return;
  picker.closest("p").hidden = false;
  picker.addEventListener("change", () => {
    choose(picker.selectedIndex - 1);
    for (const own of tables.values()) own.scrollToFirst(".yd-chosen");
  });
}

// A table that is wider than the paper is printed as several, each with the record's number.
function cutForPrint(table) {
  const rows = [...table.rows];
  const groups = [[]];
  let used = 0;
  for (const index of [...rows[0].cells].keys()) {
    const texts = rows.map((row) => row.cells[index].textContent);
    const longestWord = Math.max(...texts.flatMap((text) => text.split(" ")).map((word) => word.length));
    const width = Math.max(Math.min(Math.max(...texts.map((text) => text.length)), WIDEST_PRINTED), longestWord) + 2;
    if (used && used + width > PRINTED_WIDTH) groups.push([]), (used = 0);
    groups.at(-1).push(index);
    used += width;
  }
  const piece = (indices) => element("table", { className: "yd-table" }, ...[table.tHead, table.tBodies[0]].map((part) =>
    element(part.tagName, {}, ...[...part.rows].map((row) => element("tr", {},
      element("th", {}, row.dataset.n ?? "Record"),
      ...indices.map((index) => {
        const cell = element(row.cells[index].tagName, {}, row.cells[index].textContent);
        cell.classList.toggle("yd-derived", table.querySelectorAll("col")[index + 1].className !== "");
        cell.classList.toggle("yd-long", cell.textContent.length > WIDEST_PRINTED);
        return cell;
      }))))));
  table.parentElement.after(element("div", { className: "yd-printed" }, ...groups.map(piece)));
}

addEventListener("beforeprint", () => all(document, ".yd-file:not(:has(.yd-printed)) .yd-data").forEach(cutForPrint));
addEventListener("afterprint", () => all(document, ".yd-printed").forEach((pieces) => pieces.remove()));
addEventListener("keydown", (event) => event.key === "Escape" && document.querySelector(".yd-trace")?.dispatchEvent(new Event("dismiss")));
