// The stepper (stepper.py). It holds all its frames, and never speaks to the kernel.

import { element } from "./controls.js";
import { mount } from "./keyboard.js";
import { canvas } from "./picture.js";
import { playbackControls } from "./playback.js";

/** @typedef {[width: number, height: number, sprites: number[]]} Panel */

/**
 * @typedef {object} PackedFrames As frames.py packs it.
 * @property {string[]} drawings
 * @property {[key: string, drawing: number, x: number, y: number][]} sprites
 * @property {[caption: string, text: string, panels: Panel[]][]} frames
 */

const GAP = 8; // pixels between panels, as in stepper.css
const MIN_WIDTH = 608; // pixels, as the Bulgarian board has, for the controls to fit on one line
const READING = { firstMs: 500, letterMs: 25 }; // while playing, a frame stays to be read

/** @param {import("@anywidget/types").RenderProps<{_title: string, _frames: PackedFrames}>} props */
function render({ model, el }) {
  const title = model.get("_title");
  const { drawings, sprites, frames } = model.get("_frames");
  const [[, , firstPanels]] = frames;
  const canvases = firstPanels.map(canvas);
  for (const { svg } of canvases) svg.setAttribute("preserveAspectRatio", "xMidYMin");
  const heights = firstPanels.map(() => 0);

  const caption = element("p", { class: "cogito-caption", "aria-live": "polite" });
  // The longest caption holds the space open, so that the picture stays where it is.
  const longest = frames.reduce((a, [b]) => (b.length > a.length ? b : a), "");
  const spacer = element("p", { class: "cogito-spacer", "aria-hidden": "true" }, longest);
  const text = element("p", { class: "cogito-unseen" });

  /** @param {number} frame */
  function go(frame) {
    const [words, inText, panels] = frames[frame];
    caption.textContent = words;
    text.textContent = inText;
    for (const [panel, [width, height, numbers]] of panels.entries()) {
      // A panel that shrank would scroll the page, and the buttons, from under the pointer.
      heights[panel] = frame ? Math.max(heights[panel], height) : height;
      const placed = numbers.map((number) => sprites[number]);
      canvases[panel].paint([
        width,
        heights[panel],
        placed.map(([key, drawing, x, y]) => [key, drawings[drawing], x, y]),
      ]);
    }
  }

  const controls = playbackControls({
    go,
    pause: (frame) => READING.firstMs + READING.letterMs * frames[frame][0].length,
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
  const root = element(
    "div",
    { class: "cogito-widget cogito-stepper", role: "group", "aria-label": title },
    element("p", { class: "cogito-title" }, title),
    controls.node,
    element("div", { class: "cogito-captions" }, caption, spacer),
    stage,
  );
  const width = firstPanels.reduce((sum, [width]) => sum + width + GAP, 0);
  root.style.maxWidth = `${Math.max(width, MIN_WIDTH)}px`;
  root.addEventListener("keydown", controls.onKey);
  mount(el, root);
  controls.set(0, frames.length - 1);
  go(0);
  return controls.stop;
}

export default { render };
