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
