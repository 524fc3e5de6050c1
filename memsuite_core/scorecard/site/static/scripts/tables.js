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
