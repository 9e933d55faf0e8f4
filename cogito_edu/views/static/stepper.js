// The stepper (stepper.py). It holds its whole film, and never speaks to the kernel.

import { control, element } from "./controls.js";
import { canvas } from "./picture.js";
import { transport } from "./transport.js";

/**
 * @typedef {object} Film As film.py packs it.
 * @property {string[]} drawings
 * @property {[key: string, drawing: number, x: number, y: number][]} sprites
 * @property {[width: number, height: number][]} panels
 * @property {[caption: string, text: string, panels: number[][]][]} frames
 */

/** @param {import("@anywidget/types").RenderProps<{_title: string, _film: Film}>} props */
function render({ model, el }) {
  const title = model.get("_title");
  const { drawings, sprites, panels, frames } = model.get("_film");
  const canvases = panels.map(canvas);

  const caption = element("p", { class: "cogito-caption", "aria-live": "polite" });
  // The longest caption holds the space open, so that the picture stays where it is.
  const longest = frames.reduce((a, [b]) => (b.length > a.length ? b : a), "");
  const spacer = element("p", { class: "cogito-spacer", "aria-hidden": "true" }, longest);
  const text = element("pre", { class: "cogito-unseen" });

  /** @param {number} frame */
  function go(frame) {
    const [words, inText, pictures] = frames[frame];
    caption.textContent = words;
    text.textContent = inText;
    for (const [panel, numbers] of pictures.entries()) {
      const placed = numbers.map((number) => sprites[number]);
      canvases[panel].paint([
        ...panels[panel],
        placed.map(([key, n, x, y]) => [key, drawings[n], x, y]),
      ]);
    }
  }

  const controls = transport({
    go,
    pause: (frame) => 500 + 25 * frames[frame][0].length,
    name: (frame, last) => `Step ${frame + 1} of ${last + 1}`,
  });
  const stage = element(
    "div",
    {
      class: "cogito-stage",
      tabindex: "0",
      role: "group",
      "aria-label": "Picture. The arrow keys step.",
    },
    ...canvases.map(({ svg }) => svg),
    text,
  );
  control(stage).addEventListener("keydown", controls.onKey);
  const root = element(
    "div",
    { class: "cogito-widget cogito-stepper", role: "group", "aria-label": title },
    element("p", { class: "cogito-title" }, title),
    controls.node,
    element("div", { class: "cogito-captions" }, caption, spacer),
    stage,
  );
  root.style.maxWidth = `${panels.reduce((sum, [width]) => sum + Math.max(width, 600 / panels.length) + 8, 0)}px`;
  el.append(root);
  controls.set(0, frames.length - 1);
  go(0);
  return controls.stop;
}

export default { render };
