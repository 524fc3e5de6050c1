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
