// The Bulgarian board (bulgarian_board.py). Python plays the rounds and judges the predictions.

import { button, element, onEnter, row } from "./controls.js";
import { mount } from "./keyboard.js";
import { canvas } from "./picture.js";
import { playbackControls } from "./playback.js";
import { requestQueue } from "./request_queue.js";

/**
 * @typedef {object} View
 * @property {import("./picture.js").Picture} picture
 * @property {string} caption
 * @property {boolean} noted The caption tells of the final position or of a cycle.
 * @property {number} round
 * @property {number} rounds
 * @property {string} start
 * @property {number} total
 * @property {boolean} tallestFirst
 * @property {boolean} predict
 * @property {string} remark The reply to a prediction, or a refusal.
 * @property {boolean} refused
 * @property {string} answered The request that led to this view.
 */

const ROUND_MS = 900; // while playing: the cards' glide, and as long again to look
const SILENCE =
  "Python is not answering. If it is busy, wait; if it restarted, run this cell again.";

/** @param {import("@anywidget/types").RenderProps<{_view: View}>} props */
function render({ model, el }) {
  let view = model.get("_view");
  /** @type {number | undefined} A round that the controls have reached before Python has. */
  let wanted;

  const requests = requestQueue(
    (request) => model.send(request),
    (silent) => {
      silence.textContent = silent ? SILENCE : "";
      root.toggleAttribute("data-run-again", silent);
      if (!silent) return;
      controls.stop();
      controls.set(view.round, view.rounds);
    },
  );
  const controls = playbackControls({
    go(round) {
      wanted = round;
      // Rounds that the slider passed while Python was answering are never asked for.
      requests.whenIdle(() => {
        if (wanted === round) requests.send("go", round);
      });
    },
    pause: () => ROUND_MS,
    name: (round) => `Round ${round}`,
  });

  /** @param {string} request @param {() => unknown} value */
  function ask(request, value) {
    controls.stop();
    requests.whenIdle(() => requests.send(request, value()));
  }

  const start = entry("Start", "Set", (text) => ask("start", () => text));
  const total = entry("Cards", "Random start", (text) => ask("random", () => text));
  total.field.inputMode = "numeric";
  total.node.classList.add("cogito-short");
  const guess = entry("Next round", "Check", (text) => ask("guess", () => text));
  guess.field.placeholder = "sizes, in any order";
  const order = button("Tallest first", () => ask("tallest first", () => !view.tallestFirst));
  const predict = button("Predict", () => ask("predict", () => !view.predict));

  const { svg, paint } = canvas();
  const caption = element("p", { class: "cogito-caption", "aria-live": "polite" });
  const remark = element("p", { class: "cogito-remark", role: "status" });
  const silence = element("p", { class: "cogito-remark cogito-refused", role: "alert" });
  const stage = element("div", { class: "cogito-stage", tabindex: "0", role: "group" }, svg);
  stage.setAttribute("aria-label", "The piles. The arrow keys step.");
  const root = element(
    "div",
    {
      class: "cogito-widget cogito-stepper cogito-bulgarian",
      role: "group",
      "aria-label": "Bulgarian Solitaire",
    },
    controls.node,
    stage,
    caption,
    guess.node,
    element("div", {}, remark, silence),
    start.node,
    row(total.node, row(order, predict)),
  );
  root.addEventListener("keydown", controls.onKey);
  mount(el, root);

  /** @param {View} [before] */
  function draw(before) {
    paint(view.picture);
    if (caption.textContent !== view.caption) caption.textContent = view.caption;
    caption.classList.toggle("cogito-noted", view.noted);
    remark.textContent = view.remark;
    remark.classList.toggle("cogito-refused", view.refused);
    order.setAttribute("aria-pressed", String(view.tallestFirst));
    predict.setAttribute("aria-pressed", String(view.predict));
    guess.node.hidden = !view.predict;
    if (view.start !== before?.start) {
      start.field.value = view.start;
      total.field.value = String(view.total);
      wanted = undefined;
    }
    if (view.caption !== before?.caption) guess.field.value = "";
    if (view.predict && document.activeElement === predict) guess.field.focus();
    if (wanted === view.round) wanted = undefined;
    controls.set(wanted ?? view.round, view.rounds);
  }

  function update() {
    const before = view;
    view = model.get("_view");
    draw(before);
    requests.receive({ answered: view.answered, revision: 0, stale: false, thinking: false });
  }

  draw();
  model.on("change:_view", update);
  return () => {
    controls.stop();
    model.off("change:_view", update);
  };
}

/**
 * A labelled field, with a button that does the same as Enter.
 * @param {string} label
 * @param {string} action
 * @param {(text: string) => void} submit
 */
function entry(label, action, submit) {
  const field = element("input", { class: "cogito-field", autocomplete: "off" });
  onEnter(field, () => submit(field.value));
  const go = button(action, () => submit(field.value));
  const node = element("div", { class: "cogito-entry" }, element("label", {}, label, field), go);
  return { node, field };
}

export default { render };
