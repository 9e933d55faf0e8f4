// Building a widget's elements.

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
  return node;
}

/** @param {Node[]} children */
export const row = (...children) => element("div", { class: "cogito-row" }, ...children);

/**
 * Calls `submit` when Enter is pressed in a field, unless that key was meant for the notebook.
 * @param {HTMLInputElement} field @param {() => void} submit
 */
export function onEnter(field, submit) {
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.defaultPrevented) submit();
  });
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
