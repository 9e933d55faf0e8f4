// A board's queue of requests to Python. One is out at a time, and what the player does meanwhile
// waits. So each touch is read against the position that the one before it led to, and fast play
// ends exactly as slow play would.

/** @typedef {{revision: number, answered: string, stale: boolean, thinking: boolean}} Answer */

const TIMEOUT_MS = 2500; // a move is answered at once, unless the kernel is busy or gone
const COACH_TIMEOUT_MS = 20_000; // the coach's first slice may have to fetch and load NumPy

/**
 * @param {(request: object) => void} post
 * @param {(silent: boolean) => void} onSilence Told when an answer is overdue, and when it comes.
 */
export function requestQueue(post, onSilence) {
  /** @type {(() => void)[]} */
  const waiting = [];
  /** @type {Set<string>} The request that is out, and any pings sent after it. */
  const unanswered = new Set();
  let revision = 0;
  let timeout = TIMEOUT_MS;
  let overdue = false;
  let timer = 0;

  /** @param {boolean} silent */
  function report(silent) {
    overdue = silent;
    onSilence(silent);
  }

  /** @param {string} control @param {unknown[]} values */
  function send(control, ...values) {
    const id = Math.random().toString(36).slice(2);
    unanswered.add(id);
    clearTimeout(timer);
    timer = setTimeout(() => report(true), timeout);
    try {
      post({ id, revision, control, values });
    } catch {
      report(true); // Jupyter refuses to post to a kernel that it knows is gone.
    }
  }

  /** Does this now, or as soon as everything before it is answered. @param {() => void} act */
  function whenIdle(act) {
    if (!unanswered.size) return act();
    waiting.push(act);
    // If the request was lost with the connection, the answer to a ping frees the queue.
    if (overdue) send("ping");
  }

  /** @param {Answer} answer */
  function receive(answer) {
    revision = answer.revision;
    timeout = answer.thinking ? COACH_TIMEOUT_MS : TIMEOUT_MS;
    if (unanswered.has(answer.answered)) {
      unanswered.clear();
      clearTimeout(timer);
      report(false);
      if (answer.stale) waiting.length = 0;
      while (!unanswered.size && waiting.length) waiting.shift()?.();
    }
  }

  const isAnswerDue = () => unanswered.size > 0 && !overdue;
  return { send, whenIdle, receive, isAnswerDue, hasBacklog: () => waiting.length > 0 };
}
