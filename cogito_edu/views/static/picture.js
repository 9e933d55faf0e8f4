// Paints a Picture (picture.py). Nodes are reused by key, so a sprite that moves glides.

/** @typedef {[key: string, svg: string, x: number, y: number]} Sprite */
/** @typedef {[width: number, height: number, sprites: Sprite[]]} Picture */

const SVG = "http://www.w3.org/2000/svg";

/** A blank canvas, and the function that paints a picture on it. */
export function canvas() {
  const svg = document.createElementNS(SVG, "svg");
  svg.classList.add("cogito-picture");
  svg.setAttribute("aria-hidden", "true");
  /** @type {Map<string, {node: SVGGElement, markup: string}>} From back to front. */
  let drawn = new Map();

  /** @param {Picture} picture */
  function paint([width, height, sprites]) {
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    const duration = glideTime(svg);
    const before = drawn;
    drawn = new Map();
    for (const [key, markup, x, y] of sprites) {
      const old = before.get(key);
      const node = old?.node ?? document.createElementNS(SVG, "g");
      node.dataset.key = key;
      if (old?.markup !== markup) node.innerHTML = markup;
      const start = node.style.transform;
      node.style.transform = `translate(${x}px, ${y}px)`;
      if (old && duration && node.style.transform !== start) glide(node, start, duration);
      drawn.set(key, { node, markup });
    }
    for (const [key, { node }] of before) if (!drawn.has(key)) node.remove();
    stack();
  }

  /** @param {SVGGElement} node @param {string} start @param {number} duration */
  function glide(node, start, duration) {
    const earlier = node.getAnimations();
    const transform = [
      earlier.length ? getComputedStyle(node).transform : start,
      node.style.transform,
    ];
    for (const animation of earlier) animation.cancel();
    node.animate({ transform }, { duration, easing: "ease-out" }).onfinish = stack;
  }

  /** Puts the sprites in order, with those that are gliding above the rest. */
  function stack() {
    const gliding = new Set(
      svg.getAnimations({ subtree: true }).map(({ effect }) => {
        return effect instanceof KeyframeEffect ? effect.target : null;
      }),
    );
    const nodes = [...drawn.values()].map(({ node }) => node);
    nodes.sort((a, b) => Number(gliding.has(a)) - Number(gliding.has(b)));
    for (const [index, node] of nodes.entries()) {
      if (svg.children[index] !== node) svg.insertBefore(node, svg.children[index] ?? null);
    }
  }

  /** The node that shows a sprite. @param {string} key */
  const sprite = (key) => drawn.get(key)?.node;

  return { svg, paint, sprite };
}

/** The stylesheet's `--glide`, in ms. It is 0 under reduced motion. @param {Element} node */
export function glideTime(node) {
  return Number(getComputedStyle(node).getPropertyValue("--glide"));
}
