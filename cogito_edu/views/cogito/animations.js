// What the cards do at a redeal and at a win. Under reduced motion they do nothing.

import { element } from "../static/controls.js";
import { glideTime } from "../static/picture.js";

/** @import { View } from "./board.js" */
/** @typedef {(key: string) => SVGGElement | undefined} FindSprite */

const CONFETTI = 36;

/**
 * Gathers the unsorted cards into a pile, and deals them out one by one.
 * @param {HTMLElement} table @param {FindSprite} sprite @param {View} before @param {View} after
 */
export function dealOut(table, sprite, before, after) {
  const beat = glideTime(table);
  if (!beat) return;
  /** @param {number[]} corner */
  const at = ([x, y]) => `translate(${x}px, ${y}px)`;
  const pile = at(after.cardSize.map((size, axis) => (Number(after.picture[axis]) - size) / 2));
  const origins = new Map(before.spots.map((spot) => [spot.card, spot]));
  const loose = after.spots.filter(({ card, corner, sorted }) => {
    return card && !(sorted && at(origins.get(card)?.corner ?? []) === at(corner));
  });
  for (const [index, { card, corner }] of loose.entries()) {
    const leaves = 0.35 + (0.45 * index) / loose.length;
    sprite(card)?.animate(
      {
        transform: [at(origins.get(card)?.corner ?? corner), pile, pile, at(corner), at(corner)],
        offset: [0, 0.25, leaves, leaves + 0.2, 1],
        easing: ["ease-in-out"],
      },
      4 * beat,
    );
  }
}

/**
 * A wave runs through the cards, and suits fall like confetti.
 * @param {HTMLElement} table @param {FindSprite} sprite @param {View} view
 */
export function celebrate(table, sprite, view) {
  const beat = glideTime(table);
  if (!beat) return;
  for (const [place, { card }] of view.spots.entries()) {
    const delay = beat * (1 + (place % view.columns) / 5);
    sprite(card)?.animate({ translate: ["0 0", "0 -12px", "0 0"] }, { duration: 2 * beat, delay });
  }
  for (let count = 0; count < CONFETTI; count++) {
    const piece = element(
      "span",
      { class: "cogito-confetti", "aria-hidden": "true" },
      "♠♥♦♣"[count % 4],
    );
    piece.style.left = `${100 * Math.random()}%`;
    piece.style.color = `hsl(${(count * 47) % 360} 85% 55%)`;
    table.append(piece);
    const fall = { top: ["-15%", "105%"], rotate: ["0turn", `${2 * Math.random() - 1}turn`] };
    const timing = { duration: beat * (5 + 4 * Math.random()), delay: 3 * beat * Math.random() };
    piece.animate(fall, { ...timing, easing: "ease-in" }).onfinish = () => piece.remove();
  }
}
