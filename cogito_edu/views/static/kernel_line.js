// The board's line to Python. One request is out at a time, and what the player does meanwhile
// waits its turn. So each touch is read against the position that the one before it led to, and
// fast play ends exactly as slow play would.

/** @typedef {{revision: number, answered: string, stale: boolean, thinking: boolean}} Answer */

const PATIENCE_MS = 2500;
const PATIENCE_WITH_COACH_MS = 20_000;

/**
 * @param {(request: object) => void} send
 * @param {(silent: boolean) => void} onSilence Told when an answer is overdue, and when it comes.
 */
export function kernelLine(send, onSilence) {
  /** @type {(() => void)[]} */
  const waiting = [];
  /** @type {Set<string>} The request that is out, and any pings sent after it. */
  const unanswered = new Set();
  let revision = 0;
  let patience = PATIENCE_MS;
  let overdue = false;
  let timer = 0;

  /** @param {boolean} silent */
  function report(silent) {
    overdue = silent;
    onSilence(silent);
  }

  /** @param {string} control @param {unknown[]} values */
  function ask(control, ...values) {
    const id = Math.random().toString(36).slice(2);
    unanswered.add(id);
    clearTimeout(timer);
    timer = setTimeout(() => report(true), patience);
    try {
      send({ id, revision, control, values });
    } catch {
      report(true); // Jupyter refuses to send to a kernel that it knows is gone.
    }
  }

  /** Does this now, or as soon as everything before it is answered. @param {() => void} act */
  function inTurn(act) {
    if (!unanswered.size) return act();
    waiting.push(act);
    // If the request was lost with the connection, the answer to a ping frees the line.
    if (overdue) ask("ping");
  }

  /** @param {Answer} answer */
  function hear(answer) {
    revision = answer.revision;
    patience = answer.thinking ? PATIENCE_WITH_COACH_MS : PATIENCE_MS;
    if (unanswered.has(answer.answered)) {
      unanswered.clear();
      clearTimeout(timer);
      report(false);
      if (answer.stale) waiting.length = 0;
      while (!unanswered.size && waiting.length) waiting.shift()?.();
    }
  }

  const isAnswerDue = () => unanswered.size > 0 && !overdue;
  return { ask, inTurn, hear, isAnswerDue, hasBacklog: () => waiting.length > 0 };
}
