// First, back, play, forward, last and a slider: the controls of anything that has frames.

import { button, element, enable } from "./controls.js";

const ICONS = {
  First: "M3 3h2v10H3zM13 3v10L6 8z",
  Back: "M10.5 2.5 5 8l5.5 5.5L12 12 8 8l4-4z",
  Forward: "M5.5 2.5 11 8l-5.5 5.5L4 12l4-4-4-4z",
  Last: "M11 3h2v10h-2zM3 3v10l7-5z",
};

/**
 * @param {object} options
 * @param {(frame: number) => void} options.go Shows a frame, counted from 0.
 * @param {(frame: number) => number} options.pause How long a frame stays while playing, in ms.
 * @param {(frame: number, last: number) => string} options.name Such as "Step 3 of 9".
 */
export function playbackControls({ go, pause, name }) {
  let frame = 0;
  let last = 0;
  /** @type {number | undefined} Set while playing. */
  let timer;

  const first = iconButton("First", () => jump(0));
  const back = iconButton("Back", () => jump(frame - 1));
  const play = button("Play", () => (timer === undefined ? start() : stop()), {
    class: "cogito-button cogito-primary cogito-play",
  });
  const forward = iconButton("Forward", () => jump(frame + 1));
  const end = iconButton("Last", () => jump(last));
  const slider = element("input", { type: "range", min: "0", "aria-label": "Go to" });
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  const counter = element("span", { class: "cogito-counter" });
  const node = element("div", { class: "cogito-row cogito-playback" });
  node.append(first, back, play, forward, end, slider, counter);

  /** The arrow keys, Home, End and the space bar. @param {KeyboardEvent} event */
  function onKey(event) {
    const typing = event.target instanceof HTMLInputElement && event.target !== slider;
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    const to = { ArrowLeft: frame - 1, ArrowRight: frame + 1, Home: 0, End: last }[event.key];
    if (to !== undefined) jump(to);
    else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) play.click();
    else return;
    event.preventDefault();
  }

  /** @param {number} to */
  function jump(to) {
    stop();
    move(Math.max(0, Math.min(last, to)));
  }

  /** @param {number} to */
  function move(to) {
    if (to === frame) return;
    set(to, last);
    go(to);
  }

  function start() {
    move(frame === last ? 0 : frame + 1);
    if (frame === last) return stop();
    timer = window.setTimeout(start, pause(frame));
    play.textContent = "Pause";
  }

  function stop() {
    window.clearTimeout(timer);
    timer = undefined;
    play.textContent = "Play";
  }

  /** Says where things stand, without calling `go`. @param {number} now @param {number} final */
  function set(now, final) {
    [frame, last] = [now, final];
    if (frame === last) stop();
    slider.max = String(last);
    slider.value = String(frame);
    counter.textContent = name(frame, last);
    counter.style.minWidth = `${name(last, last).length - 1}ch`;
    slider.setAttribute("aria-valuetext", counter.textContent);
    for (const each of [first, back]) enable(each, frame > 0);
    for (const each of [forward, end]) enable(each, frame < last);
    enable(play, last > 0);
  }

  return { node, set, stop, onKey };
}

/** @param {keyof typeof ICONS} label @param {() => void} press */
function iconButton(label, press) {
  const node = button("", press, { "aria-label": label, title: label });
  node.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[label]}"/></svg>`;
  return node;
}
