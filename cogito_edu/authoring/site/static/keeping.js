// Saving a student's work as they type, saying where it is, and taking it to another browser.

const SAVE_AFTER_MS = 300;
const KEPT = "Your work is kept in this browser only.";
const NOT_KEPT = "Your latest changes are not saved. Download them now.";
const NO_FILES =
  "In this window Python cannot read or save files. Use an ordinary window and an https address.";

/** @param {string} tag @param {object} properties @returns {any} */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @typedef {(write: () => unknown) => Promise<unknown>} Queue */

/** Writes to one file take turns, or a save of the old text could land on an upload.
 * @returns {Queue} */
function queue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (write) => {
    last = last.then(write, write);
    return last;
  };
}

/** Download what is on the screen, so that it works even if saving does not. @param {any} context */
function download({ path, model, contentsModel }) {
  const isNotebook = contentsModel.type === "notebook";
  const text = isNotebook ? JSON.stringify(model.toJSON(), null, 1) : model.toString();
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: path.split("/").pop() }).click();
}

/** Put a downloaded copy in this file's place. @param {any} contents @param {any} context
 * @param {File} file */
async function upload(contents, context, file) {
  const { type, name } = context.contentsModel;
  const text = await file.text();
  const content = type === "notebook" ? JSON.parse(text) : text;
  if (type === "notebook" && !Array.isArray(content.cells)) throw new Error("It is no notebook.");
  if (!confirm(`Replace all that is now in ${name} with your file ${file.name}?`)) return;
  await contents.save(context.path, {
    type,
    format: type === "notebook" ? "json" : "text",
    content,
  });
  await context.revert();
}

/** A strip above the file. `takeNews` gives what there is to tell about a correction.
 * @param {any} panel @param {any} widget @param {any} contents
 * @param {() => string | undefined} takeNews */
export function addBar(panel, widget, contents, takeNews) {
  const { context } = panel;
  const inTurn = queue();
  const where = element("span", { role: "status", textContent: KEPT });
  const notice = element("p", { role: "status" });
  /** @param {string} [text] */
  function tell(text) {
    notice.textContent = [text, navigator.serviceWorker?.controller ? "" : NO_FILES]
      .join(" ")
      .trim();
  }
  const chooser = element("input", {
    type: "file",
    accept: context.path.match(/\.\w+$/)?.[0] ?? "",
    async onchange() {
      const [file] = chooser.files;
      chooser.value = "";
      await inTurn(() => upload(contents, context, file)).then(
        () => tell(takeNews()),
        (error) => tell(`${file.name} could not be read, so nothing was changed. ${error.message}`),
      );
    },
  });
  const bar = element("div", { className: "cogito-site-bar" });
  bar.append(
    where,
    element("button", { textContent: "Download", onclick: () => download(context) }),
    element("button", { textContent: "Upload", onclick: () => chooser.click() }),
    notice,
  );
  tell(takeNews());
  widget.node.append(bar);
  panel.contentHeader.addWidget(widget);
  // JupyterLab gives a header no height of its own.
  new ResizeObserver(() => {
    widget.node.style.minHeight = `${bar.offsetHeight}px`;
    panel.contentHeader.fit();
  }).observe(bar);

  saveEveryChange(context, inTurn, (isSaved) => {
    where.textContent = isSaved ? KEPT : NOT_KEPT;
    bar.classList.toggle("cogito-site-unsaved", !isSaved);
  });
}

/** @param {any} context @param {Queue} inTurn @param {(isSaved: boolean) => void} report */
function saveEveryChange(context, inTurn, report) {
  let isDue = false;
  let isFailing = false;
  /** @param {boolean} isSaved */
  function settle(isSaved) {
    isFailing = !isSaved;
    report(isSaved);
  }
  function save() {
    // After a failure, such as a newer copy from another tab, the student decides when to save.
    if (!isDue || isFailing) return;
    isDue = false;
    inTurn(() => context.isDisposed || isFailing || context.save().catch(() => settle(false)));
  }
  context.model.contentChanged.connect(() => {
    if (!isDue) setTimeout(save, SAVE_AFTER_MS);
    isDue = true;
  });
  context.fileChanged.connect(() => {
    settle(true);
    if (isDue) setTimeout(save, SAVE_AFTER_MS);
  });
  document.addEventListener("visibilitychange", save);
}
