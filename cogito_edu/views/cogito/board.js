// The Cogito board: what the player's touches, keys and buttons mean. The rules stay in Python.

import { element } from "../static/controls.js";
import { mount } from "../static/keyboard.js";
import { requestQueue } from "../static/request_queue.js";
import { cogitoPanel } from "./panel.js";
import { cogitoTable } from "./table.js";

/**
 * A place, as places.py describes it. Places are numbered row by row, from 0.
 * @typedef {object} Spot
 * @property {string} card The key of its sprite; empty for a gap.
 * @property {string} label For a screen reader.
 * @property {boolean} sorted
 * @property {number[]} partners Where a card belongs, or where a gap's card lies.
 * @property {[number, number]} corner
 */

/** @typedef {{label: string, control: string, values: number[], primary: boolean}} Offer */

/**
 * All that the board shows. Python replaces it whole (board.py).
 * It holds no None, which arrives as null from one kernel and as undefined from another.
 * @typedef {object} View
 * @property {number} revision Counts changes of position. A request names the one it was made in.
 * @property {string} answered The id of the last request that Python finished.
 * @property {boolean} stale That request came too late for its position, and was dropped.
 * @property {boolean} thinking The coach has work left, and does a slice of it for each "think".
 * @property {number} progress How much of that work is done, from 0 to 1.
 * @property {import("../static/picture.js").Picture} picture
 * @property {Spot[]} spots
 * @property {number} columns
 * @property {[number, number]} cardSize
 * @property {Record<string, string>} names From "Q♥" to "queen of hearts".
 * @property {number} shuffles Counts deals and redeals.
 * @property {string} deal Empty if the game began from a layout.
 * @property {number} round
 * @property {number} moveNumber Of the next move, in this round.
 * @property {number} turn How many moves and redeals have been played.
 * @property {number} turns Those, and the ones that can be redone.
 * @property {boolean} reviewing The table shows a second try, and not the player's own game.
 * @property {number} roundToReview
 * @property {string} goal Empty unless this is a puzzle.
 * @property {string} victory Empty until the game is won or the puzzle solved.
 * @property {boolean} canUndo
 * @property {boolean} scatter
 * @property {string} tally
 * @property {string[]} earlier The games that were set aside, the latest first.
 * @property {string} saveFault
 * @property {string[]} comparison Of a student's own rule with the real one, if there is one.
 * @property {boolean} disagrees
 * @property {Offer[]} offers
 * @property {{text: string, tone: string, isDrawn: boolean, thoughts: string[],
 *   moves: [number, number][]}} remark A hint or a chain is drawn on the table.
 */

const WATCH_PACE_MS = 900; // between the coach's moves, each of which has a reason to read
const CHAIN_PACE_MS = 450; // between the moves of a chain, which the player has read already

