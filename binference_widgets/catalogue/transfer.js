// Files to and from the kernel. Names and messages are only ever set as text.

// Jupyter's server drops the connection, silently, at a message of 10 MiB. So send pieces.
const PIECE = 512 * 1024;

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// A box of our own, since the widget's layout may arrive later and reset the style of `el`.
function rowIn(el, style) {
  const row = element("div", "", el);
  row.style.cssText = `display: flex; ${style}`;
  return row;
}

function button(label, parent, onclick) {
  const made = element("button", "jupyter-button widget-button", parent);
  Object.assign(made, { textContent: label, onclick }).style.cssText = "width: auto; flex: none";
}

function renderUpload({ model, el }) {
  const input = Object.assign(element("input", "", el), { type: "file", hidden: true });
  const row = rowIn(el, "align-items: center");
  button(model.get("description"), row, () => input.click());
  const status = element("span", "bw-upload-status", row);
  status.setAttribute("role", "status");
  status.style.cssText = `margin-left: 8px; color: var(--jp-ui-font-color1);
    flex: 1 1 0; min-width: 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis`;
  const showName = () => (status.textContent = status.title = model.get("showing"));

  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const { name, size } = file;
    status.textContent = `Reading ${name}…`;
    try {
      // The kernel refuses a file that is too large, and needs none of its bytes for that.
      const sent = size > model.get("most_bytes") ? 0 : size;
      for (let start = 0; start === 0 || start < sent; start += PIECE) {
        const piece = await file.slice(start, Math.min(start + PIECE, sent)).arrayBuffer();
        model.send({ name, size, start }, undefined, [piece]);
      }
    } catch (error) {
      status.textContent = `The browser could not read ${name}: ${error.message}`;
    }
    input.value = "";
  };
  model.on("change:showing", showName);
  model.on("msg:custom", showName);
  showName();
}

function renderDownloads({ model, el }) {
  const row = rowIn(el, "flex-wrap: wrap; gap: 4px 12px");
  // Every view of the widget hears the answer, and only the one that asked should save it.
  const view = Math.random().toString(36);
  for (const name of model.get("names")) button(`Download ${name}`, row, () => model.send({ name, view }));
  model.on("msg:custom", (message, [bytes]) => {
    if (message.view !== view) return;
    const href = URL.createObjectURL(new Blob([bytes], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: message.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
