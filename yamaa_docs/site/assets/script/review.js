// The review form, its draft, and saving or submitting it.
const LONGEST_LINK = 8000;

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
  if (about.roles?.length && !form.elements.role) {
    const label = element("label", { className: "yd-field yd-name" }, "Your role");
    const select = label.appendChild(element("select", { name: "role" }));
    select.append(element("option", { value: "" }, "(none of these)"), ...about.roles.map((role) => element("option", { value: role }, role)));
    form.querySelector(".yd-name").after(label);
  }
  const texts = all(form, "fieldset > .yd-field textarea, [name=reviewer], [name=role]");
  const isWho = (field) => ["reviewer", "role"].includes(field.name);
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
    for (const field of texts) field.value = fields[field.name] ?? (isWho(field) ? field.value : "");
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
    if (earlier && isReversal && (earlier.comments.length || texts.some((field) => !isWho(field) && field.value))) {
      showWords({});
      announce("The comments of the review that you saved have been cleared.", () => bringBack(earlier), "Bring them back");
    }
    edited();
  }

  function bringBack(earlier) {
    const { fields, comments: added } = asDraft();
    for (const { name } of texts.filter((field) => !isWho(field))) fields[name] = [earlier.fields[name], fields[name]].filter(Boolean).join("\n");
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
      ...(value("role") && { role: value("role") }),
      ...(!decision && comments().length > 0 && { shown: about.digests }),
      decided: localTime(new Date()),
      worded_by: about.worded_by,
      benchmark: judgesBenchmark ? { digest: about.benchmark, answers } : null,
      mapping_spec: decision ? { decision, comment: value("mapping-comment"), digests: about.digests } : null,
      comments: [...undecided, ...comments()],
    };
  }

  function outcome(given) {
    const isApproved = given.benchmark?.answers.every((one) => one.answer === "agree");
    // A rejection whose only reasons are about some datasets' variables is of those alone.
    const named = [...new Set(given.comments.map((comment) => comment.variable.split(".")[0]))];
    const datasets = Object.keys(about.digests);
    const isPartial = !given.mapping_spec?.comment && named.length < datasets.length && named.every((name) => datasets.includes(name));
    const rejected = isPartial ? `of ${named.join(" and ")} rejected` : "rejected";
    return [
      given.benchmark && `Benchmark ${isApproved ? "approved" : "needs rework"}.`,
      given.mapping_spec && `Mapping spec ${given.mapping_spec.decision === "approve" ? "approved" : rejected}.`,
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
