// Saving a file as it is typed, after taking in what another tab has saved meanwhile.

import { digests, merged } from "./merging.js";

/** @import { Cell } from "./merging.js" */

const SAVE_AFTER_MS = 300; // a burst of keys is saved once, and little is lost if the tab dies
const SET_ASIDE = "earlier";
const CLASH = "**You changed this cell in another tab too.** There it reads:";

/** Keeps a version that is about to be replaced, as a file of its own. Returns its path.
 * @param {any} contents @param {string} path @param {unknown} content */
export async function setAside(contents, path, content, format = "text") {
  const time = new Date().toISOString().replace(/\D/g, "-");
  const copy = `${SET_ASIDE}/${time}${path.split("/").pop()}`;
  await contents.save(SET_ASIDE, { type: "directory" });
  await contents.save(copy, { type: "file", format, content });
  return copy;
}

/** Changes only the cells that differ, so the one that is being typed in keeps its cursor.
 * @param {any} notebook @param {Cell[]} present @param {Cell[]} wanted */
function replaceCells(notebook, present, wanted) {
  const shown = [...present];
  /** @param {number} index */
  function remove(index) {
    shown.splice(index, 1);
    notebook.deleteCell(index);
  }
  for (const cell of present) if (!wanted.includes(cell)) remove(shown.indexOf(cell));
  for (const [index, cell] of wanted.entries()) {
    if (shown[index] === cell) continue;
    if (shown.includes(cell)) remove(shown.indexOf(cell));
    shown.splice(index, 0, cell);
    notebook.insertCell(index, cell);
  }
}

/** Makes every save of this file a merge. Returns a function that replaces the file's text.
 * @param {any} contents @param {any} context
 * @param {{tell(text: string): void, showSaved(isSaved: boolean): void}} bar */
export function saveEveryChange(contents, context, bar) {
  const { model } = context;
  const [realSave, realRevert] = [context.save.bind(context), context.revert.bind(context)];
  const kind = model.cells
    ? { type: "notebook", format: "json" }
    : { type: "file", format: "text" };
  const state = () => (model.cells ? digests(model.toJSON().cells) : model.toString());
  /** @type {any} What this tab and the stored file last had in common. */
  let shared = state();
  let isDue = false;
  let isFailing = false;

  /** Writes take turns, across tabs too. Plain http has no locks. @param {() => unknown} write */
  const inTurn = (write) =>
    navigator.locks?.request(`${location.pathname} ${context.path}`, write) ?? write();

  /** @param {import("./merging.js").Notebook} stored */
  function mergeNotebook({ cells, metadata }) {
    const mine = model.toJSON().cells;
    replaceCells(model.sharedModel, mine, merged(mine, cells, shared, CLASH));
    model.setMetadata("cogito_edu_site", metadata.cogito_edu_site);
    shared = digests(cells);
  }

  /** @param {string} stored */
  async function mergeText(stored) {
    const text = stored.replace(/\r\n?/g, "\n"); // as the editor holds it
    if (state() === shared && text !== shared) model.fromString(text);
    else if (text !== shared && text !== state()) {
      const copy = await setAside(contents, context.path, stored);
      bar.tell(`This file was changed somewhere else too. That version is kept as ${copy}.`);
    }
    shared = text;
  }

  async function takeInChanges() {
    const stored = await contents.get(context.path, { content: false }).catch(() => {});
    if (!stored || stored.last_modified === context.contentsModel?.last_modified) return;
    const { content } = await contents.get(context.path, { ...kind, content: true });
    if (!context.isDisposed) await (model.cells ? mergeNotebook(content) : mergeText(content));
  }

  async function mergeAndSave() {
    if (!context.isDisposed) await takeInChanges();
    if (context.isDisposed) return;
    const saving = state();
    await realSave();
    shared = saving;
  }

  context.save = async () => {
    isDue = false;
    try {
      await inTurn(mergeAndSave);
      isFailing = false;
    } catch (error) {
      isFailing = true;
      throw error;
    } finally {
      bar.showSaved(!isFailing);
    }
  };
  context.revert = async () => {
    await realRevert();
    shared = state();
  };
  context.lastModifiedCheckMargin = Infinity; // or JupyterLab would offer to overwrite

  // Each failure opens a dialog, so after one the student decides when to save.
  const saveIfDue = () => isDue && !isFailing && context.save().catch(() => {});
  model.contentChanged.connect(() => {
    if (!isDue) setTimeout(saveIfDue, SAVE_AFTER_MS);
    isDue = true;
  });
  document.addEventListener("visibilitychange", saveIfDue);
  window.addEventListener("focus", () => context.isDisposed || inTurn(takeInChanges));

  return (/** @type {string} */ text) =>
    inTurn(async () => {
      await contents.save(context.path, {
        ...kind,
        content: model.cells ? JSON.parse(text) : text,
      });
      await context.revert();
    });
}