/** @param {import("@anywidget/types").RenderProps<{_view: View}>} props */
function render({ model, el }) {
  let view = model.get("_view");
  /** @type {number | null} */
  let selected = null;
  /** @type {number | null} The last place touched, if that touch is still waiting its turn. */
  let awaited = null;
  let asking = false; // Why? is on
  let wantsDrawing = false; // the latest request was for a hint or a chain
  let prompt = ""; // says what to touch next, in place of Python's remark
  /** @type {{watching: boolean, timer: number} | null} Watch, or a chain being played. */
  let autoplay = null;

  const requests = requestQueue(
    (message) => model.send(message),
    (silent) => {
      board.toggleAttribute("data-run-again", silent);
      panel.warn(silent);
    },
  );
  const table = cogitoTable(view, { touch, drop });
  const panel = cogitoPanel(view, {
    request,
    goTo,
    toggleWhy,
    toggleWatch,
    playShown,
    toggleSize,
    leave: table.focus,
  });
  const board = element("div", { class: "cogito-widget cogito-board" });
  board.append(panel.above, table.node, panel.below);
  board.addEventListener("keydown", (event) => key(event) && event.preventDefault());

  /** Stops any autoplay, and queues a player's action. @param {() => void} action */
  function act(action) {
    stopAutoplay();
    awaited = null;
    wantsDrawing = false;
    requests.whenIdle(() => {
      prompt = "";
      action();
      showChoices();
    });
    showChoices();
  }

  /** @param {string} control @param {unknown[]} values */
  function request(control, ...values) {
    act(() => {
      selected = null;
      asking = false;
      requests.send(control, ...values);
    });
    wantsDrawing = control.endsWith("hint");
  }

  /** @param {number} place */
  function explain(place) {
    act(() => requests.send("why", place));
    wantsDrawing = true;
  }

  /** Goes to a turn. It is read late, because a dragged slider passes many on its way.
   * @param {() => number} turn */
  function goTo(turn) {
    act(() => turn() !== view.turn && requests.send("go to", turn()));
  }

  /** @param {number} place */
  function touch(place) {
    act(() => (asking ? requests.send("why", place) : choose(place)));
    if (requests.hasBacklog() && !asking) awaited = place;
    showChoices();
  }

  /** @param {number} place */
  function choose(place) {
    const { card, partners } = view.spots[place];
    const first = selected;
    selected = null;
    if (place === first) return;
    if (card) {
      if (first !== null && !view.spots[first].card && partners.includes(first)) move(place, first);
      else selected = place;
    } else if (first !== null && view.spots[first].card) {
      move(first, place);
    } else if (partners.length === 1) {
      move(partners[0], place);
    } else if (partners.length === 0) {
      requests.send("why", place);
    } else {
      selected = place;
      const choice = view.comparison.length
        ? "Your `fits` allows several cards there."
        : "A leftmost gap takes any king.";
      prompt = `${choice} Touch the one you want.`;
    }
  }

  /** @param {number} start @param {number} end */
  function drop(start, end) {
    act(() => {
      selected = null;
      asking = false;
      move(start, end);
    });
  }

  /**
   * Sends a move. An illegal one is sent too, for Python to say what is wrong with it.
   * @param {number} start @param {number} end
   */
  function move(start, end) {
    if (!view.spots[end].card && view.spots[start].partners.includes(end)) table.slide(start, end);
    requests.send("move", start, end);
  }

  /** Acts on a key, and returns whether it was used. @param {KeyboardEvent} event */
  function key(event) {
    const place = table.cursor();
    const isInField = event.target instanceof HTMLInputElement && event.target.type === "text";
    const isTyping = isInField && event.key !== "Escape";
    /** @type {Record<string, () => void>} */
    const keys = {
      u: () => request("undo"),
      r: () => request("redo"),
      w: () => explain(place),
      p: playShown,
    };
    if (!view.goal) {
      keys.h = () => request("hint");
      keys.n = () => request("new round");
    }
    if (board.popover) keys.escape = toggleSize;
    if (view.remark.isDrawn || (wantsDrawing && requests.isAnswerDue())) keys.escape = putAway;
    if (asking) keys.escape = toggleWhy;
    if (selected !== null) keys.escape = () => act(() => choose(selected ?? place));
    if (view.thinking) keys.escape = () => request("stop");
    if (autoplay) keys.escape = () => act(() => {});
    const action = keys[event.key.toLowerCase()];
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return false;
    action();
    return true;
  }

  function putAway() {
    act(() =>
      view.thinking ? requests.send("stop") : view.remark.isDrawn && requests.send("dismiss"),
    );
  }

  function toggleWhy() {
    act(() => {
      asking = !asking;
      if (!asking) requests.send("dismiss");
      else if (selected !== null) requests.send("why", selected);
      else prompt = "Touch a card to see how it can get out, or a gap to see where it leads.";
      selected = null;
    });
  }

  /** Fills the screen, or stops. On a phone the notebook's margins take a quarter of the width. */
  function toggleSize() {
    board.popover = board.popover ? null : "manual";
    if (board.popover) board.showPopover();
    table.focus();
    showChoices();
  }

  function toggleWatch() {
    if (autoplay?.watching) return act(() => {});
    startAutoplay(true, () => {
      if (!view.victory && !view.thinking) requests.send("coach");
      return !view.victory;
    });
  }

  /** Plays the hint or the chain that is on the table. */
  function playShown() {
    if (view.remark.moves.length && !view.remark.thoughts.length) return request("follow hint");
    /** @type {[number, number][] | undefined} */
    let moves;
    let revision = 0;
    startAutoplay(false, () => {
      if (!moves) [moves, revision] = [[...view.remark.moves], view.revision];
      const next = view.revision === revision++ && moves.shift();
      if (next) move(...next);
      return Boolean(next);
    });
  }

  /** @param {boolean} watching @param {() => boolean} step Takes a turn, if one is left. */
  function startAutoplay(watching, step) {
    const run = { watching, timer: 0 };
    const turn = () => {
      if (autoplay !== run) return;
      if (!step()) return act(() => {});
      requests.whenIdle(() => {
        run.timer = setTimeout(requests.whenIdle, watching ? WATCH_PACE_MS : CHAIN_PACE_MS, turn);
      });
    };
    act(() => {
      selected = null;
      asking = false;
    });
    autoplay = run;
    requests.whenIdle(turn);
    showChoices();
  }

  function stopAutoplay() {
    const run = autoplay;
    clearTimeout(run?.timer);
    autoplay = null;
    if (run?.watching) requests.whenIdle(() => view.thinking && requests.send("stop"));
  }

  function showChoices() {
    table.select(requests.hasBacklog() && awaited !== null ? awaited : selected);
    panel.showChoices({
      asking,
      prompt,
      watching: Boolean(autoplay?.watching),
      isLarge: Boolean(board.popover),
      isSettled: !requests.isAnswerDue(),
    });
  }

  function show() {
    const next = model.get("_view");
    if (next.revision !== view.revision) [selected, prompt] = [null, ""];
    const failed = next.answered !== view.answered && next.remark.tone === "refusal";
    view = next;
    if (view.victory || failed) stopAutoplay();
    table.show(view);
    panel.show(view);
    requests.receive(view);
    if (view.thinking) requests.whenIdle(() => view.thinking && requests.send("think"));
    showChoices();
  }

  mount(el, board);
  show();
  model.on("change:_view", show);
  return () => {
    stopAutoplay();
    model.off("change:_view", show);
  };
}

export default { render };
