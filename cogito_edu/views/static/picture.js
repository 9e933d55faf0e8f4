// Paints a Picture (picture.py). Nodes are reused by key, so a sprite that moves glides.

/** @typedef {[key: string, svg: string, x: number, y: number]} Sprite */
/** @typedef {[width: number, height: number, sprites: Sprite[]]} Picture */

const SVG = "http://www.w3.org/2000/svg";

/** A blank canvas, and the function that paints a picture on it. */
export function canvas() {
  const svg = document.createElementNS(SVG, "svg");
  svg.classList.add("cogito-picture");
  svg.setAttribute("aria-hidden", "true");
  /** @type {Map<string, {node: SVGGElement, markup: string}>} */
  const drawn = new Map();

  /** @param {Picture} picture */
  function paint([width, height, sprites]) {
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    const keys = new Set(sprites.map(([key]) => key));
    for (const [key, { node }] of drawn) {
      if (keys.has(key)) continue;
      node.remove();
      drawn.delete(key);
    }
    const nodes = sprites.map(([key, markup], index) => {
      const sprite = drawn.get(key) ?? { node: document.createElementNS(SVG, "g"), markup: "" };
      sprite.node.dataset.key = key;
      if (sprite.markup !== markup) sprite.node.innerHTML = sprite.markup = markup;
      if (svg.children[index] !== sprite.node) {
        svg.insertBefore(sprite.node, svg.children[index] ?? null);
      }
      if (!drawn.has(key)) place(sprite.node, sprites[index]);
      drawn.set(key, sprite);
      return sprite.node;
    });
    // A node that changed its place in the stack glides only if it is laid out before it moves.
    svg.getBoundingClientRect();
    for (const [index, node] of nodes.entries()) place(node, sprites[index]);
  }

  return { svg, paint };
}

/** @param {SVGGElement} node @param {Sprite} sprite */
function place(node, [, , x, y]) {
  node.style.transform = `translate(${x}px, ${y}px)`;
}
