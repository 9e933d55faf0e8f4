// The copy that a student downloads, and taking one back. A notebook's copy carries its games.

import { sourceOf } from "./merging.js";
import { setAside } from "./saving.js";

/** @import { Cell, Notebook } from "./merging.js" */

const FORMAT = 1;

/** The files that this notebook's boards are saved in, each as its name and its path.
 * @param {any} context */
function gamesOf({ path, model }) {
  const code = model.toJSON().cells.map(sourceOf).join("\n");
  const names = [...code.matchAll(/\bsave=["']([\w -]+\.json)["']/g)].map((match) => match[1]);
  return names.map((name) => [name, path.replace(/[^/]*$/, name)]);
}

/** @param {any} contents @param {string} path @returns {Promise<string | undefined>} */
async function textOf(contents, path) {
  return (await contents.get(path, { content: true, format: "text" }).catch(() => {}))?.content;
}

/** Returns the text to download. It is made from the screen, so it works even if saving does not.
 * @param {any} contents @param {any} context @returns {Promise<string>} */
export async function copyOf(contents, context) {
  if (!context.model.cells) return context.model.toString();
  const notebook = context.model.toJSON();
  for (const [name, path] of gamesOf(context)) {
    notebook.metadata.cogito_edu_games ??= { format: FORMAT, files: {} };
    notebook.metadata.cogito_edu_games.files[name] = await textOf(contents, path);
  }
  return JSON.stringify(notebook, null, 1);
}

/** @param {string} text @returns {Notebook | undefined} */
function asNotebook(text) {
  try {
    const notebook = JSON.parse(text);
    const isCell = (/** @type {Cell} */ cell) => cell.cell_type && cell.source !== undefined;
    return notebook.nbformat && notebook.metadata && notebook.cells.every(isCell) && notebook;
  } catch {
    return undefined;
  }
}

/** Whether the copy has at least half of this notebook's questions or, with none, of its cells.
 * Some editors drop a cell's id, and a correction changes its text, so a match of either counts.
 * @param {Notebook} copy @param {Notebook} notebook */
function isCopyOf(copy, { cells, metadata }) {
  if (!metadata.cogito_edu_site) return true; // a student's own notebook takes any
  const published = cells.filter((cell) => cell.id in metadata.cogito_edu_site.published);
  const questions = published.filter((cell) => cell.id.startsWith("statement-"));
  const expected = questions.length ? questions : published;
  const found = expected.filter((wanted) =>
    copy.cells.some((cell) => cell.id === wanted.id || sourceOf(cell) === sourceOf(wanted)),
  );
  return 2 * found.length >= expected.length;
}

/** Why this upload cannot take the open file's place, if it cannot.
 * @param {any} context @param {string} name @param {string} text */
export function refusal({ model, contentsModel }, name, text) {
  const wanted = contentsModel.name;
  if (!model.cells) {
    const isSameKind = name.split(".").pop() === wanted.split(".").pop();
    const isText = text.trim() && !/[\0\ufffd]/.test(text);
    return isSameKind && isText ? "" : `${name} is not a copy of ${wanted}`;
  }
  const copy = asNotebook(text);
  if (!copy) return `${name} is not a notebook, or it is damaged`;
  return isCopyOf(copy, model.toJSON()) ? "" : `${name} is a different notebook from ${wanted}`;
}

/** Puts a copy in the open file's place. Returns what was there, and where that is now kept.
 * @param {any} contents @param {any} context @param {string} text
 * @param {(text: string) => unknown} replace */
export async function restore(contents, context, text, replace) {
  await context.save();
  const before = await copyOf(contents, context);
  const keptAs = await setAside(contents, context.path, before);
  const notebook = context.model.cells && JSON.parse(text);
  if (!notebook) await replace(text);
  else {
    const { cogito_edu_games: games, ...metadata } = notebook.metadata;
    for (const [name, path] of gamesOf(context)) {
      const content = games?.format === FORMAT && games.files[name];
      if (content) await contents.save(path, { type: "file", format: "text", content });
    }
    await replace(JSON.stringify({ ...notebook, metadata }));
  }
  return { before, keptAs };
}

/** Keeps a copy of a file that the file browser's upload replaces. Only its saves have a `name`.
 * @param {any} contents @param {any} drive */
export function setAsideWhatUploadsReplace(contents, drive) {
  const save = contents.save.bind(contents);
  contents.save = async (/** @type {string} */ path, /** @type {any} */ options) => {
    const isUpload = options?.name && (options.chunk ?? 1) === 1;
    const stored = isUpload && (await (await drive.storage).getItem(path));
    if (stored) await setAside(contents, path, stored.content, stored.format);
    return save(path, options);
  };
}
