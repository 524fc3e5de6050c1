// Improves pages that already work without it. `memsuite render` joins these files into site.js.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
const ROOT = new URL(".", document.currentScript.src);
const PAGE = location.pathname;

// The clipboard is missing on a page without HTTPS, and a browser may refuse it.
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function setUpCommand(block) {
  // A box for each word, so that no line ends inside an --option.
  const parts = block.textContent.split(/(\s)/);
  block.replaceChildren(...parts.map((part) => (part.trim() ? make("span", { textContent: part }) : part)));
  const button = make("button", { textContent: "Copy", className: "copy" });
  button.addEventListener("click", async () => {
    if (await copy(block.textContent)) button.textContent = "Copied";
    else getSelection().selectAllChildren(block);
  });
  block.after(button);
}

function setUpPermalink(link) {
  const status = make("span", { className: "status", role: "status" });
  link.parentElement.append(status);
  link.addEventListener("click", async (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    if (await copy(link.href)) return status.replaceChildren("Link copied.");
    const address = make("samp", { textContent: link.href });
    status.replaceChildren("The browser would not copy it. Here it is:", address);
    getSelection().selectAllChildren(address);
  });
}

// Until the repository is filled in, only the browser knows where the site is published.
function completeAddresses(block) {
  if (!ROOT.protocol.startsWith("http")) return;
  block.textContent = block.textContent.replaceAll(block.dataset.placeholder, () => ROOT);
}

// A cell's drawer lives on its store's page, and other pages borrow it from there. They do so
// through a frame, since a page that was opened from a disk may not fetch.
const LENDER = "memsuite-cells";
const borrowed = new Map();
const linkedPages = new Set(all("main a").map((link) => link.href.split("#")[0]));

function lendDrawers() {
  for (const link of all(".drawer a:not(.close)")) link.href = link.href;
  parent.postMessage(all(".drawer").map((drawer) => drawer.outerHTML).join(""), "*");
}

function borrowDrawers(page) {
  return new Promise((resolve) => {
    const frame = make("iframe", { name: LENDER, hidden: true, src: page });
    const finish = (drawers) => {
      removeEventListener("message", receive);
      frame.remove();
      resolve(drawers);
    };
    const receive = ({ source, origin, data }) => {
      const isOurs = source === frame.contentWindow && (origin === ROOT.origin || ROOT.protocol === "file:");
      if (isOurs) finish(make("template", { innerHTML: data }).content);
    };
    addEventListener("message", receive);
    frame.addEventListener("load", () => setTimeout(finish, 1000, null));
    document.body.append(frame);
  });
}

