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
