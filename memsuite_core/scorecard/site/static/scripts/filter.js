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
