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
