// A file that a student has saved hides the site's copy. So each time one is opened, whatever the
// teacher has changed since is brought into it, and nothing that the student wrote is touched.

/** @typedef {{id: string, cell_type: string, source: string | string[], metadata: object}} Cell */
/** @typedef {{cells: Cell[], metadata: Record<string, any>}} Notebook */

const FORMAT = 1;
const CORRECTED = "Your teacher has corrected this file. All that you wrote is kept.";

/** @param {string} path */
const escaped = (path) => path.split("/").map(encodeURIComponent).join("/");

/** @param {Cell} cell */
const sourceOf = (cell) => [cell.source].flat().join("");

/** FNV-1a, as a browser's own digests are missing on plain http. @param {string} text */
function digest(text) {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** The teacher's version of a cell that the student changed too, as text that no grader runs.
 * @param {Cell} cell @returns {Cell} */
function noteOf(cell) {
  const text = sourceOf(cell);
  const shown = cell.cell_type === "code" ? `~~~~python\n${text}\n~~~~` : text;
  const source = `**Your teacher has corrected a cell here.** Yours is kept. Theirs now reads:\n\n${shown}`;
  return { id: `corrected-${digest(cell.id + text)}`, cell_type: "markdown", metadata: {}, source };
}

/** `mine` with the teacher's changes. Its metadata records each cell as it was last published,
 * so this also works on a copy that was downloaded, and uploaded in another browser.
 * @param {Notebook} mine @param {Notebook} published @returns {[Notebook, Cell[] | undefined]} */
export function merged(mine, published) {
  const now = Object.fromEntries(published.cells.map((c) => [c.id, digest(sourceOf(c))]));
  const record = mine.metadata.cogito_edu_site;
  const metadata = { ...mine.metadata, cogito_edu_site: { format: FORMAT, published: now } };
  /** @type {Record<string, string>} */
  const before = record?.format === FORMAT ? record.published : now;
  if (JSON.stringify(before) === JSON.stringify(now)) return [{ ...mine, metadata }, undefined];

  /** @param {Cell} cell */
  const isUntouched = (cell) => digest(sourceOf(cell)) === before[cell.id];
  // The student's own cells stay after the cell that they followed.
  /** @type {Map<string, Cell[]>} */
  const own = new Map([["", []]]);
  let last = "";
  for (const cell of mine.cells) {
    if (cell.id in now) {
      last = cell.id;
      own.set(last, []);
    } else if (!isUntouched(cell)) own.get(last)?.push(cell);
  }
  const changed = published.cells.filter((cell) => now[cell.id] !== before[cell.id]);
  const cells = published.cells.flatMap((theirs) => {
    const ours = mine.cells.filter((cell) => cell.id === theirs.id);
    const after = own.get(theirs.id) ?? [];
    if (!changed.includes(theirs)) return [...ours, ...after];
    // A cell that is gone may have been cut and pasted, and a fresh one would then undo its answer.
    const isGone = theirs.id in before && !ours.length;
    const isClash = isGone || ours.some((c) => !isUntouched(c) && sourceOf(c) !== sourceOf(theirs));
    return isClash ? [noteOf(theirs), ...ours, ...after] : [theirs, ...after];
  });
  return [{ ...mine, metadata, cells: [...(own.get("") ?? []), ...cells] }, changed];
}

/** @param {Cell[]} changed */
function describe(changed) {
  const starts = changed.map((cell) => `“${sourceOf(cell).replace(/^\W+/, "").slice(0, 40)}…”`);
  const more = starts.length > 3 ? `, and ${starts.length - 3} more` : "";
  return starts.length
    ? `${CORRECTED} Changed: ${starts.slice(0, 3).join(", ")}${more}.`
    : CORRECTED;
}

/** Returns what to tell the student about each file that has just been corrected, by its path.
 * @param {any} contents @param {string} base @param {import("./page.js").Site} site */
export function applyCorrections(contents, base, site) {
  /** @type {Map<string, string>} */
  const news = new Map();
  const get = contents.get.bind(contents);

  // Nor may the browser's cache hide a correction.
  const plainFetch = window.fetch;
  window.fetch = (url, options) => {
    const isPublished = ["files/", "api/contents/"].some((f) => `${url}`.startsWith(base + f));
    return plainFetch(url, isPublished ? { ...options, cache: "no-cache" } : options);
  };

  /** @param {any} model @param {unknown} content */
  async function saved({ path, type, format }, content) {
    return { ...(await contents.save(path, { type, format, content })), content };
  }

  /** @param {any} model @param {string} published */
  async function correctedNotebook(model, published) {
    const [content, changed] = merged(model.content, JSON.parse(published));
    if (!changed) return { ...model, content };
    news.set(model.path, describe(changed));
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
        news.set(model.path, `${CORRECTED} The new version is beside it, as ${path}.`);
      }
    }
    localStorage.setItem(key, digest(published));
    return corrected;
  }

  contents.get = async (/** @type {string} */ given, /** @type {any} */ options) => {
    const path = given.replace(/^\//, "");
    const isData = path.endsWith(".json");
    // Only an editor says which type it wants. Python reads a student's file as it was saved.
    const isOurs = options?.content && site.files.includes(path) && (options.type || isData);
    const response = isOurs && (await fetch(`${base}files/${escaped(path)}`).catch(() => {}));
    if (!response?.ok) return get(given, options);
    const published = await response.text();
    // JupyterLite would parse it and write it again, turning 2.0 to 2 and rounding big numbers.
    if (isData) return { ...(await get(given)), format: "text", content: published };
    const model = await get(given, options);
    if (options.type === "notebook") return correctedNotebook(model, published);
    return model.type === "file" && model.format === "text"
      ? correctedScript(model, published)
      : model;
  };
  return news;
}
