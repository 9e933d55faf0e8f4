// Everything round the table: the score above it, and the buttons and remarks below.

import { button, control, element, enable } from "./controls.js";

/** @import { View } from "./cogito_board.js" */

const SILENCE =
  "Python has not answered. If the kernel is busy, your moves will be played when it is free. " +
  "If it was restarted, run this cell again.";
const KEYS =
  "Arrow keys move, Enter or Space touches, G goes to the next gap, U undoes, R redoes, " +
  "H hints, W asks why, P plays what is shown, N starts a new round, Escape leaves.";

/**
 * @param {View} view
 * @param {{request(control: string, ...values: unknown[]): void, toggleWhy(): void,
 *   toggleWatch(): void, playShown(): void}} player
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
  const newRound = asks("New round", "new round", primary);
  const playShown = button("", player.playShown, primary);

  const deal = control(element("input", { class: "cogito-field", inputmode: "numeric" }));
  deal.addEventListener("focus", () => deal.select());
  deal.addEventListener("blur", () => showDeal());
  deal.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.defaultPrevented) player.request("new deal", deal.value);
  });
  const scatter = control(element("input", { type: "checkbox" }));
  scatter.addEventListener("change", () => player.request("scatter", scatter.checked));

  const round = element("strong");
  const sorted = element("span");
  const tally = element("span", { class: "cogito-tally" });
  const remark = element("p");
  const thoughts = element("ol", { class: "cogito-thoughts" });
  const warning = element("p", { class: "cogito-warning", role: "alert" });

  const isPuzzle = view.goal !== null;
  const above = isPuzzle
    ? element(
        "p",
        { class: "cogito-goal" },
        element("strong", {}, "Puzzle"),
        " ",
        ...spelt(view.goal ?? ""),
      )
    : row(
        element("div", { class: "cogito-score" }, round, sorted),
        row(element("label", {}, "Deal ", deal), asks("New deal", "new deal")),
      );
  const more = element(
    "details",
    {},
    control(element("summary", {}, "More", tally)),
    row(
      asks("Winnable deal", "winnable deal", { title: "A deal that can be won in one round" }),
      asks("Par", "par", { title: "How many rounds the coach needs for this deal" }),
      element("label", {}, scatter, " Scattered gaps (harder)"),
    ),
    element("p", {}, KEYS),
  );
  const below = element(
    "div",
    { class: "cogito-below" },
    row(row(undo, redo, restart), isPuzzle ? row(why) : row(hint, why, watch)),
    warning,
    element(
      "div",
      { class: "cogito-remark" },
      element("div", { role: "status" }, thoughts, remark),
      newRound,
      playShown,
    ),
    isPuzzle ? "" : more,
  );
  let silent = false;

  /** @param {Node[]} children */
  function row(...children) {
    return element("div", { class: "cogito-row" }, ...children);
  }

  /** Text in which each card looks like a card, and is read out by its name. @param {string} text */
  function spelt(text) {
    return text.split(/((?:10|[2-9JQK])[♠♥♦♣])/).map((part, index) => {
      if (index % 2 === 0) return part;
      const colour = /[♥♦]/.test(part) ? "cogito-face cogito-red" : "cogito-face";
      return element("span", { class: colour, role: "img", "aria-label": view.names[part] }, part);
    });
  }

  function showDeal() {
    deal.value = view.deal;
  }

  /** Rewriting a live region with the same words would have them read out again.
   * @param {HTMLElement} node @param {(Node | string)[]} parts */
  function write(node, parts) {
    const text = parts.map((part) => (part instanceof Node ? part.textContent : part)).join("");
    if (node.textContent !== text) node.replaceChildren(...parts);
  }

  /** @param {string} text */
  function say(text, tone = "plain", numbered = /** @type {string[]} */ ([])) {
    write(remark, spelt(text));
    write(
      thoughts,
      numbered.map((thought) => element("li", {}, ...spelt(thought))),
    );
    remark.dataset.tone = tone;
  }

  function warn(isSilent = silent) {
    silent = isSilent;
    write(warning, [silent ? SILENCE : view.saveFault]);
  }

  /** @param {{asking: boolean, watching: boolean}} modes */
  function showModes({ asking, watching }) {
    why.setAttribute("aria-pressed", String(asking));
    watch.textContent = watching ? "Pause" : "Watch";
    watch.classList.toggle("cogito-primary", watching);
  }

  /** @param {View} next */
  function show(next) {
    const isSameDeal = next.deal === view.deal;
    view = next;
    if (!(isSameDeal && deal.matches(":focus"))) showDeal();
    const cards = view.spots.filter((spot) => spot.card);
    round.textContent = `Round ${view.round}`;
    sorted.textContent = `${cards.filter((spot) => spot.sorted).length} of ${cards.length} sorted`;
    tally.textContent = view.tally;
    scatter.checked = view.scatter;
    enable(undo, view.canUndo);
    enable(restart, view.canUndo);
    enable(redo, view.canRedo);
    enable(hint, !view.victory);
    enable(watch, !view.victory);
    newRound.hidden = isPuzzle || !view.stuck;
    playShown.hidden = !view.remark.moves.length;
    playShown.textContent = view.remark.thoughts.length ? "Play the chain" : "Play it";
    say(view.remark.text, view.remark.tone, view.remark.thoughts);
    warn();
  }

  return { above, below, show, showModes, say, warn };
}
