// The card that says why a value is what it is. The build has worked out every step; this draws them.
const MARKS = ["yd-is-source", "yd-is-deciding", "yd-is-traced"];
const MOST_CARD_ROWS = 8;

function setUpCard(page, data, tables) {
  const card = page.querySelector(".yd-trace");
  const parts = (key) => key.split(":").map((part, index) => (index < 2 ? Number(part) : part));
  const shown = (table) => tables.get(data.tables[table][1]);
  // An input that another dataset of the page makes leads on to that dataset's cell.
  const resolved = (key) => (typeof data.cells[key]?.[1] === "string" ? data.cells[key][1] : key);

  const shapes = data.shapes.map((html) => element("template", { innerHTML: html }).content.firstChild);
  const shape = (key) => shapes[data.cells[resolved(key)]?.[1]];

  function label(key) {
    const [table, , field] = parts(key);
    return data.tables[table][2] === "input" ? `${data.tables[table][0]}.${field}` : (shape(key)?.title ?? field);
  }

  // Everything behind a cell. What only chose the records decides, and so does all that is behind it.
  function mark(key, name, done) {
    key = resolved(key);
    if (done.has(name + key)) return;
    done.add(name + key);
    const [table, number, field] = parts(key);
    shown(table)?.cell(number, field)?.classList.add(name);
    const [, , operands = [], used = [], seen = []] = data.cells[key] ?? [];
    const choosing = shape(key)?.dataset.by.split(" ");
    operands.forEach((operand, index) => mark(operand, choosing.includes(String(index)) ? "yd-is-deciding" : name, done));
    for (const [blocks, as] of [[used, name], [seen, "yd-is-deciding"]]) {
      for (const block of blocks.filter((one) => !done.has(as + one) && done.add(as + one))) {
        const [of, numbers, fields] = data.blocks[block];
        for (const one of numbers) for (const each of fields) mark(`${of}:${one}:${each}`, as, done);
      }
    }
  }

  function opener(key, open, text = label(key)) {
    const value = element("span", {}, ` (${data.cells[key][0]})`);
    return element("button", { type: "button", className: "yd-operand", onclick: () => open(key) }, text, value);
  }

  function recordLink(table, number, text) {
    const row = shown(table)?.row(number);
    if (!row) return text;
    return element("button", { type: "button", className: "yd-operand", onclick: () => bringIntoView(row, card) }, text);
  }

  // The records that a step looked at, with those that it took in front if there are many.
  function recordTable(table, used, seen, open) {
    const fields = [...new Set([...seen, ...used].flatMap((block) => block[2]))];
    const taken = new Set(used.flatMap((block) => block[1]));
    const numbers = [...new Set([...taken, ...seen.flatMap((block) => block[1])])];
    const total = Math.max(numbers.length, ...[...used, ...seen].map((block) => block[3]));
    const rows = numbers.slice(0, MOST_CARD_ROWS).sort((a, b) => a - b).map((number) => {
      const cells = fields.map((field) => {
        const key = `${table}:${number}:${field}`;
        const text = shown(table)?.cell(number, field)?.textContent ?? data.cells[key]?.[0] ?? "not shown";
        const opens = data.cells[resolved(key)]?.length > 1;
        return element("td", {}, opens ? element("button", { type: "button", className: "yd-operand", onclick: () => open(key) }, text) : text);
      });
      const heading = element("th", { scope: "row" }, recordLink(table, number, String(number)), taken.has(number) && seen.length ? " ✓" : "");
      return element("tr", { className: taken.has(number) ? "yd-used" : "" }, heading, ...cells);
    });
    const [name, file] = data.tables[table];
    const head = [`${name} record`, ...fields].map((title) => element("th", { scope: "col" }, title));
    const count = Math.max(taken.size, ...used.map((block) => block[3]));
    const caption = [seen.length && `Of ${total} looked at in ${file || name}, ${count || "none"} ${count > 1 ? "are" : "is"} taken.`, total > rows.length && `${rows.length} are listed.`];
    return element("div", { className: "yd-scroll", tabIndex: 0 },
      element("table", { className: "yd-table" }, element("caption", {}, caption.filter(Boolean).join(" ")), element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows)));
  }

  function step(key, open) {
    const [table, number] = parts(key);
    const [value, , operands = [], ...reach] = data.cells[resolved(key)];
    const list = shape(key)?.cloneNode(true);
    const [name, file, kind] = data.tables[table];
    if (!list) {
      const place = recordLink(table, number, `record ${number} of ${file || name}`);
      return [element("p", {}, ...(kind === "input" ? ["Read from ", place, "."] : ["Not traced: ", place, " is not among those shown."]))];
    }
    list.removeAttribute("title");
    const named = new Set(all(list, "button").map((slot) => Number(slot.value)));
    for (const slot of all(list, "button")) slot.replaceWith(opener(operands[slot.value], open, slot.textContent));
    for (const result of all(list, "output")) result.replaceWith(element("samp", {}, value));
    for (const line of all(list, ".yd-taken, .yd-failed")) {
      const isTaken = line.classList.contains("yd-taken");
      line.prepend(element("span", { className: "yd-verdict", role: "img", ariaLabel: isTaken ? "Applies:" : "Does not apply:" }, isTaken ? "✓" : "✗"));
    }
    const rest = operands.filter((_, index) => !named.has(index)).flatMap((operand) => [", ", opener(operand, open)]);
    const [used, seen] = [0, 1].map((index) => (reach[index] ?? []).map((block) => data.blocks[block]));
    const listed = [...new Set([...used, ...seen].map((block) => block[0]))];
    const own = (blocks, of) => blocks.filter((block) => block[0] === of);
    return [
      list,
      ...(rest.length ? [element("p", {}, "Also read: ", ...rest.slice(1), ".")] : []),
      ...listed.map((of) => recordTable(of, own(used, of), own(seen, of), open)),
    ];
  }

  function clear() {
    for (const marked of all(page, MARKS.map((name) => `.${name}`).join())) marked.classList.remove(...MARKS);
  }

  function show(selected, heading, ...content) {
    const close = element("button", { type: "button", className: "yd-button", onclick: () => card.dispatchEvent(new Event("dismiss")) }, "Close");
    const hadFocus = card.contains(document.activeElement);
    card.replaceChildren(close, element("p", { className: "yd-trace-head", tabIndex: -1 }, ...heading), ...content);
    card.hidden = false;
    card.scrollTop = 0;
    if (hadFocus) card.children[1].focus({ preventScroll: true });
    selected.classList.add("yd-is-traced");
    for (const table of tables.values()) table.scrollToFirst(".yd-is-traced", ".yd-is-source", ".yd-is-deciding", ".yd-chosen");
    bringIntoView(selected, card);
  }

  // `trail` has the selected cell, and then each operand that was opened.
  function showSteps(selected, trail, go, ...after) {
    clear();
    const key = trail.at(-1);
    mark(key, "yd-is-source", new Set());
    const back = trail.slice(0, -1).flatMap((earlier, index) => [
      element("button", { type: "button", className: "yd-operand", onclick: () => go(trail.slice(0, index + 1)) }, label(earlier)), " › "]);
    const [table, number, field] = parts(resolved(key));
    const [name, , kind] = data.tables[table];
    const about = [data.labels[`${table}:${field}`], `${name} record ${number}`].filter(Boolean);
    const place = element("small", {}, kind === "dataset" ? about.join(", ") : "");
    const heading = [...back, element("strong", {}, label(key)), ...(data.cells[key][0] ? [" = ", element("samp", {}, data.cells[key][0])] : []), place];
    show(selected, heading, element("div", {}, ...step(key, (next) => go([...trail, next]))), ...after);
  }

  function showRecord(row, heading, keys, go) {
    clear();
    for (const key of keys) mark(key, "yd-is-source", new Set());
    const verdict = keys.some((key) => label(key) === "Kept") ? "" : " makes no record";
    const steps = keys.flatMap((key) => step(key, (next) => go([key, next])));
    const idle = element("p", {}, data.records ? "No dataset's records are built from this file." : `No trace: ${data.reason}.`);
    show(row, [element("strong", {}, heading), keys.length ? verdict : ""], element("div", {}, ...(keys.length ? steps : [idle])));
  }

  function showRule(selected, heading, why, link) {
    clear();
    const [values, choices] = [["from", "yd-is-source"], ["by", "yd-is-deciding"]].map(([field, name]) =>
      heading.dataset[field].split(" ").filter(Boolean).map((place) => {
        const [number, index] = place.split(".");
        const { rows } = all(page, ".yd-data")[number];
        for (const row of rows) row.cells[index].classList.add(name);
        return rows[0].cells[index].firstChild.textContent;
      }));
    const row = document.getElementById(heading.querySelector("a").hash.slice(1));
    const listed = (opening, names) => (names.length ? `${opening} ${[...new Set(names)].join(", ")}. ` : "");
    show(selected, [element("strong", {}, heading.firstChild.textContent), " ", row.querySelector("th + td").textContent],
      element("div", {}, ...row.querySelector(".yd-main").cloneNode(true).childNodes),
      element("p", {}, why, listed("Made from", values), listed("Its records are chosen by", choices)), link);
  }

  return { card, clear, showSteps, showRecord, showRule };
}

// The card lies over the foot of the window.
function bringIntoView(target, card) {
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
  const [box, top] = [target.getBoundingClientRect(), card.hidden ? innerHeight : card.getBoundingClientRect().top];
  const header = document.querySelector(".md-header")?.getBoundingClientRect().bottom ?? 0;
  if (box.bottom > top - 8) scrollBy(0, box.bottom - top + 8);
  else if (box.top < header) scrollBy(0, box.top - header - 8);
}
