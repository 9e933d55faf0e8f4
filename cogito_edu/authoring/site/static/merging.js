// Merging two versions of a notebook, cell by cell, so that nothing that was written is lost.

/** @typedef {{id: string, cell_type: string, source: string | string[], metadata: object,
 *   outputs?: {data?: Record<string, unknown>, text?: string | string[]}[]}} Cell */
/** @typedef {{cells: Cell[], metadata: Record<string, any>}} Notebook */
/** @typedef {Record<string, string>} Digests Of each cell's text, by the cell's id. */

/** @param {Cell} cell */
export const sourceOf = (cell) => [cell.source].flat().join("");

/** FNV-1a, as a browser's own digests are missing on plain http. @param {string} text */
export function digest(text) {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** @param {Cell[]} cells @returns {Digests} */
export const digests = (cells) => Object.fromEntries(cells.map((c) => [c.id, digest(sourceOf(c))]));

/** Returns a note that shows the other version of a cell, as text that no grader runs.
 * @param {Cell} cell @param {string} heading @returns {Cell} */
function noteOf(cell, heading) {
  const text = sourceOf(cell);
  const shown = cell.cell_type === "code" ? `~~~~python\n${text}\n~~~~` : text;
  const source = `${heading}\n\n${shown}`;
  return { id: `note-${digest(cell.id + text)}`, cell_type: "markdown", metadata: {}, source };
}

/** Applies to `mine` what has changed in `theirs` since `before`. With no change, returns `mine`.
 * Where both changed a cell, mine stays, below a note that starts with `heading` and shows theirs.
 * @param {Cell[]} mine @param {Cell[]} theirs @param {Digests} before @param {string} heading */
export function merged(mine, theirs, before, heading) {
  const now = digests(theirs);
  if (JSON.stringify(before) === JSON.stringify(now)) return mine;

  /** @param {Cell} cell */
  const isUntouched = (cell) => digest(sourceOf(cell)) === before[cell.id];
  // Cells that only I have stay after the cell that they followed.
  /** @type {Map<string, Cell[]>} */
  const own = new Map([["", []]]);
  let last = "";
  for (const cell of mine) {
    if (cell.id in now) {
      last = cell.id;
      own.set(last, []);
    } else if (!isUntouched(cell)) own.get(last)?.push(cell);
  }
  const cells = theirs.flatMap((their) => {
    const ours = mine.filter((cell) => cell.id === their.id);
    const after = own.get(their.id) ?? [];
    if (isUntouched(their)) return [...ours, ...after];
    // A cell that is gone may have been cut and pasted, and a fresh one would then undo its answer.
    const isGone = their.id in before && !ours.length;
    const isClash = isGone || ours.some((c) => !isUntouched(c) && sourceOf(c) !== sourceOf(their));
    return isClash ? [noteOf(their, heading), ...ours, ...after] : [their, ...after];
  });
  return [...(own.get("") ?? []), ...cells];
}
