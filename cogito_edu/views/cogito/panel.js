// Everything round the table: the score above it, and the buttons and remarks below.

import { button, element, enable, onEnter, row } from "../static/controls.js";

/** @import { Offer, View } from "./board.js" */

const SILENCE =
  "Python has not answered. If the kernel is busy, your moves will be played when it is free. " +
  "If it was restarted, run this cell again.";
const KEYS = {
  "← ↑ ↓ →": "go to a place",
  Enter: "touch it",
  G: "next gap",
  U: "undo",
  R: "redo",
  H: "hint",
  W: "why?",
  P: "play what is shown",
  N: "new round",
  Esc: "stop, put away, or back to the notebook",
};

/**
 * @param {View} view
 * @param {{request(control: string, ...values: unknown[]): void, toggleWhy(): void,
 *   goTo(turn: () => number): void, toggleWatch(): void, playShown(): void, toggleSize(): void,
 *   leave(): void}} player
 *   `leave` takes the focus from a button that is going away.
 */
export function cogitoPanel(view, player) {
  /** @param {string} label @param {string} control @param {Record<string, string>} [attributes] */
  const asks = (label, control, attributes) =>
    button(label, () => player.request(control), attributes);
  const primary = { class: "cogito-button cogito-primary" };
  const undo = asks("Undo", "undo");
  const redo = asks("Redo", "redo");
  const restart = asks("Restart", "restart");
  const hint = asks("Hint", "hint", { title: "Show the coach's next move" });
  const why = button("Why?", player.toggleWhy, { title: "Show the chain of a card or a gap" });
  const watch = button("Watch", player.toggleWatch, { class: "cogito-button cogito-watch" });
  const playAgain = asks("Play another", "new deal", primary);
  const playShown = button("", player.playShown, primary);
  const review = button("", () => player.request("review", view.roundToReview));
  const enlarge = button("", player.toggleSize, { class: "cogito-button cogito-enlarge" });
  const offers = element("span", { class: "cogito-offers" });
  const progress = element("progress", { "aria-label": "The coach's progress" });
  const earlier = row();
  const comparison = element("div", { class: "cogito-comparison", "aria-live": "polite" });

  const deal = element("input", { class: "cogito-field", inputmode: "numeric" });
  deal.value = view.deal;
  deal.addEventListener("focus", () => deal.select());
  onEnter(deal, () => player.request("new deal", deal.value));
  const newDeal = button("New deal", () => {
    const isTyped = deal.value !== view.deal && deal.value.trim() !== "";
    player.request("new deal", isTyped ? deal.value : null);
  });
  const scatter = element("input", { type: "checkbox" });
  scatter.addEventListener("change", () => player.request("scatter", scatter.checked));

  const slider = element("input", { type: "range", min: "0", "aria-label": "Go to a move" });
  slider.addEventListener("input", () => player.goTo(() => slider.valueAsNumber));

  const round = element("strong");
  const moveNumber = element("span");
  const sorted = element("span");
  const tally = element("span", { class: "cogito-tally" });
  const remark = element("p");
  const thoughts = element("ol", { class: "cogito-thoughts" });
  const warning = element("p", { class: "cogito-warning", role: "alert" });

  const isPuzzle = Boolean(view.goal);
  const above = isPuzzle
    ? element(
        "p",
        { class: "cogito-goal" },
        element("strong", {}, "Puzzle"),
        " ",
        ...formatted(view.goal),
      )
    : row(
        element("div", { class: "cogito-score" }, round, sorted),
        row(element("label", {}, "Deal ", deal), newDeal),
      );
  const keys = Object.entries(KEYS).map(([key, use]) =>
    element("span", {}, element("kbd", {}, key), ` ${use}`),
  );
  const more = element(
    "details",
    {},
    element("summary", {}, "More", tally),
    row(
      asks("Winnable deal", "winnable deal", { title: "A deal that can be won in one round" }),
      asks("Par", "par", { title: "How many rounds the coach needs for this deal" }),
      review,
      element("label", {}, scatter, " Scattered gaps (harder)"),
    ),
    earlier,
    element("div", { class: "cogito-row cogito-keys" }, ...keys),
  );
  const below = element(
    "div",
    { class: "cogito-below" },
    row(row(undo, redo, restart), isPuzzle ? row(why) : row(hint, why, watch), enlarge),
    warning,
    element(
      "div",
      { class: "cogito-commentary" },
      element("div", { role: "status" }, thoughts, remark),
      progress,
      element("span", { class: "cogito-actions" }, offers, playShown),
    ),
    isPuzzle ? "" : element("div", { class: "cogito-row cogito-moves" }, moveNumber, slider),
    // Apart from Play it, so that one click too many on the winning move does not deal again.
    playAgain,
    comparison,
    isPuzzle ? "" : more,
  );
  let silent = false;

  /**
   * Turns text into nodes: each card looks like a card and is read out by name; `code` is code.
   * @param {string} text
   */
  function formatted(text) {
    return text.split(/(`[^`]+`|(?:10|[2-9JQK])[♠♥♦♣])/).map((part, index) => {
      if (index % 2 === 0) return part;
      if (part.startsWith("`")) return element("code", {}, part.slice(1, -1));
      const colour = /[♥♦]/.test(part) ? "cogito-face cogito-red" : "cogito-face";
      return element("span", { class: colour, role: "img", "aria-label": view.names[part] }, part);
    });
  }

  /**
   * Sets a live region's content if it has changed. The same words would be read out again.
   * @param {HTMLElement} node @param {(Node | string)[]} parts
   */
  function write(node, parts) {
    const text = parts.map((part) => (part instanceof Node ? part.textContent : part)).join("");
    if (node.textContent !== text) node.replaceChildren(...parts);
  }

  /**
   * Shows or hides a button. The focus moves first, or the next key would reach the notebook.
   * @param {HTMLElement} node @param {boolean} isOffered
   */
  function offer(node, isOffered) {
    if (!isOffered && node.matches(":focus")) player.leave();
    node.hidden = !isOffered;
  }

  /**
   * Replaces a row of buttons if they have changed. Otherwise a click under way would be lost.
   * @param {HTMLElement} node @param {Offer[]} wanted
   */
  function offerAll(node, wanted) {
    const key = JSON.stringify(wanted);
    if (node.dataset.offers === key) return;
    node.dataset.offers = key;
    if (node.matches(":focus-within")) player.leave();
    node.replaceChildren(
      ...wanted.map(({ label, control, values, primary: isPrimary }) =>
        button(label, () => player.request(control, ...values), isPrimary ? primary : {}),
      ),
    );
  }

  function warn(isSilent = silent) {
    silent = isSilent;
    write(warning, [silent ? SILENCE : view.saveFault]);
  }

  /** @param {{asking: boolean, watching: boolean, prompt: string, isLarge: boolean,
   *   isSettled: boolean}} choices */
  function showChoices({ asking, watching, prompt, isLarge, isSettled }) {
    if (isSettled) slider.valueAsNumber = view.turn;
    const said = prompt ? { text: prompt, tone: "plain", thoughts: [], moves: [] } : view.remark;
    write(remark, formatted(said.text));
    write(
      thoughts,
      said.thoughts.map((thought) => element("li", {}, ...formatted(thought))),
    );
    remark.dataset.tone = said.tone;
    offer(playShown, said.moves.length > 0);
    playShown.textContent = said.thoughts.length ? "Play the chain" : "Play it";
    why.setAttribute("aria-pressed", String(asking));
    enlarge.textContent = isLarge ? "Back to the page" : "Fill the screen";
    watch.textContent = watching ? "Pause" : "Watch";
    watch.classList.toggle("cogito-primary", watching);
  }

  /** @param {View} next */
  function show(next) {
    if (next.revision !== view.revision) deal.value = next.deal;
    view = next;
    const cards = view.spots.filter((spot) => spot.card);
    round.textContent = `${view.reviewing ? "Review of round" : "Round"} ${view.round}`;
    sorted.textContent = `${cards.filter((spot) => spot.sorted).length} of ${cards.length} sorted`;
    moveNumber.textContent = `Move ${view.moveNumber}`;
    slider.max = String(view.turns);
    slider.ariaValueText = `round ${view.round}, move ${view.moveNumber}`;
    tally.textContent = view.tally;
    scatter.checked = view.scatter;
    enable(undo, view.canUndo);
    enable(restart, view.turn > 0);
    enable(redo, view.turn < view.turns);
    enable(hint, !view.victory);
    enable(watch, !view.victory && !view.reviewing);
    offer(playAgain, Boolean(view.victory) && !isPuzzle && !view.reviewing);
    offerAll(offers, view.offers);
    offerAll(
      earlier,
      view.earlier.map((title, index) => {
        return { label: `Return to ${title}`, control: "go back", values: [index], primary: false };
      }),
    );
    review.textContent = `Review round ${view.roundToReview}`;
    progress.hidden = !view.thinking;
    progress.value = view.progress;
    write(
      comparison,
      view.comparison.map((line) => element("p", {}, ...formatted(line))),
    );
    comparison.classList.toggle("cogito-disagrees", view.disagrees);
    warn();
  }

  return { above, below, show, showChoices, warn };
}
