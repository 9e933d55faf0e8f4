// Saving a student's work as they type, saying where it is, and downloading it.

const SAVE_AFTER_MS = 300;
const KEPT = "Your work is kept in this browser only.";
const NOT_KEPT = "Your latest changes are not saved. Download them now.";
const NO_FILES =
  "In this window Python cannot read or save files. Use an ordinary window and an https address.";

/** Download what is on the screen, so that it works even if saving does not. @param {any} context */
function download({ path, model, contentsModel }) {
  const isNotebook = contentsModel.type === "notebook";
  const text = isNotebook ? JSON.stringify(model.toJSON(), null, 1) : model.toString();
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click();
}

/** @param {string} tag @param {object} properties */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** A strip above the file. Returns what to call with whether the last save worked.
 * @param {any} panel @param {any} widget @param {string} [news] */
export function addBar(panel, widget, news) {
  const where = element("span", { role: "status", textContent: KEPT });
  const button = element("button", {
    textContent: "Download",
    onclick: () => download(panel.context),
  });
  const bar = element("div", { className: "cogito-site-bar" });
  const notices = [news, navigator.serviceWorker?.controller ? undefined : NO_FILES].filter(
    Boolean,
  );
  bar.append(where, button, ...notices.map((text) => element("p", { textContent: text })));
  widget.node.append(bar);
  panel.contentHeader.addWidget(widget);
  // JupyterLab gives a header no height of its own.
  new ResizeObserver(() => {
    widget.node.style.minHeight = `${bar.offsetHeight}px`;
    panel.contentHeader.fit();
  }).observe(bar);
  return (/** @type {boolean} */ isSaved) => {
    where.textContent = isSaved ? KEPT : NOT_KEPT;
    bar.classList.toggle("cogito-site-unsaved", !isSaved);
  };
}

/** @param {any} context @param {(isSaved: boolean) => void} report */
export function saveEveryChange(context, report) {
  let isDue = false;
  let isFailing = false;
  let saving = Promise.resolve();
  function save() {
    // After a failure, such as a newer copy from another tab, the student decides when to save.
    if (!isDue || isFailing) return;
    isDue = false;
    saving = saving.then(() => context.isDisposed || context.save()).catch(() => {});
  }
  context.model.contentChanged.connect(() => {
    if (!isDue) setTimeout(save, SAVE_AFTER_MS);
    isDue = true;
  });
  context.saveState.connect((/** @type {unknown} */ _, /** @type {string} */ state) => {
    if (state === "started") return;
    isFailing = state === "failed";
    report(!isFailing);
    save();
  });
  document.addEventListener("visibilitychange", save);
}
