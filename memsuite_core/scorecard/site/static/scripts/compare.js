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
