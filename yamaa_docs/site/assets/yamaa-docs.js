// Tabs, tracing, filters and the review form. Every page can be read without this file.
(() => {
  "use strict";

  const LONGEST_LINK = 8000;
  const all = (root, selector) => [...root.querySelectorAll(selector)];

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Tabs

  function setUpTabs(tabs) {
    const panels = all(tabs, ":scope > section");
    if (!panels.length) return;
    const list = element("div", { className: "yd-tablist", role: "tablist" });
    panels.forEach((panel, index) => {
      const tab = element("button", { type: "button", role: "tab", id: `tab-${panel.id}` }, panel.firstElementChild.textContent);
      tab.setAttribute("aria-controls", panel.id);
      panel.role = "tabpanel";
      panel.setAttribute("aria-labelledby", tab.id);
      tab.addEventListener("click", () => choosePanel(panel));
      tab.addEventListener("keydown", (event) => {
        const to = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
        if (to === undefined) return;
        event.preventDefault();
        const next = panels.at(to % panels.length);
        choosePanel(next);
        document.getElementById(`tab-${next.id}`).focus();
      });
      list.append(tab);
    });
    tabs.prepend(list);
    tabs.classList.add("yd-live");
    openPanel(panels[0]);
  }

  // The address names the tab, so that a reload or a copied link comes back to it.
  function choosePanel(panel) {
    openPanel(panel);
    history.replaceState(history.state, "", `#${panel.id}`);
  }

  function openPanel(wanted) {
    for (const panel of all(wanted.parentElement, ":scope > section")) {
      const tab = document.getElementById(`tab-${panel.id}`);
      panel.classList.toggle("yd-open", panel === wanted);
      tab.ariaSelected = String(panel === wanted);
      tab.tabIndex = panel === wanted ? 0 : -1;
    }
  }

  // A link may lead into a closed tab or a closed details element.
  function reveal(hash) {
    const target = hash.length > 1 && document.getElementById(hash.slice(1));
    if (!target || !target.closest(".yd")) return;
    const panel = target.closest(".yd-live > section");
    if (panel) openPanel(panel);
    const details = target.closest("details");
    if (details) details.open = true;
    // Instant navigation leaves :target as it was.
    document.querySelector(".yd-target")?.classList.remove("yd-target");
    target.classList.add("yd-target");
    target.scrollIntoView();
  }

  // From a value to its rule, and from a subject to its rows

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

  // Filters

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
    apply();
  }

  // The review

  // The reviewer's own date and time, with their offset from UTC.
  function localTime(now) {
    const offset = -now.getTimezoneOffset();
    const clock = (milliseconds) => new Date(milliseconds).toISOString();
    return clock(now.getTime() + offset * 60000).slice(0, -1) + (offset < 0 ? "-" : "+") + clock(Math.abs(offset) * 60000).slice(11, 16);
  }

  // Someone who is logged out is sent on through an address that holds this one, encoded again.
  const fitsInLink = (address) => `${new URL(address).origin}/login?${new URLSearchParams({ return_to: address })}`.length <= LONGEST_LINK;

  function setUpReview(form) {
    const about = JSON.parse(form.dataset.review);
    const version = JSON.stringify([about.benchmark, about.digests]);
    const draftKey = `yamaa-docs:${location.pathname.replace(/index\.html$/, "")}`;
    const feedback = form.querySelector(".yd-feedback");
    const notice = form.querySelector(".yd-draft");
    const paste = form.querySelector(".yd-paste");
    const radios = all(form, "[type=radio]");
    const texts = all(form, "fieldset > .yd-field textarea, [name=reviewer]");
    const error = element("p", { className: "yd-error", role: "alert" });
    // Only a click on this version decides. A browser may tick a button itself, on Back or reload.
    let choices = {};
    // The review as it was last saved or submitted, for as long as its words are still in the form.
    let sent = null;
    const value = (name) => choices[name] ?? texts.find((field) => field.name === name)?.value.trim() ?? "";

    function tell(message) {
      feedback.textContent = message;
    }

    // Said beside the field, which may be a screen away from the buttons.
    function refuse(message, name) {
      const field = form.querySelector(`[name="${name}"]`);
      error.textContent = message;
      field.closest(".yd-choice, .yd-field").after(error);
      field.focus({ preventScroll: true });
      field.scrollIntoView({ block: "center" });
      return null;
    }

    function addComment({ variable = "", text = "" } = {}) {
      const row = form.querySelector("template").content.firstElementChild.cloneNode(true);
      const select = row.querySelector("select");
      // The variable may have gone since the draft was written.
      if (![...select.options].some((option) => option.value === variable)) select.append(element("option", {}, variable));
      select.value = variable;
      row.querySelector("textarea").value = text;
      form.querySelector(".yd-comments").append(row);
      return row;
    }

    const comments = () => all(form, ".yd-comments .yd-comment")
      .map((row) => ({ variable: row.querySelector("select").value, text: row.querySelector("textarea").value.trim() }))
      .filter((comment) => comment.text);

    function announce(message, action, label) {
      notice.hidden = !message;
      notice.querySelector("p").textContent = message;
      Object.assign(notice.querySelector("button"), { textContent: label, onclick: action });
    }

    function showChoices() {
      for (const radio of radios) radio.checked = choices[radio.name] === radio.value;
    }

    function showWords({ fields = {}, comments: listed = [] }) {
      for (const field of texts) field.value = fields[field.name] ?? (field.name === "reviewer" ? field.value : "");
      form.querySelector(".yd-comments").replaceChildren();
      // A question may have gone too. Its comment becomes a general one.
      const strays = Object.entries(fields).filter(([name, text]) => text && name.includes("comment") && !form.elements[name]);
      [...strays.map(([, text]) => ({ text })), ...listed].forEach(addComment);
    }

    function asDraft() {
      const fields = Object.fromEntries(texts.map((field) => [field.name, field.value]));
      return { version, written: localTime(new Date()), fields: { ...fields, ...choices }, comments: comments() };
    }

    function keep(draft) {
      try {
        if (draft) localStorage.setItem(draftKey, JSON.stringify(draft));
        else localStorage.removeItem(draftKey);
      } catch {
        if (draft) tell("This browser cannot keep a draft. Save your review before you leave the page.");
      }
    }

    function edited() {
      error.remove();
      if (!paste.hidden) tell("You have changed the review. Submit it again for the text to copy.");
      paste.hidden = true;
      paste.querySelector("textarea").value = "";
      sent = null;
      keep(asDraft());
    }

    function empty() {
      choices = {};
      showChoices();
      showWords({});
      announce("");
    }

    // Every tab of this page shows the one draft, so that none can write over another's words.
    function showDraft() {
      let draft;
      try {
        draft = JSON.parse(localStorage.getItem(draftKey));
      } catch {
        return;
      }
      if (!draft) return sent ? undefined : empty();
      sent = null;
      paste.hidden = true;
      // A decision belongs to the version that was read; only the words carry over to another.
      const isSameVersion = draft.version === version;
      if (isSameVersion) choices = Object.fromEntries(radios.filter((radio) => draft.fields[radio.name] === radio.value).map((radio) => [radio.name, radio.value]));
      showChoices();
      showWords(draft);
      const written = draft.written ? ` of ${draft.written.slice(0, 10)}` : "";
      const message = isSameVersion
        ? `This is your draft${written}. All of its comments will be part of the review.`
        : `This page has changed since your draft${written}. Your comments were kept: check that they still apply, and decide again.`;
      announce(message, () => { keep(null); empty(); }, "Discard the draft");
    }

    // A new decision after a saved one starts a new review, without the old one's objections.
    function choose(radio) {
      const earlier = sent;
      const isReversal = choices[radio.name] && choices[radio.name] !== radio.value;
      choices[radio.name] = radio.value;
      if (earlier && isReversal && (earlier.comments.length || texts.some((field) => field.name !== "reviewer" && field.value))) {
        showWords({});
        announce("The comments of the review that you saved have been cleared.", () => bringBack(earlier), "Bring them back");
      }
      edited();
    }

    function bringBack(earlier) {
      const { fields, comments: added } = asDraft();
      for (const { name } of texts.filter((field) => field.name !== "reviewer")) fields[name] = [earlier.fields[name], fields[name]].filter(Boolean).join("\n");
      showWords({ fields, comments: [...earlier.comments, ...added] });
      announce("");
      edited();
    }

    function review() {
      const answers = all(form, "[data-question]").map((set, index) => ({
        question: set.dataset.question, answer: value(`answer-${index + 1}`), comment: value(`comment-${index + 1}`),
      }));
      const decision = value("mapping");
      const judgesBenchmark = answers.length > 0 && (!decision || answers.some((one) => one.answer || one.comment));
      for (const [index, one] of judgesBenchmark ? answers.entries() : []) {
        if (!one.answer) return refuse(`Answer question ${index + 1}.`, `answer-${index + 1}`);
        if (one.answer === "disagree" && !one.comment) return refuse(`Say why you disagree with question ${index + 1}.`, `comment-${index + 1}`);
      }
      if (!judgesBenchmark && !decision) return refuse("Approve or reject the mapping spec.", "mapping");
      if (decision === "reject" && !value("mapping-comment") && !comments().length) return refuse("Say why you reject the mapping spec.", "mapping-comment");
      if (!value("reviewer")) return refuse("Give your name.", "reviewer");
      const undecided = !decision && value("mapping-comment") ? [{ variable: "Mapping spec", text: value("mapping-comment") }] : [];
      return {
        yamaa_docs_review: about.format,
        page: about.page,
        study: about.study,
        reviewer: value("reviewer"),
        decided: localTime(new Date()),
        worded_by: about.worded_by,
        benchmark: judgesBenchmark ? { digest: about.benchmark, answers } : null,
        mapping_spec: decision ? { decision, comment: value("mapping-comment"), digests: about.digests } : null,
        comments: [...undecided, ...comments()],
      };
    }

    function outcome(given) {
      const isApproved = given.benchmark?.answers.every((one) => one.answer === "agree");
      return [
        given.benchmark && `Benchmark ${isApproved ? "approved" : "needs rework"}.`,
        given.mapping_spec && `Mapping spec ${given.mapping_spec.decision === "approve" ? "approved" : "rejected"}.`,
      ].filter(Boolean).join(" ");
    }

    function saveFile(given) {
      const file = new Blob([`${JSON.stringify(given, null, 1)}\n`], { type: "application/json" });
      const link = element("a", { href: URL.createObjectURL(file), download: `review-${about.page.replaceAll("/", "-")}.json` });
      link.click();
      tell(`${outcome(given)} Saved as ${link.download}; send it to the study team.`);
    }

    function openDiscussion(given) {
      const record = JSON.stringify(given, null, 1).replaceAll("`", "\\u0060");
      const body = `${outcome(given)}\n\nKeep the block below as it is: it names the version that was reviewed.\n\n\`\`\`json\n${record}\n\`\`\`\n`;
      const address = (text) => `${about.discussions}/new?${new URLSearchParams({ category: about.category, title: `[${about.page}] Review by ${given.reviewer}`, body: text })}`;
      const fits = fitsInLink(address(body));
      paste.hidden = fits;
      paste.querySelector("textarea").value = body;
      window.open(address(fits ? body : ""), "_blank", "noopener");
      tell(fits ? `${outcome(given)} Finish by starting the Discussion in the new tab.` : "The review is too long for a link. Copy the text below into the Discussion in the new tab.");
    }

    function send(deliver) {
      const given = review();
      if (!given) return;
      deliver(given);
      sent = asDraft();
      keep(null);
      announce("");
    }

    form.addEventListener("input", (event) => (event.target.type === "radio" ? showChoices() : edited()));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("click", (event) => {
      const action = event.target.dataset.action;
      if (event.target.type === "radio") choose(event.target);
      if (action === "add") addComment().querySelector("select").focus();
      if (action === "save") send(saveFile);
      if (action === "submit") send(openDiscussion);
    });
    addEventListener("storage", (event) => form.isConnected && event.key === draftKey && showDraft());
    addEventListener("pageshow", (event) => form.isConnected && (event.persisted ? showDraft() : showChoices()));
    showDraft();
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
    reveal(location.hash);
  }

  // Instant navigation fires no hashchange, so clicks are watched as well.
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a");
    const href = link?.href.baseVal ?? link?.href;
    const address = href && new URL(href, location.href);
    if (address && address.pathname === location.pathname && !event.target.closest(".yd-data")) reveal(address.hash);
  }, true);
  addEventListener("keydown", (event) => event.key === "Escape" && clearTrace());
  addEventListener("hashchange", () => reveal(location.hash));
  if (window.document$) window.document$.subscribe(setUp);
  else if (document.readyState === "loading") addEventListener("DOMContentLoaded", setUp);
  else setUp();
})();
