// Tabs, and links that lead into them.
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
function reveal(hash, mayScroll = true) {
  const target = hash.length > 1 && document.getElementById(hash.slice(1));
  if (!target || !target.closest(".yd")) return;
  const panel = target.closest(".yd-live > section");
  if (panel) openPanel(panel);
  const details = target.closest("details");
  if (details) details.open = true;
  // Instant navigation leaves :target as it was.
  document.querySelector(".yd-target")?.classList.remove("yd-target");
  target.classList.add("yd-target");
  if (mayScroll) target.scrollIntoView();
}
