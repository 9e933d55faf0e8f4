// The site's JupyterLab extension: it opens the right page, and sees that no work is lost.

import { applyCorrections } from "./corrections.js";
import { addBar } from "./keeping.js";
import { failure, SERVICE_WORKER, started } from "./starting.js";
import { answerStopButton } from "./stopping.js";

/** @typedef {{start: string, files: string[]}} Site */

/** @param {(name: string) => Promise<any>} shared */
export async function plugin(shared) {
  const { PageConfig } = await shared("@jupyterlab/coreutils");
  const { IDocumentWidgetOpener } = await shared("@jupyterlab/docmanager");
  const { IServiceWorkerManager } = await shared("@jupyterlite/apputils");
  const { Widget } = await shared("@lumino/widgets");
  /** @type {Site} */
  const site = JSON.parse(PageConfig.getOption("cogitoEdu"));
  // Without this note, JupyterLite takes it for an old one and removes those of the whole host.
  localStorage.setItem(`${SERVICE_WORKER}-version`, PageConfig.getOption("appVersion"));

  return {
    id: "cogito-edu:site",
    autoStart: true,
    requires: [IDocumentWidgetOpener, IServiceWorkerManager],
    /** @param {any} app @param {any} opener @param {any} serviceWorker */
    activate(app, opener, serviceWorker) {
      const { contents } = app.serviceManager;
      const news = applyCorrections(contents, PageConfig.getBaseUrl(), site);
      answerStopButton(app);
      Promise.all([failure, app.restored]).then(([reason]) => {
        const message = `Python could not start. Check your connection and reload. ${reason}`;
        const options = { autoClose: false };
        app.commands.execute("apputils:notify", { message, type: "error", options });
      });
      const opened = new WeakSet();
      opener.opened.connect(async (/** @type {unknown} */ _, /** @type {any} */ panel) => {
        if (opened.has(panel)) return;
        opened.add(panel);
        await panel.context.ready;
        addBar(panel, new Widget(), contents, () => {
          const text = news.get(panel.context.path);
          news.delete(panel.context.path);
          return text;
        });
        if (panel.context.path === site.start) await runFirstCell(app, panel);
      });
      // A kernel that starts before the service worker cannot see any file.
      const canStart = started.then((hasWorker) => hasWorker && serviceWorker.ready);
      Promise.allSettled([app.restored, canStart]).then(() => openFromAddress(app, site));
    },
  };
}

/** The address names the open file, so a reload or a bookmark comes back to it.
 * @param {any} app @param {Site} site */
async function openFromAddress(app, site) {
  const wanted = new URL(location.href).searchParams.get("path") ?? site.start;
  const path = await app.serviceManager.contents.get(wanted, { content: false }).then(
    () => wanted,
    () => site.start,
  );
  app.shell.collapseLeft();
  app.shell.collapseRight();
  if (app.shell.isSideTabBarVisible("right")) app.shell.toggleSideTabBarVisibility("right");
  app.shell.currentPathChanged.connect((/** @type {unknown} */ _, /** @type {any} */ change) => {
    const address = new URL(location.href);
    address.searchParams.set("path", change.newValue || site.start);
    history.replaceState(null, "", address);
  });
  await app.commands.execute("docmanager:open", { path });
  for (const tab of [...app.shell.widgets("main")]) if (tab.id.startsWith("launcher")) tab.close();
}

/** So that the link alone leads to a board, also where there is no Shift+Enter.
 * @param {any} app @param {any} panel */
async function runFirstCell(app, panel) {
  await panel.sessionContext.ready;
  if (app.shell.currentWidget !== panel) return;
  const cells = panel.content.widgets;
  panel.content.activeCellIndex = cells.findIndex(
    (/** @type {any} */ c) => c.model.type === "code",
  );
  await app.commands.execute("notebook:run-cell");
}
