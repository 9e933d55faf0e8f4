// The table: the picture, and over it a grid of buttons that takes touches, drags and keys.

import { element } from "../static/controls.js";
import { canvas } from "../static/picture.js";
import { celebrate, dealOut } from "./animations.js";

/** @import { View } from "./board.js" */

const DRAG_AFTER_PIXELS = 8; // a shorter movement is an unsteady touch
const BANNER_MS = 2500; // long enough to read it

/**
 * Places are numbered row by row, from 0.
 * @param {View} view
 * @param {{touch(place: number): void, drop(start: number, end: number): void}} player
 */
export function cogitoTable(view, player) {
  const { svg, paint, sprite } = canvas();
  const places = view.spots.map((_, place) => placeButton(place));
  const banner = element("div", { class: "cogito-banner", "aria-hidden": "true", hidden: "" });
  const node = element("div", { class: "cogito-table" }, svg, grid(), banner);
  /** The card seen at each place. It runs ahead of the view while a move awaits its answer. */
  let cards = view.spots.map((spot) => spot.card);
  /** @type {number | null} */
  let selected = null;
  /** @type {number | null} */
  let pointed = null;
  let cursor = 0;
  let dragged = false;

  // After a click that just misses a card, the arrow keys should still work.
  svg.addEventListener("mousedown", (event) => {
    event.preventDefault();
    focus();
  });

  /** @param {number} place */
  function placeButton(place) {
    const button = element("button", { type: "button", tabindex: place ? "-1" : "0" });
    const [[width, height], [x, y]] = [view.picture, view.spots[place].corner];
    button.className = "cogito-place";
    button.style.left = `${(100 * x) / width}%`;
    button.style.top = `${(100 * y) / height}%`;
    button.style.width = `${(100 * view.cardSize[0]) / width}%`;
    button.style.height = `${(100 * view.cardSize[1]) / height}%`;
    button.addEventListener("click", (event) => {
      if (dragged && event.detail) return;
      focus(place);
      player.touch(place);
    });
    button.addEventListener("pointerdown", (event) => drag(event, place));
    button.addEventListener("pointerenter", () => point(place));
    button.addEventListener("pointerleave", () => point(null));
    button.addEventListener("focus", () => {
      if (cursor !== place) focus(place);
      if (button.matches(":focus-visible")) point(place);
    });
    button.addEventListener("blur", () => pointed === place && point(null));
    button.addEventListener("keydown", (event) => {
      if (steer(event, place)) event.preventDefault();
    });
    return button;
  }

  function grid() {
    const rows = [];
    for (let first = 0; first < places.length; first += view.columns) {
      const row = places.slice(first, first + view.columns);
      const cells = row.map((button) => element("div", { role: "gridcell" }, button));
      rows.push(element("div", { role: "row" }, ...cells));
    }
    return element("div", { role: "grid", "aria-label": "Cards and gaps" }, ...rows);
  }

  /** Focuses a place, and makes it the grid's one tab stop. */
  function focus(place = cursor) {
    places[cursor].tabIndex = -1;
    cursor = place;
    places[cursor].tabIndex = 0;
    places[cursor].focus({ preventScroll: true });
  }

  /**
   * Moves the focus, if that is what this key does.
   * @param {KeyboardEvent} event @param {number} place
   */
  function steer(event, place) {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const { columns, spots } = view;
    const column = place % columns;
    const gaps = [...spots.keys()].filter((each) => !spots[each].card);
    /** @type {Record<string, number>} */
    const targets = {
      arrowleft: column > 0 ? place - 1 : place,
      arrowright: column < columns - 1 ? place + 1 : place,
      arrowup: place >= columns ? place - columns : place,
      arrowdown: place + columns < spots.length ? place + columns : place,
      home: place - column,
      end: place - column + columns - 1,
      g: gaps.find((gap) => gap > place) ?? gaps[0],
    };
    const target = targets[event.key.toLowerCase()];
    if (target === undefined) return false;
    focus(target);
    places[target].scrollIntoView({ block: "nearest" });
    return true;
  }

  /** @param {PointerEvent} down @param {number} start */
  function drag(down, start) {
    dragged = false;
    const card = sprite(cards[start]);
    if (!card || down.button !== 0 || !down.isPrimary) return;
    const gesture = new AbortController();
    const scale = view.picture[0] / svg.getBoundingClientRect().width;
    const [x, y] = view.spots[start].corner;

    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!dragged && Math.hypot(dx, dy) < DRAG_AFTER_PIXELS) return;
      if (!dragged) svg.append(card);
      dragged = true;
      card.style.transform = `translate(${x + dx * scale}px, ${y + dy * scale}px)`;
    };
    /** @param {PointerEvent} event */
    const release = (event) => {
      gesture.abort();
      if (!dragged) return;
      const end = event.type === "pointerup" ? placeUnder(event) : -1;
      repaint();
      dragged = end !== start; // Otherwise it was an unsteady touch, and the click will count.
      focus(end >= 0 ? end : start);
      if (dragged && end >= 0) player.drop(start, end);
    };
    places[start].setPointerCapture(down.pointerId);
    places[start].addEventListener("pointermove", follow, { signal: gesture.signal });
    places[start].addEventListener("pointerup", release, { signal: gesture.signal });
    places[start].addEventListener("pointercancel", release, { signal: gesture.signal });
  }

  /** The place under the pointer, or -1. @param {PointerEvent} event */
  function placeUnder({ clientX, clientY }) {
    const page = /** @type {Document | ShadowRoot} */ (node.getRootNode());
    const under = page.elementsFromPoint(clientX, clientY);
    return places.findIndex((button) => under.includes(button));
  }

  /** @param {number | null} place */
  function point(place) {
    pointed = place;
    mark();
  }

  /** @param {number | null} place */
  function select(place) {
    selected = place;
    mark();
  }

  /** Shows the selection, and the partners of the place that is selected or pointed at. */
  function mark() {
    const subject = selected ?? pointed;
    const spot = subject === null ? null : view.spots[subject];
    const partners = subject !== null && spot?.card === cards[subject] ? spot.partners : [];
    for (const [place, button] of places.entries()) {
      const isPartner = partners.includes(place);
      button.setAttribute("aria-pressed", String(place === selected));
      button.classList.toggle("cogito-partner", isPartner);
      button.classList.toggle("cogito-taken", isPartner && Boolean(spot?.card && cards[place]));
      sprite(cards[place])?.classList.toggle("cogito-selected", place === selected);
    }
  }

  /** Paints the view, with each card where `cards` has it. */
  function repaint() {
    const [width, height, sprites] = view.picture;
    const corners = new Map(cards.map((card, place) => [card, view.spots[place].corner]));
    paint([
      width,
      height,
      sprites.map(([key, svg, x, y]) => [key, svg, ...(corners.get(key) ?? [x, y])]),
    ]);
    mark();
  }

  /**
   * Starts a legal move on its way before Python confirms it.
   * @param {number} start @param {number} end
   */
  function slide(start, end) {
    [cards[start], cards[end]] = ["", cards[start]];
    repaint();
  }

  /** Shows the victory banner. A puzzle's goes away again, as it can still be played. */
  function announce() {
    banner.textContent = view.victory;
    banner.hidden = !view.victory;
    const hide = () => banner.toggleAttribute("hidden", true);
    if (view.goal && view.victory) setTimeout(hide, BANNER_MS);
  }

  /** @param {View} next */
  function show(next) {
    const before = view;
    view = next;
    cards = view.spots.map((spot) => spot.card);
    for (const [place, { label, card, partners }] of view.spots.entries()) {
      const canMove = Boolean(card) && partners.some((partner) => !cards[partner]);
      places[place].setAttribute("aria-label", label);
      places[place].classList.toggle("cogito-gap", !card);
      places[place].classList.toggle("cogito-movable", canMove);
    }
    repaint();
    if (view.victory !== before.victory || view === before) announce();
    if (view.shuffles !== before.shuffles) dealOut(node, sprite, before, view);
    if (view.victory && !before.victory) celebrate(node, sprite, view);
  }

  return { node, show, select, slide, focus, cursor: () => cursor };
}
