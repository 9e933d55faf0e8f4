// Reading the site's files. One that a student has saved hides the site's copy. So each time it is
// opened, whatever the teacher has changed since is brought into it.

import { digest, digests, merged, sourceOf } from "./merging.js";

/** @import { Cell, Notebook } from "./merging.js" */

const FORMAT = 1;
const CORRECTED = "Your teacher has corrected this file. All that you wrote is kept.";
const CLASH = "**Your teacher has corrected a cell here.** Yours is kept. Theirs now reads:";
// The notice quotes the start of a few changed cells, to fit in the bar.
const CHANGES_NAMED = 3;
const LETTERS_QUOTED = 40;

/** @param {string} base @param {string} path */
export const addressOf = (base, path) =>
  `${base}files/${path.split("/").map(encodeURIComponent).join("/")}`;

/** @param {Cell[]} changed */
function describe(changed) {
  if (!changed.length) return CORRECTED;
  const texts = changed.map((cell) => sourceOf(cell).replace(/^\W+/, ""));
  const starts = texts.map((text) => `“${text.slice(0, LETTERS_QUOTED)}…”`);
  const more = starts.length > CHANGES_NAMED ? `, and ${starts.length - CHANGES_NAMED} more` : "";
  return `${CORRECTED} Changed: ${starts.slice(0, CHANGES_NAMED).join(", ")}${more}.`;
}

/** A file holds an output as a list of lines, which a Jupyter server joins. JupyterLite does not,
 * and would show them with commas between. @param {Notebook} notebook */
function joinLines(notebook) {
  for (const output of notebook.cells.flatMap((cell) => cell.outputs ?? [])) {
    const { data = {}, text } = output;
    if (Array.isArray(text)) output.text = text.join("");
    for (const [type, lines] of Object.entries(data)) {
      if (Array.isArray(lines) && !type.endsWith("json")) data[type] = lines.join("");
    }
  }
}

/** Makes opening a file merge in its corrections. Returns the notice for each, by its path.
 * @param {any} contents @param {any} drive @param {string} base @param {string[]} files */
export function applyCorrections(contents, drive, base, files) {
  /** @type {Map<string, string>} */
  const notices = new Map();
  const get = contents.get.bind(contents);

  /** @param {any} model @param {unknown} content */
  async function saved({ path, type, format }, content) {
    return { ...(await contents.save(path, { type, format, content })), content };
  }

  /** Merges the published cells into the student's. The metadata records each cell as it was last
   * published, so this also works on a copy that was uploaded in another browser.
   * @param {any} model @param {Notebook} published */
  async function correctedNotebook(model, published) {
    /** @type {Notebook} */
    const mine = model.content;
    const [record, now] = [mine.metadata.cogito_edu_site, digests(published.cells)];
    const before = record?.format === FORMAT ? record.published : now;
    const cells = merged(mine.cells, published.cells, before, CLASH);
    const metadata = { ...mine.metadata, cogito_edu_site: { format: FORMAT, published: now } };
    const content = { ...mine, metadata, cells };
    if (cells === mine.cells) return { ...model, content };
    notices.set(model.path, describe(published.cells.filter(({ id }) => now[id] !== before[id])));
    return saved(model, content);
  }

  /** A script has no cells to go by, so the new one is put beside the student's.
   * @param {any} model @param {string} published */
  async function correctedScript(model, published) {
    const key = `cogito-edu ${FORMAT} ${base}${model.path}`;
    const before = localStorage.getItem(key) ?? digest(published);
    let corrected = model;
    if (before !== digest(published) && model.content !== published) {
      if (before === digest(model.content)) corrected = await saved(model, published);
      else {
        const path = `${model.path}.corrected.txt`;
        await saved({ ...model, path }, published);
        notices.set(model.path, `${CORRECTED} The new version is beside it, as ${path}.`);
      }
    }
    localStorage.setItem(key, digest(published));
    return corrected;
  }

  /** Python gets the student's copy, or else the very bytes that were published. JupyterLite would
   * take those for UTF-8, and write JSON anew, turning 2.0 to 2. @param {string} path */
  async function forPython(path) {
    const own = !path.endsWith(".cases.json") && (await (await drive.storage).getItem(path));
    if (own) return own;
    const response = await fetch(addressOf(base, path));
    if (!response.ok) throw new Error(`The site lacks ${path}.`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return { ...(await get(path)), format: "base64", content };
  }

  /** @param {any} model */
  async function forEditor(model) {
    if (!files.includes(model.path)) return model;
    const response = await fetch(addressOf(base, model.path)).catch(() => {});
    if (!response?.ok) return model;
    if (model.format === "json") return correctedNotebook(model, await response.json());
    const isScript = model.type === "file" && model.format === "text";
    return isScript ? correctedScript(model, await response.text()) : model;
  }

  contents.get = async (/** @type {string} */ given, /** @type {any} */ options) => {
    const path = given.replace(/^\//, "");
    if (!options?.content) return get(given, options);
    // Only an editor says which type it wants.
    if (!options.type) {
      const isData = files.includes(path) && !path.endsWith(".ipynb");
      return isData ? forPython(path) : get(given, options);
    }
    const model = await forEditor(await get(given, options));
    if (options.type === "notebook") joinLines(model.content);
    return model;
  };
  return notices;
}
