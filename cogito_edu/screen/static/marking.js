// The marking screen. Python sends its HTML, in which a control names its action in `data-do` and
// its key in `data-key`. One request is out at a time, so each key is read against the screen that
// the key before it led to, and fast marking ends exactly as slow marking would.

import { element } from "../../views/static/controls.js";
import { mount } from "../../views/static/keyboard.js";
import { isField, patchChildren } from "./patching.js";

const POLL_MS = 5000; // how often to ask what assistants have done
const TYPING_MS = 600; // the pause after which a comment is saved
const TIMEOUT_MS = 4000; // a reply takes a tenth of a second, unless the kernel is busy or gone
const WRITE_TIMEOUT_MS = 120_000; // the reports of a large class, on a network drive
const DOWNLOAD_MS = 60_000; // for the browser to start saving a file, before its address is revoked

/**
 * @typedef {object} Reply
 * @property {number} revision
 * @property {string} error
 * @property {object} [place] This and the rest are left out if nothing has changed.
 * @property {string} [screen]
 * @property {string} [answer] Left out if it is the one with the request's `answerId`.
 * @property {string} [answerId]
 * @property {string} [status]
 * @property {[string, string]} [download]
 */

/**
 * @param {HTMLElement} output
 * @param {(request: object) => Promise<Reply>} send
 * @param {string} remedy What to do when Python does not reply.
 */
