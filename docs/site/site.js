// Improves pages that already work without it: a modal drawer, the filter, arrow keys, copying.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function setUpDrawer() {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  let opener = null;

  function follow() {
    const drawer = document.getElementById(location.hash.slice(1));
    if (!drawer?.matches(".drawer")) return dialog.close();
    const link = `a.tile[href="${location.hash}"]`;
    if (!opener?.matches(link)) opener = document.querySelector(link);
    if (!dialog.open) opener?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const copy = drawer.cloneNode(true);
    copy.removeAttribute("id");
    all("pre", copy).forEach(setUpCommand);
    dialog.replaceChildren(copy);
    dialog.setAttribute("aria-label", drawer.querySelector("h2").textContent);
    if (!dialog.open) dialog.showModal();
    copy.querySelector(".close").focus();
  }

  function dismiss(event) {
    event.preventDefault();
    history.replaceState(null, "", location.pathname + location.search);
    dialog.close();
    opener?.focus();
  }

  document.addEventListener("click", (event) => {
    if (event.target === dialog || event.target.closest(".close")) return dismiss(event);
    const tile = event.target.closest('a.tile[href^="#"]');
    if (!tile || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    opener = tile;
    history.pushState(null, "", tile.hash);
    follow();
  });
  dialog.addEventListener("cancel", dismiss);
  addEventListener("hashchange", follow);
  // Not before the load ends: the browser's own jump to the fragment would take the focus away.
  addEventListener("load", follow);
}

// A matrix's cells are one stop for the Tab key, since there are hundreds of them.
function makeTabStop(table, tile = table.querySelector("tr:not([hidden]) a.tile")) {
  for (const each of all("a.tile", table)) each.tabIndex = each === tile ? 0 : -1;
}

function setUpArrows(table) {
  makeTabStop(table);
  table.addEventListener("focusin", ({ target }) => {
    if (target.matches(".tile")) makeTabStop(table, target);
  });
  table.addEventListener("keydown", (event) => {
    const tile = event.target;
    if (!tile.matches(".tile") || event.altKey || event.ctrlKey || event.metaKey) return;
    const row = all("a.tile", tile.closest("tr"));
    const place = tile.closest("td").cellIndex + 1;
    const column = all(`tr:not([hidden]) > :nth-child(${place}) > a.tile`, table);
    const moves = {
      ArrowLeft: row[row.indexOf(tile) - 1],
      ArrowRight: row[row.indexOf(tile) + 1],
      ArrowUp: column[column.indexOf(tile) - 1],
      ArrowDown: column[column.indexOf(tile) + 1],
      Home: row[0],
      End: row.at(-1),
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    moves[event.key]?.focus();
  });
}

function setUpFilter(form) {
  const rows = all("tr[data-search]");
  const hasRows = (section) => Boolean(section.querySelector("tr[data-search]:not([hidden])"));

  function apply() {
    const words = form.elements.text.value.toLowerCase().split(/\s+/);
    const kind = form.elements.kind.value;
    for (const row of rows) {
      const isNamed = words.every((word) => row.dataset.search.toLowerCase().includes(word));
      row.hidden = !isNamed || (kind !== "" && !row.querySelector(`.tile.${kind}`));
    }
    for (const group of all(".group")) group.hidden = !hasRows(group);
    for (const note of all(".no-match")) note.hidden = hasRows(note.parentElement);
    for (const table of all(".matrix")) makeTabStop(table);
    const shown = rows.filter((row) => !row.hidden).length;
    form.querySelector("output").value = `${shown} of ${rows.length} rows`;
  }

  form.hidden = false;
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", apply);
}

function setUpCommand(block) {
  // A box for each word, so that no line ends inside an --option.
  const box = (word) => Object.assign(document.createElement("span"), { textContent: word });
  const parts = block.textContent.split(/(\s)/);
  block.replaceChildren(...parts.map((part) => (part.trim() ? box(part) : part)));
  if (!navigator.clipboard) return;
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.className = "copy";
  button.addEventListener("click", () =>
    navigator.clipboard.writeText(block.textContent).then(
      () => (button.textContent = "Copied"),
      () => getSelection().selectAllChildren(block),
    ),
  );
  block.after(button);
}

// Only the browser knows where the site is published.
function completeAddresses(block) {
  if (!location.protocol.startsWith("http")) return;
  const root = new URL(block.dataset.relativeTo, location.href);
  block.textContent = block.textContent.replaceAll("](", () => `](${root}`);
}

document.documentElement.classList.add("scripted");
all("[data-relative-to]").forEach(completeAddresses);
all("main pre").forEach(setUpCommand);
all(".matrix").forEach(setUpArrows);
all(".filter").forEach(setUpFilter);
if (document.querySelector(".drawer")) setUpDrawer();
