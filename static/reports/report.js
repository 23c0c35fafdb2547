// Switches layers and steps between findings. The server has marked the text, so no offsets are counted here.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const report = byId("report");
  const text = byId("work-text");
  const dock = byId("dock");
  const finding = byId("finding");
  const position = byId("position");
  const tiles = [...report.querySelectorAll("[data-tile]")];
  // A finding's key starts with a letter that tells its layer. Flags ("f") show in every layer.
  const LAYER_OF = { m: "reuse", x: "reuse", l: "reuse", a: "generated", g: "grammar", p: "coherence", c: "review" };
  const RETURN_TO = `return-to:${location.pathname}`;
  let selected = null;
  let card = null;

  const words = (list) => (list || "").split(" ").filter(Boolean);
  const layerOf = (key) => LAYER_OF[key[0]] ?? report.dataset.layer;
  const marksOf = (key) => text.querySelectorAll(`[data-f~="${CSS.escape(key)}"]`);
  const steps = () => words(report.querySelector(`[data-panel="${report.dataset.layer}"]`).dataset.steps);

  function showLayer(name) {
    if (name === report.dataset.layer) return;
    report.dataset.layer = name;
    tiles.forEach((tile) => (tile.ariaCurrent = tile.dataset.tile === name ? "true" : null));
    report.querySelectorAll("[data-panel]").forEach((panel) => (panel.hidden = panel.dataset.panel !== name));
    report.querySelector(".panels").scrollTop = 0;
    const address = new URL(location);
    address.searchParams.set("layer", name);
    history.replaceState(null, "", address);
    clear();
  }

  function clear() {
    text.querySelectorAll(".selected").forEach((mark) => mark.classList.remove("selected"));
    selected = card = null;
    finding.replaceChildren();
    updateDock();
  }

  function updateDock() {
    const all = steps();
    const number = all.indexOf(selected) + 1;
    dock.hidden = !selected && !all.length;
    dock.classList.toggle("open", Boolean(selected));
    position.value = position.dataset[number ? "of" : "all"].replace("{number}", number).replace("{count}", all.length);
    byId("comment-on")?.toggleAttribute("hidden", !card?.dataset.end);
    byId("exclude-passage")?.toggleAttribute("hidden", card?.dataset.excludable === undefined);
  }

  async function cardOf(key) {
    const present = byId(`card-${key}`);
    if (present) return present;
    const address = new URL(location);
    address.searchParams.set("pair", key.slice(1));
    const response = await fetch(address).catch(() => null);
    if (!response?.ok || response.redirected) return null;
    const fetched = new DOMParser().parseFromString(await response.text(), "text/html").body.firstElementChild;
    return byId("cards").appendChild(fetched);
  }

  async function select(key) {
    showLayer(layerOf(key));
    text.querySelectorAll(".selected").forEach((mark) => mark.classList.remove("selected"));
    selected = key;
    const marks = marksOf(key);
    marks.forEach((mark) => mark.classList.add("selected"));
    const found = await cardOf(key);
    if (selected !== key) return;
    card = found;
    const copy = document.createElement("div");
    copy.append(...(card ? card.cloneNode(true).childNodes : [finding.dataset.failed]));
    finding.replaceChildren(copy);
    finding.scrollTop = 0;
    updateDock();
    if (marks.length) reveal(marks[0]);
  }

  // Scrolls only if the mark is out of sight or under the dock.
  function reveal(element) {
    const { top } = element.getBoundingClientRect();
    const room = innerHeight - dock.offsetHeight;
    if (top < 56 || top > room - 110) scrollBy(0, top - room * 0.25);
  }

  function step(by) {
    const all = steps();
    if (!all.length) return;
    let at = all.indexOf(selected);
    if (at < 0) {
      // Go on from what is selected, or else from where the reader has scrolled to.
      const from = (selected && marksOf(selected)[0]?.getBoundingClientRect().top) || 0;
      const ahead = all.findIndex((key) => marksOf(key)[0]?.getBoundingClientRect().top >= from);
      at = (ahead < 0 ? all.length : ahead) - (by > 0 ? 1 : 0);
    }
    select(all[(at + by + all.length) % all.length]);
  }

  // Neighbouring pairs of sentences, weak or not, for readers who have no pointer.
  function stepPair(by) {
    const key = `p${selected?.startsWith("p") ? Number(selected.slice(1)) + by : 0}`;
    if (marksOf(key).length) select(key);
  }

  function openDialog(button) {
    const dialog = byId(button.dataset.dialog);
    const about = button.dataset.source ? button.dataset : { ...card.dataset, name: card.querySelector(".quote")?.textContent };
    for (const name of ["source", "start", "end"]) {
      const field = dialog.querySelector(`[name="${name}"]`);
      if (field) field.value = about[name] ?? "";
    }
    dialog.querySelector('[name="layer"]').value = report.dataset.layer;
    const subject = [...(about.name ?? "").trim()];
    dialog.querySelector("[data-subject]").textContent = subject.slice(0, 200).join("") + (subject.length > 200 ? "…" : "");
    dialog.showModal();
  }

  function selectOnChart(chart, event) {
    const box = chart.getBoundingClientRect();
    const left = (chart.dataset.left / chart.viewBox.baseVal.width) * box.width;
    const along = Math.min(Math.max((event.clientX - box.left - left) / (box.width - left), 0), 0.9999);
    select(`p${Math.floor(along * chart.dataset.pairs)}`);
  }

  function goToSection(start) {
    const paragraphs = [...text.children];
    const target = paragraphs.findLast((paragraph) => Number(paragraph.dataset.start) <= start) ?? paragraphs[0];
    scrollBy(0, target.getBoundingClientRect().top - 64);
  }

  report.addEventListener("click", (event) => {
    const near = (selector) => event.target.closest(selector);
    let hit;
    if ((hit = near("[data-tile]"))) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      showLayer(hit.dataset.tile);
    } else if ((hit = near("[data-step]"))) step(Number(hit.dataset.step));
    else if ((hit = near("[data-dialog]"))) openDialog(hit);
    else if ((hit = near("[data-close]"))) hit.closest("dialog").close();
    else if (near("#close-dock")) clear();
    else if ((hit = near("[data-go]"))) {
      const keys = words(hit.dataset.go);
      if (keys.length) select(keys[(keys.indexOf(selected) + 1) % keys.length]);
    } else if ((hit = near("[data-at]"))) goToSection(Number(hit.dataset.at));
    else if ((hit = near(".chart"))) selectOnChart(hit, event);
    else if ((hit = near("[data-f]")) && getSelection().isCollapsed) {
      const key = words(hit.dataset.f).find((one) => layerOf(one) === report.dataset.layer);
      if (key) select(key);
    }
  });

  // By `code`, so that the keys work in a Russian or Armenian layout too.
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
    const tile = report.querySelector(".tiles").children[Number(event.code.match(/^Digit(\d)$/)?.[1]) - 1];
    const by = { KeyJ: 1, KeyK: -1 }[event.code];
    if (tile) showLayer(tile.dataset.tile);
    else if (by && event.shiftKey && report.dataset.layer === "coherence") stepPair(by);
    else if (by) step(by);
    else if (event.code === "Escape") clear();
    else return;
    event.preventDefault();
  });

  // A form reloads the page, and the reader should find their place again.
  report.addEventListener("submit", ({ target }) => {
    if (!target.closest("dialog") || !selected || target.elements.source?.value) return;
    const kept = target.closest("#comment-dialog") ? selected : null;
    sessionStorage.setItem(RETURN_TO, JSON.stringify({ key: kept, start: Number(card.dataset.start) }));
  });

  // Deep in a long work the tiles are out of reach, so a slim bar stands in for them.
  new IntersectionObserver((entries) => {
    byId("layer-bar").hidden = entries.at(-1).boundingClientRect.bottom > 0;
  }).observe(report.querySelector(".tiles"));

  updateDock();
  const place = JSON.parse(sessionStorage.getItem(RETURN_TO));
  sessionStorage.removeItem(RETURN_TO);
  if (place && !document.querySelector(".notice.error")) {
    const excluded = byId("cards").querySelector(`[id^="card-x"][data-start="${place.start}"]`);
    const key = place.key ?? excluded?.id.replace("card-", "");
    if (key) select(key);
  }
})();
