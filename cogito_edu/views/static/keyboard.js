// Which keys are a widget's, and which the notebook's. Every widget is put on the page by `mount`.

const KEY_CODES = { ArrowDown: 40, Enter: 13, b: 66, s: 83 };

/**
 * Puts a widget in its output. A click anywhere in it then gives it the focus, and no key is a
 * notebook shortcut, except for these:
 *
 * - Ctrl+S or ⌘S saves, and Ctrl+Enter or ⌘Enter runs the cell again.
 * - Shift+Enter goes to the next cell and leaves the widget as it is. It runs the cell first only
 *   if its code was edited, or while `root` has the attribute `data-run-again`.
 * - Escape gives the focus back to the cell, unless the widget has prevented its default.
 *
 * The widget hears all its other keys with a `keydown` listener on `root`, or on a part of it.
 * @param {HTMLElement} output The `el` that anywidget gives to `render`.
 * @param {HTMLElement} root
 */
export function mount(output, root) {
  root.tabIndex = -1;
  output.append(root);

  // The notebook looks for this mark on the focused element itself, not on those around it.
  root.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element) target.setAttribute("data-lm-suppress-shortcuts", "true");
  });
  ignoreStraySecondClicks(root);
  root.addEventListener("keydown", (event) => passOn(event, root), { capture: true });
  output.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.defaultPrevented) leave(root);
  });
}

/**
 * Drops a double click's second half if the first changed the button that is under the pointer.
 * @param {HTMLElement} root
 */
function ignoreStraySecondClicks(root) {
  /** @type {unknown[]} */
  let first = [];
  /** @param {MouseEvent} event */
  function check(event) {
    const button = event.target instanceof Element && event.target.closest(".cogito-button");
    const clicked = button ? [button, button.textContent] : [];
    if (event.detail < 2) first = clicked;
    else if (clicked.some((part, n) => part !== first[n])) event.stopPropagation();
  }
  root.addEventListener("click", check, { capture: true });
}

/**
 * Hands the notebook a key that is meant for it.
 * @param {KeyboardEvent} event @param {HTMLElement} root
 */
function passOn(event, root) {
  const { ctrlKey, metaKey, shiftKey, altKey } = event;
  const command = (ctrlKey || metaKey) && !altKey;
  const saving = command && event.keyCode === KEY_CODES.s;
  const running = event.key === "Enter" && (command || shiftKey);
  if (running) event.preventDefault(); // or it would press the focused button
  const cell = root.closest(".jp-Cell");
  if (!cell || !(saving || running)) return;
  event.preventDefault();
  event.stopPropagation();

  /** @param {keyof typeof KEY_CODES} key @param {EventModifierInit} [modifiers] */
  const press = (key, modifiers) => {
    const options = { key, keyCode: KEY_CODES[key], bubbles: true, cancelable: true };
    cell.dispatchEvent(new KeyboardEvent("keydown", { ...options, ...modifiers }));
  };
  if (saving) return press("s", { ctrlKey, metaKey, shiftKey });
  leave(root);
  if (command || cell.matches(".jp-mod-dirty") || root.hasAttribute("data-run-again")) {
    press("Enter", { ctrlKey, metaKey, shiftKey });
  } else {
    press(cell.nextElementSibling ? "ArrowDown" : "b"); // B adds a cell after the last
  }
}

/** @param {HTMLElement} root */
function leave(root) {
  const cell = root.closest(".jp-Cell");
  if (cell instanceof HTMLElement) cell.focus({ preventScroll: true });
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
