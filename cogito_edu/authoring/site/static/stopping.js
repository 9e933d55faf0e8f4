// Makes the ■ button work. A busy kernel reads no messages, so `kernel.js` comes and asks.

const STOPPING = ["notebook:interrupt-kernel", "kernelmenu:interrupt"];

/** @param {any} app */
export function answerStopButton(app) {
  const stopped = new Set();
  app.commands.commandExecuted.connect((/** @type {unknown} */ _, /** @type {any} */ command) => {
    const kernel = app.shell.currentWidget?.sessionContext?.session?.kernel;
    if (STOPPING.includes(command.id) && kernel?.status === "busy") {
      stopped.add(kernel);
      kernel.statusChanged.connect(() => stopped.delete(kernel));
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