// A fragment is STORE/ATTACK, or STORE/RELEASE/ATTACK.
function cellNamed(hash) {
  const [, store, release, attack] = hash.match(/^#([\w.-]+)\/(?:([\w.-]+)\/)?([\w.-]+)$/) ?? [];
  if (!store) return null;
  const page = new URL(`stores/${store}.html`, ROOT).href;
  const isHere = document.querySelector(`.drawer[id^="${store}/"]`) !== null;
  const isKnown = isHere || linkedPages.has(page);
  return isKnown ? { id: hash.slice(1), lastingId: `${store}/${attack}`, release, page, isHere } : null;
}

// Gives a copy, and the latest release's if the one that was asked for has left the record.
async function drawerOf(cell) {
  if (!cell.isHere && !borrowed.has(cell.page)) borrowed.set(cell.page, borrowDrawers(cell.page));
  const drawers = cell.isHere ? document : await borrowed.get(cell.page);
  if (!drawers) {
    borrowed.delete(cell.page);
    throw new Error(`${cell.page} did not load`);
  }
  const exact = drawers.getElementById(cell.id)?.closest(".drawer");
  const found = exact ?? drawers.getElementById(cell.lastingId);
  if (!found) return null;
  const drawer = document.importNode(found, true);
  if (!exact) {
    const textContent = `This link was made for release ${cell.release}. Here is the latest on record.`;
    drawer.querySelector("h2").after(make("p", { className: "notice", textContent }));
  }
  return drawer;
}

// An open cell is one step in the history, and closing it takes that step back. The step has the
// cell's own address, on its store's page, since only that shows the evidence without JavaScript.
function setUpDrawer() {
  const dialog = document.body.appendChild(make("dialog"));
  let opener = null;
  let wanted = null;
  let scrolledTo = null;
  let leaving = null;
  let openedAt = 0;
  let pressedOutside = false;

  async function open(cell) {
    wanted = cell;
    const tile = `a.tile[href$="#${cell.id}"]`;
    if (!opener?.matches(tile)) opener = all(tile).find((each) => !each.closest("details:not([open])")) ?? opener;
    if (!dialog.open) {
      opener?.scrollIntoView({ block: "nearest", inline: "nearest" });
      scrolledTo = [scrollX, scrollY];
      openedAt = performance.now();
    }
    if (!cell.isHere) show(loading());
    try {
      const drawer = await drawerOf(cell);
      if (wanted !== cell) return;
      if (drawer) show(drawer);
      else hide();
    } catch {
      if (wanted !== cell) return;
      history.replaceState(null, "", location.href);
      if (location.pathname === PAGE) location.replace(`${cell.page}#${cell.id}`);
      else location.reload();
    }
  }

  function loading() {
    const drawer = make("section", { className: "drawer", ariaBusy: "true" });
    drawer.append(
      make("a", { className: "close", href: "#!", textContent: "Close" }),
      make("h2", { role: "status", textContent: "Loading the evidence…" }),
    );
    return drawer;
  }

  function show(drawer) {
    for (const each of [drawer, ...all("[id]", drawer)]) each.removeAttribute("id");
    all("pre", drawer).forEach(setUpCommand);
    all(".permalink", drawer).forEach(setUpPermalink);
    dialog.replaceChildren(drawer);
    dialog.setAttribute("aria-label", drawer.querySelector("h2").textContent);
    if (!dialog.open) dialog.showModal();
    drawer.querySelector(".close").focus();
  }

  function hide() {
    wanted = null;
    if (!dialog.open) return;
    dialog.close();
    opener?.focus({ preventScroll: true });
  }

  function follow() {
    // After a reload at a cell's address, the step before it belongs to another page.
    if (![location.pathname, history.state?.over].includes(PAGE)) return location.reload();
    const cell = cellNamed(location.hash);
    if (cell) return cell.id === wanted?.id || open(cell);
    const isLink = dialog.open && !leaving && !history.state?.isUnder;
    const position = scrolledTo;
    scrolledTo = null;
    hide();
    // The browser would go to the fragment of the earlier address, such as the top of the table.
    if (isLink) document.getElementById(location.hash.slice(1))?.scrollIntoView();
    else if (position) requestAnimationFrame(() => returnTo(position));
  }

  function returnTo(position) {
    if (dialog.open) return;
    scrollTo(...position);
    opener?.focus({ preventScroll: true });
  }

  // The drawer closes at once, whatever becomes of the history.
  function dismiss(event) {
    event.preventDefault();
    hide();
    if (leaving) return;
    if (!history.state?.over) {
      scrolledTo = null;
      return history.replaceState(null, "", PAGE + location.search);
    }
    leaving = new Promise((resolve) => {
      addEventListener("popstate", resolve, { once: true });
      setTimeout(resolve, 1000);
    }).then(() => (leaving = null));
    history.back();
  }

  // Or the browser would take a link to the store's page for a move within this one.
  function dropCellsAddress() {
    if (location.pathname === PAGE) return;
    history.replaceState(history.state, "", PAGE + history.state.query + location.hash);
  }

  async function go(link) {
    await leaving;
    const cell = cellNamed(link.hash);
    const isReplacing = dialog.open;
    if (!isReplacing) opener = link;
    open(cell);
    if (isReplacing) {
      const isOwn = location.pathname !== PAGE;
      return history.replaceState(history.state, "", isOwn ? link.href : link.hash);
    }
    history.replaceState({ isUnder: true }, "", cellNamed(location.hash) ? PAGE + location.search : location.href);
    // A page from a disk may change only its fragment.
    history.pushState({ over: PAGE, query: location.search }, "", ROOT.protocol === "file:" ? link.hash : link.href);
  }

  // The second half of a double click lands on whatever the first half has opened.
  const isSecondHalf = (event) => event.detail > 1 && performance.now() - openedAt < 1000;
  dialog.addEventListener("mousedown", (event) => isSecondHalf(event) && event.preventDefault());
  dialog.addEventListener("click", (event) => {
    if (!isSecondHalf(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
  // A selection that is dragged out of the drawer also ends in a click on the dialog.
  dialog.addEventListener("pointerdown", ({ target }) => (pressedOutside = target === dialog));
  dialog.addEventListener("pointerup", ({ target }) => (pressedOutside &&= target === dialog));
  dialog.addEventListener("click", (event) => {
    if (event.defaultPrevented) return;
    if (event.target === dialog ? pressedOutside : event.target.closest(".close")) dismiss(event);
    else if (event.target.closest("a:not(.to-cell)") && isPlainClick(event)) dropCellsAddress();
  });
  dialog.addEventListener("cancel", dismiss);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a.tile, a.to-cell");
    if (!link || event.defaultPrevented || !isPlainClick(event)) return;
    event.preventDefault();
    go(link);
  });
  // The icon must not follow the address to another folder.
  for (const icon of all("link[rel=icon]")) icon.href = icon.href;
  addEventListener("popstate", follow);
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

// Headings cannot stick to the screen from inside a box that scrolls sideways, so a copy does.
function setUpHeadings(box) {
  const table = box.querySelector("table");
  const headings = table.cloneNode();
  headings.append(table.tHead.cloneNode(true));
  for (const link of all("a", headings)) link.tabIndex = -1;
  const strip = make("div", { className: "headings", ariaHidden: "true" });
  strip.append(headings);
  box.before(strip);
  box.addEventListener("scroll", () => (strip.scrollLeft = box.scrollLeft), { passive: true });
  new ResizeObserver(() => (strip.style.marginBottom = `${-strip.offsetHeight}px`)).observe(strip);
}

// The filter's state is the address's query, so that a view can be shared and reloaded.
function setUpFilter(form) {
  const rows = all("tr[data-name]");
  const fields = all("[name]", form);
  const reset = form.querySelector("[type=reset]");
  // People leave out a name's hyphens, so only letters and digits count.
  const wordsOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}\s]/gu, "").split(/\s+/);
  const tests = {
    name({ name, language, storage }, text) {
      const known = wordsOf(`${name} ${language} ${storage}`).join(" ");
      return wordsOf(text).every((word) => known.includes(word));
    },
    verdict: ({ verdict }, wanted) => verdict.split(" ").includes(wanted),
  };
  const matches = ({ dataset }, { name, value }) =>
    value === "" || (name in tests ? tests[name](dataset, value) : dataset[name] === value);

  function apply() {
    for (const row of rows) row.hidden = !fields.every((field) => matches(row, field));
    for (const group of all(".group")) group.hidden = !group.querySelector("tr[data-name]:not([hidden])");
    for (const table of all(".cells")) makeTabStop(table);
    const shown = rows.filter((row) => !row.hidden).length;
    document.querySelector(".no-match").hidden = shown > 0;
    form.querySelector("output").textContent = `${shown} of ${rows.length} rows`;
    reset.disabled = fields.every((field) => field.value === "");
  }

  function readAddress() {
    if (location.pathname !== PAGE) return; // the address is that of an open cell
    const query = new URLSearchParams(location.search);
    for (const field of fields) {
      const wanted = query.get(field.name) ?? "";
      const isWanted = (option) => option.value.toLowerCase() === wanted.toLowerCase();
      // A value that no row has any longer must show as no match, not as every row.
      if (field.options && ![...field.options].some(isWanted)) field.add(new Option(wanted, wanted));
      field.value = field.options ? [...field.options].find(isWanted).value : wanted;
    }
    apply();
  }

  function writeAddress() {
    const address = new URL(location);
    for (const { name, value } of fields) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    apply();
    history.replaceState(history.state, "", address);
  }

  form.addEventListener("input", writeAddress);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    for (const field of fields) field.value = "";
    fields[0].focus();
    writeAddress();
  });
  addEventListener("pageshow", readAddress);
  addEventListener("popstate", readAddress);
  form.hidden = false;
  readAddress();
}