export function markingScreen(output, send, remedy) {
  const alert = element("p", { class: "alert", role: "alert" });
  const screen = element("div", { class: "screen" });
  const status = element("p", { class: "status", role: "status" });
  const root = element("div", { class: "cogito-widget cogito-marking" }, alert, screen, status);
  mount(output, root);

  /** @type {Partial<Reply>} What the screen shows, which each request refers to. */
  let shown = {};
  /** @type {(() => unknown)[]} The first is under way. */
  const steps = [];
  /** @type {(() => unknown)[] | null} Those that the first has just caused, which come next. */
  let caused = null;
  let isOverdue = false;
  let usesPointer = false;
  let refusals = 0;
  let typing = 0;
  /** @type {HTMLTextAreaElement | null} */
  let unsaved = null;

  const answerPane = () => /** @type {HTMLElement | null} */ (root.querySelector(".answer"));
  const focusAnswer = () => answerPane()?.focus({ preventScroll: true });

  /** Does this once everything before it is answered. @param {() => unknown} step */
  function inTurn(step) {
    if (caused) caused.push(step);
    else if (steps.push(step) === 1) takeSteps();
  }

  async function takeSteps() {
    root.dataset.busy = "true";
    while (steps.length) {
      caused = [];
      const done = steps[0]();
      steps.splice(1, 0, ...caused);
      caused = null;
      await done;
      steps.shift();
    }
    root.dataset.busy = "false";
  }

  /** @param {unknown[]} action @returns {Promise<boolean>} Whether it was done. */
  async function ask(action, place = shown.place) {
    const [name] = action;
    const giveUp = () => {
      isOverdue = true;
      alert.textContent = `Python has not replied, so nothing more is saved. ${remedy}`;
    };
    if (name === "write") status.textContent = "Writing the reports…";
    const timer = setTimeout(giveUp, name === "write" ? WRITE_TIMEOUT_MS : TIMEOUT_MS);
    const request = { action, place, revision: shown.revision, answerId: shown.answerId };
    const reply = await send(request).catch(giveUp);
    clearTimeout(timer);
    if (!reply) return false;
    const isNews = name !== "look" || isOverdue || reply.error || reply.screen;
    if (isNews) alert.textContent = reply.error;
    if (reply.error && name !== "look") refusals++;
    isOverdue = false;
    if (reply.screen) show(reply);
    if (reply.download) download(...reply.download);
    return !reply.error;
  }

  /** @param {Reply} reply */
  function show(reply) {
    const hadFocus = root.contains(document.activeElement);
    const fresh = element("template");
    fresh.innerHTML = reply.screen ?? "";
    patchChildren(screen, fresh.content);
    const pane = answerPane();
    if (pane && reply.answer !== undefined) {
      const scrolled = pane.scrollTop;
      const hasMoved = JSON.stringify(reply.place) !== JSON.stringify(shown.place);
      pane.innerHTML = reply.answer;
      pane.scrollTop = hasMoved ? 0 : scrolled;
      const current = root.querySelector("[aria-current]");
      if (hasMoved && current) reveal(current);
    }
    shown = reply;
    status.textContent =
      reply.status || (root.querySelector(".whose")?.getAttribute("title") ?? "");
    if (hadFocus && !root.contains(document.activeElement)) focusAnswer();
  }

  /** A control's action, with its value if it has one. @param {HTMLElement} control */
  function actionOf(control) {
    const action = JSON.parse(control.dataset.do ?? "[]");
    if (control instanceof HTMLFormElement) return [...action, ...new FormData(control).values()];
    const hasValue = isField(control) || control instanceof HTMLSelectElement;
    return hasValue ? [...action, control.value] : action;
  }

  /** @param {HTMLElement} control */
  function act(control) {
    const action = actionOf(control);
    // What is typed or clicked beside an answer is for that one, even if another is on its way.
    const place = control.closest(".panel, .middle") ? shown.place : undefined;
    inTurn(async () => {
      if ((await ask(action, place)) && control instanceof HTMLFormElement) control.reset();
    });
  }

  function saveComment() {
    clearTimeout(typing);
    if (unsaved) act(unsaved);
    unsaved = null;
  }

  /** @param {string} key */
  async function press(key) {
    const field = document.activeElement;
    if (isField(field) && root.contains(field)) {
      // It was typed for a field that an earlier key had yet to reach.
      if (leaves(key, field)) leave(key, field);
      else if (!key.startsWith("Arrow"))
        document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
      return;
    }
    const control = root.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
    if (isField(control)) {
      control.focus();
      if (control instanceof HTMLInputElement) control.select();
      else control.setSelectionRange(control.value.length, control.value.length);
    } else if (control instanceof HTMLElement && control.ariaDisabled !== "true") {
      await (control.dataset.do ? ask(actionOf(control)) : control.click());
    }
  }

  /** @param {string} key @param {HTMLInputElement | HTMLTextAreaElement} field */
  function leave(key, field) {
    if (key === "Enter" && field.form) {
      if (!field.form.reportValidity()) return;
      act(field.form);
    }
    focusAnswer(); // which makes the field report any change
  }

  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    usesPointer = false;
    if (isField(target)) {
      if (event.isComposing || !leaves(key, target)) return;
      event.preventDefault();
      return leave(key, target);
    }
    if (key === "Escape" && target !== answerPane() && answerPane()) {
      event.preventDefault(); // the next one leaves the screen
      return focusAnswer();
    }
    const isTheBrowsers =
      event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement;
    const clicks = target instanceof Element && target.matches("button, summary");
    const isCommand = key === "Enter" ? !clicks : /^(\S|ArrowLeft|ArrowRight)$/.test(key);
    const mayBeForAField = steps.length && !clicks && (key === " " || key === "Escape");
    if (isTheBrowsers || !(isCommand || mayBeForAField) || event.defaultPrevented) return;
    event.preventDefault();
    // While nothing replies, a key would be for an answer that nobody has seen.
    if (isOverdue || (event.repeat && steps.length)) return;
    const refusedBefore = refusals; // keys that were typed ahead must not carry on past an error
    inTurn(() => refusals === refusedBefore && press(key));
  });
  root.addEventListener("click", ({ target, detail }) => {
    const control = target instanceof Element && target.closest("button[data-do]");
    if (!(control instanceof HTMLElement) || control.ariaDisabled === "true" || isOverdue) return;
    if (detail) focusAnswer(); // so that Enter does not click again
    act(control);
  });
  root.addEventListener("change", ({ target }) => {
    const saves = target instanceof HTMLElement && target.matches("[data-do]:not([data-autosave])");
    if (saves) act(target);
    // The next letter would choose something else in the menu.
    if (target instanceof HTMLSelectElement && usesPointer) focusAnswer();
  });
  root.addEventListener("pointerdown", () => {
    usesPointer = true;
  });
  root.addEventListener("focusout", saveComment);
  root.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLTextAreaElement && "autosave" in target.dataset)) return;
    unsaved = target;
    clearTimeout(typing);
    typing = setTimeout(saveComment, TYPING_MS);
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.target instanceof HTMLFormElement) act(event.target);
  });

  function look() {
    const isBusy = steps.length || unsaved || document.hidden;
    if (!isBusy) inTurn(() => ask(["look"]));
  }
  const onVisibility = () => (document.hidden ? saveComment() : look());
  document.addEventListener("visibilitychange", onVisibility);
  const polling = setInterval(() => root.isConnected && look(), POLL_MS);
  inTurn(() => ask(["look"]));

  function close() {
    saveComment();
    clearInterval(polling);
    document.removeEventListener("visibilitychange", onVisibility);
  }
  return { focus: () => inTurn(focusAnswer), close };
}

/** Whether a key ends typing in a field. @param {string} key @param {HTMLElement} field */
function leaves(key, field) {
  return key === "Escape" || (key === "Enter" && !("autosave" in field.dataset));
}

/** Scrolls the list, and nothing around it, to one of its rows. @param {Element} row */
function reveal(row) {
  const list = row.closest("nav");
  if (!list) return;
  const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

/** Never as a page, which would run a student's script. @param {string} name @param {string} data */
function download(name, data) {
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
