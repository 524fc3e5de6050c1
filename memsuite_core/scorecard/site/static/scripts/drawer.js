// An open cell is one step in the history, and closing it takes that step back.
function setUpDrawer() {
  const dialog = document.body.appendChild(make("dialog"));
  let opener = null;
  let isLeaving = false;
  let pressedOutside = false;

  async function follow() {
    const { hash } = location;
    const cell = cellNamed(hash);
    isLeaving = false;
    let drawer = null;
    try {
      drawer = cell && (await drawerOf(cell));
    } catch {
      if (hash === location.hash) location.replace(cell.page + hash);
    }
    if (hash !== location.hash) return;
    if (drawer) show(drawer);
    else if (dialog.open) hide();
  }

  function show(drawer) {
    const tile = `a.tile[href$="#${drawer.id}"]`;
    if (!opener?.matches(tile)) opener = document.querySelector(tile) ?? opener;
    if (!dialog.open) opener?.scrollIntoView({ block: "nearest", inline: "nearest" });
    for (const each of [drawer, ...all("[id]", drawer)]) each.removeAttribute("id");
    all("pre", drawer).forEach(setUpCommand);
    all(".permalink", drawer).forEach(setUpPermalink);
    dialog.replaceChildren(drawer);
    dialog.setAttribute("aria-label", drawer.querySelector("h2").textContent);
    if (!dialog.open) dialog.showModal();
    drawer.querySelector(".close").focus();
  }

  function hide() {
    dialog.close();
    opener?.focus();
  }

  function dismiss(event) {
    event.preventDefault();
    if (isLeaving) return;
    if (history.state?.isCell) {
      isLeaving = true;
      return history.back();
    }
    history.replaceState(null, "", location.pathname + location.search);
    hide();
  }

  // A selection that is dragged out of the drawer also ends in a click on the dialog.
  dialog.addEventListener("pointerdown", ({ target }) => (pressedOutside = target === dialog));
  dialog.addEventListener("pointerup", ({ target }) => (pressedOutside &&= target === dialog));
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog ? pressedOutside : event.target.closest(".close")) dismiss(event);
  });
  dialog.addEventListener("cancel", dismiss);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a.tile, a.to-cell");
    if (!link || !isPlainClick(event)) return;
    event.preventDefault();
    if (!dialog.open) opener = link;
    if (cellNamed(location.hash)) history.replaceState(history.state, "", link.hash);
    else history.pushState({ isCell: true }, "", link.hash);
    follow();
  });
  addEventListener("hashchange", follow);
  // Not before the load ends: the browser's own jump to the fragment would take the focus away.
  addEventListener("load", follow);
}
