// The strip above a file: where the work is kept, Download and Upload, and any notice.

import { copyOf, refusal, restore } from "./copies.js";
import { saveEveryChange } from "./saving.js";

const KEPT = "Your work is kept in this browser only.";
const NOT_KEPT = "Your latest changes are not saved. Download them now.";
const NO_FILES =
  "In this window Python cannot read or save files. Use an ordinary window and an https address.";

/** @param {string} tag @param {object} properties @returns {any} */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {any} contents @param {any} context */
export async function download(contents, context) {
  await context.save().catch(() => {}); // which brings in another tab's work
  const copy = new Blob([await copyOf(contents, context)], { type: "application/octet-stream" });
  element("a", { href: URL.createObjectURL(copy), download: context.contentsModel.name }).click();
}

/** Returns the bar. `notices` holds the message about each corrected file, by its path.
 * @param {any} panel @param {any} header @param {any} contents @param {Map<string, string>} notices */
export function addBar(panel, header, contents, notices) {
  const { context } = panel;
  const bar = element("div", { className: "cogito-site-bar" });
  const where = element("span", { role: "status", textContent: KEPT });
  const notice = element("p", { role: "status" });
  const replace = saveEveryChange(contents, context, { tell, showSaved });

  /** @param {(string | Node)[]} parts */
  function tell(...parts) {
    const hasFiles = navigator.serviceWorker?.controller;
    const all = [...parts, notices.get(context.path), hasFiles ? "" : NO_FILES];
    notices.delete(context.path);
    notice.replaceChildren(...all.flatMap((part) => (part ? [part, " "] : [])));
  }

  /** @param {boolean} isSaved */
  function showSaved(isSaved) {
    where.textContent = isSaved ? KEPT : NOT_KEPT;
    bar.classList.toggle("cogito-site-unsaved", !isSaved);
  }

  /** Replaces the file with `text`, and offers to undo that by one more such replacement.
   * @param {string} text @param {string} done */
  async function putInPlace(text, done) {
    try {
      const { before, keptAs } = await restore(contents, context, text, replace);
      const onclick = () => putInPlace(before, "That is undone.");
      const undo = element("button", { textContent: "Undo that", onclick });
      tell(`${done} What was here is kept as ${keptAs}.`, undo);
    } catch (error) {
      tell(`The browser could not store that file. ${error}`);
    }
  }

  const chooser = element("input", {
    type: "file",
    accept: context.path.match(/\.\w+$/)?.[0] ?? "",
    async onchange() {
      const [file] = chooser.files;
      chooser.value = "";
      const text = await file.text();
      const why = refusal(context, file.name, text);
      if (why) tell(`${why}, so nothing was changed.`);
      else await putInPlace(text, `This is now your file ${file.name}.`);
    },
  });
  bar.append(
    where,
    element("button", { textContent: "Download", onclick: () => download(contents, context) }),
    element("button", { textContent: "Upload", onclick: () => chooser.click() }),
    notice,
  );
  tell();
  header.node.append(bar);
  panel.contentHeader.addWidget(header);
  // JupyterLab gives a header no height of its own.
  new ResizeObserver(() => {
    header.node.style.minHeight = `${bar.offsetHeight}px`;
    panel.contentHeader.fit();
  }).observe(bar);
  return bar;
}
