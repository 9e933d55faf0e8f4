// Bringing the page up to date with new HTML, without losing the focus or what is being typed.

/**
 * Makes the children of `shown` like those of `wanted`. A node is kept if the one in its place has
 * the same tag and `data-id`. The inside of one with `data-own` is left alone.
 * @param {Element | DocumentFragment} shown @param {Element | DocumentFragment} wanted
 */
export function patchChildren(shown, wanted) {
  const olds = [...shown.childNodes];
  const news = [...wanted.childNodes];
  news.forEach((node, index) => {
    const old = olds[index];
    if (!old) shown.append(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof HTMLElement && node instanceof HTMLElement && isSame(old, node)) {
      patch(old, node);
    } else old.replaceWith(node);
  });
  for (const old of olds.slice(news.length)) old.remove();
}

/** @param {HTMLElement} old @param {HTMLElement} node */
function isSame(old, node) {
  return old.tagName === node.tagName && old.dataset.id === node.dataset.id;
}

/** @param {HTMLElement} old @param {HTMLElement} node */
function patch(old, node) {
  if ("own" in old.dataset) return;
  if (isField(old) && isField(node) && old.defaultValue !== node.defaultValue) {
    const isEdited = "autosave" in old.dataset || old.value !== old.defaultValue;
    if (!(isEdited && old === document.activeElement)) old.value = node.defaultValue;
  }
  for (const name of old.getAttributeNames()) {
    const isThePages = name === "open" || name.startsWith("data-lm-");
    if (!(isThePages || node.hasAttribute(name))) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) old.setAttribute(name, value);
  const chosen = node instanceof HTMLSelectElement ? node.value : "";
  patchChildren(old, node);
  if (old instanceof HTMLSelectElement) old.value = chosen;
}

/** @param {unknown} node @returns {node is HTMLInputElement | HTMLTextAreaElement} */
export function isField(node) {
  return node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
}
