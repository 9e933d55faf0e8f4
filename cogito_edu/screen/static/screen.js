// The screen in a notebook, where each request goes to the kernel.

import { markingScreen } from "./marking.js";

/** @type {import("@anywidget/types").Render} */
function render({ model, el }) {
  /** @type {Map<string, (reply: any) => void>} Every view of the widget hears every reply. */
  const waiting = new Map();
  model.on("msg:custom", (reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });

  /** @param {object} request */
  const send = (request) =>
    new Promise((resolve) => {
      const id = Math.random().toString(36).slice(2);
      waiting.set(id, resolve);
      model.send({ ...request, id });
    });
  return markingScreen(el, send, "If the kernel is not busy, run this cell again.").close;
}

export default { render };
