// The JupyterLab extension of `cogito-edu lab` and the site: the start page plays at once, and a
// lesson goes on from any cell.

const START_PAGE = "notebooks/00-start.ipynb";
const STYLE = new URL("lessons.css", import.meta.url).href;

/** Runs the start page's board, and says so until Python is there. @param {any} panel */
async function playAtOnce(panel) {
  const { content, context, sessionContext } = panel;
  const notice = document.createElement("p");
  Object.assign(notice, { className: "cogito-starting", role: "status" });
  notice.textContent = "Python is starting. You can play in a moment.";
  panel.addClass("cogito-start-page");
  content.node.append(notice);
  await Promise.all([context.ready, sessionContext.ready]);
  await sessionContext.session.kernel.info;
  /** @type {any} */
  let played;
  async function play() {
    const cell = content.widgets.find((/** @type {any} */ each) => each.model.type === "code");
    if (!cell || cell === played) return;
    played = cell;
    content.activeCellIndex = content.widgets.indexOf(cell);
    await cell.constructor.execute(cell, sessionContext);
  }
  // An upload replaces the cell, and the game with it.
  context.model.cells.changed.connect(() => setTimeout(play));
  await play().finally(() => notice.remove());
}

/** Before a lesson's cell runs, so do the cells above it that are tagged `setup` and that this
 * kernel has not seen. What they show is dropped, so the page stays still.
 * @param {any} panel @param {any} actions */
function setUpFirst({ content, sessionContext }, actions) {
  const seen = new Set();
  sessionContext.kernelChanged.connect(() => seen.clear());
  sessionContext.statusChanged.connect((/** @type {unknown} */ _, /** @type {string} */ now) => {
    if (now.endsWith("starting")) seen.clear();
  });
  actions.executionScheduled.connect((/** @type {unknown} */ _, /** @type {any} */ run) => {
    if (run.notebook !== content) return;
    for (const { model } of content.widgets.slice(0, content.widgets.indexOf(run.cell))) {
      if (seen.has(model.id) || !model.getMetadata("tags")?.includes("setup")) continue;
      seen.add(model.id);
      const request = { code: model.sharedModel.source, stop_on_error: false };
      sessionContext.session.kernel.requestExecute({ ...request, allow_stdin: false });
    }
    seen.add(run.cell.model.id);
  }, content);
}

/** @param {(name: string) => Promise<any>} shared */
export async function plugin(shared) {
  const { INotebookTracker, NotebookActions } = await shared("@jupyterlab/notebook");
  return {
    id: "cogito-edu:lessons",
    autoStart: true,
    requires: [INotebookTracker],
    /** @param {any} app @param {any} tracker */
    activate(app, tracker) {
      const link = Object.assign(document.createElement("link"), {
        rel: "stylesheet",
        href: STYLE,
      });
      document.head.append(link);
      tracker.widgetAdded.connect((/** @type {unknown} */ _, /** @type {any} */ panel) => {
        if (panel.context.path.startsWith("notebooks/")) setUpFirst(panel, NotebookActions);
        if (panel.context.path === START_PAGE) playAtOnce(panel);
      });
      // JupyterLab opens the file browser as soon as it is restored, so come after that.
      app.restored.then(() => setTimeout(() => app.shell.collapseLeft()));
    },
  };
}
