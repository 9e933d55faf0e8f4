// Makes the ■ button work. A busy kernel reads no messages, so `kernel.js` comes and asks.

const STOPPING = ["notebook:interrupt-kernel", "kernelmenu:interrupt"];

/** @param {any} app */
export function answerStopButton(app) {
  const stopped = new Set();
  app.commands.commandExecuted.connect((/** @type {unknown} */ _, /** @type {any} */ command) => {
    const panel = app.shell.currentWidget;
    const kernel = panel?.sessionContext?.session?.kernel;
    if (STOPPING.includes(command.id) && kernel?.status === "busy") {
      stopped.add(kernel);
      kernel.statusChanged.connect(() => stopped.delete(kernel));
      // A kernel that waits for `input` cannot come and ask until it has had a reply.
      const enter = new KeyboardEvent("keydown", { key: "Enter" });
      for (const field of panel.node.querySelectorAll(".jp-Stdin-input"))
        field.dispatchEvent(enter);
    }
  });

  // JupyterLite's service worker relays requests to every tab on this channel.
  const channel = new BroadcastChannel("/sw-api.v1");
  channel.onmessage = ({ data: { browsingContextId, requestId } }) => {
    for (const panel of app.shell.widgets("main")) {
      const kernel = panel.sessionContext?.session?.kernel;
      if (kernel && browsingContextId === `stop ${kernel.clientId}`) {
        channel.postMessage({ browsingContextId, requestId, response: stopped.delete(kernel) });
        return;
      }
    }
  };
}