// The page holds every store. Its query names those that are shown, so that a view can be shared.
function setUpComparison(form) {
  const table = document.querySelector(".compared table");
  const picker = form.querySelector("select");
  const names = all("thead [data-store]", table).map((heading) => heading.dataset.store);
  const rows = all("tr:not(.family)", table).map((row) => [row, [...row.cells]]);

  function chosen() {
    const wanted = new URLSearchParams(location.search).getAll("store");
    return [...new Set(wanted)].filter((name) => names.includes(name));
  }

  function show() {
    const stores = chosen();
    for (const [row, [title, ...cells]] of rows) {
      row.replaceChildren(title, ...stores.map((name) => cells[names.indexOf(name)]));
    }
    table.hidden = !stores.length;
    table.style.setProperty("--columns", stores.length);
    for (const option of picker.options) option.disabled = stores.includes(option.value);
    form.querySelector("ul").replaceChildren(...stores.map(remover));
    makeTabStop(table);
  }

  function choose(stores) {
    const address = new URL(location);
    address.search = new URLSearchParams(stores.map((name) => ["store", name]));
    history.replaceState(null, "", address);
    picker.value = "";
    show();
  }

  function remover(name) {
    const button = make("button", { type: "button", textContent: `${name} ×`, ariaLabel: `Remove ${name}` });
    button.addEventListener("click", () => {
      choose(chosen().filter((other) => other !== name));
      picker.focus();
    });
    const item = make("li");
    item.append(button);
    return item;
  }

  picker.addEventListener("change", () => choose([...chosen(), picker.value]));
  form.hidden = false;
  show();
}

if (window.name === LENDER && parent !== window) {
  lendDrawers();
} else {
  document.documentElement.classList.add("scripted");
  all("[data-placeholder]").forEach(completeAddresses);
  all("main pre").forEach(setUpCommand);
  all(".cells").forEach(setUpArrows);
  all(".scroll").forEach(setUpHeadings);
  all(".filter").forEach(setUpFilter);
  all(".chooser").forEach(setUpComparison);
  setUpDrawer();
}
// docs/site/site.js: Written by `memsuite render` from results/scorecard.json. Do not edit it.
