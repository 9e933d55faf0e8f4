// A question (quiz/question.py). Python has escaped all the HTML that it is given.

import { button, element, onEnter, row } from "./controls.js";
import { mount } from "./keyboard.js";

/** @typedef {[label: string, reply: string]} Option */
/** @typedef {{upTo: number, least: number, most: number, right: string, wrong: string}} Guess */
/** @typedef {{heading: string} & ({options: Option[]} | {guess: Guess})} Asked */

/** @param {import("@anywidget/types").RenderProps<{_asked: Asked}>} props */
function render({ model, el }) {
  const asked = model.get("_asked");
  const id = `cogito-${Math.random().toString(36).slice(2)}`;
  const heading = element("div", { id });
  heading.innerHTML = asked.heading;
  const status = element("p", { role: "status" });
  /** @param {string} reply */
  const say = (reply) => {
    status.innerHTML = reply;
  };
  const answers = "options" in asked ? radios(asked.options, id, say) : guesser(asked.guess, say);
  const about = { class: "cogito-widget cogito-question", role: "group", "aria-labelledby": id };
  mount(el, element("div", about, heading, answers, status));
}

/** @param {Option[]} options @param {string} name @param {(reply: string) => void} say */
function radios(options, name, say) {
  const labels = options.map(([label, reply]) => {
    const radio = element("input", { type: "radio", name });
    radio.addEventListener("change", () => say(reply));
    const text = element("span");
    text.innerHTML = label;
    return element("label", {}, radio, text);
  });
  return element("div", {}, ...labels);
}

/**
 * A slider and a field. The field holds the guess, and the slider is one way to fill it in.
 * @param {Guess} guess @param {(reply: string) => void} say
 */
function guesser({ upTo, least, most, right, wrong }, say) {
  const range = { min: "0", max: String(upTo) };
  const slider = element("input", { type: "range", ...range, value: "0", "aria-label": "Slider" });
  const field = element("input", { type: "number", ...range, class: "cogito-field" });
  slider.addEventListener("input", () => {
    field.value = slider.value;
  });
  field.addEventListener("input", () => {
    slider.value = field.value || "0";
  });

  function judge() {
    const number = field.valueAsNumber;
    if (Number.isNaN(number)) say(`Type a number from 0 to ${upTo}, or move the slider.`);
    else if (least <= number && number <= most) say(right);
    else say(`${wrong} It is ${number < least ? "higher" : "lower"} than ${number}. Guess again.`);
  }

  for (const input of [slider, field]) onEnter(input, judge);
  const label = element("label", {}, "My guess", field);
  return row(label, slider, button("Check my guess", judge));
}

export default { render };
