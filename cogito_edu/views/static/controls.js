// Building a widget's elements, and keeping its keys apart from the notebook's shortcuts.

/**
 * An element with these attributes and children. A string child is text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * Makes a focusable element safe in a notebook: no key pressed on it is a notebook shortcut,
 * and Escape gives the focus back to the cell, unless an earlier listener used that key.
 * Every focusable element needs this: the notebook does not look at the containers.
 * @template {HTMLElement} Control
 * @param {Control} node
 */
export function control(node) {
  node.setAttribute("data-lm-suppress-shortcuts", "true");
  node.addEventListener("keydown", (event) => {
    // Someone who means to run the cell should not press the focused button.
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
    } else if (event.key === "Escape" && !event.defaultPrevented) {
      const cell = node.closest(".jp-Cell");
      if (cell instanceof HTMLElement) cell.focus({ preventScroll: true });
      else node.blur();
    }
  });
  return node;
}

/**
 * @param {string} label
 * @param {() => void} press
 * @param {Record<string, string>} [attributes]
 */
export function button(label, press, attributes = {}) {
  const node = element("button", { type: "button", class: "cogito-button", ...attributes }, label);
  node.addEventListener("click", () => {
    node.focus({ preventScroll: true }); // Safari would leave the focus on the cell.
    if (node.getAttribute("aria-disabled") !== "true") press();
  });
  return control(node);
}

/**
 * Turns a button on or off. A `disabled` one would drop the focus, and the next key would then
 * reach the notebook.
 * @param {HTMLButtonElement} node
 * @param {boolean} on
 */
export function enable(node, on) {
  node.setAttribute("aria-disabled", String(!on));
}
