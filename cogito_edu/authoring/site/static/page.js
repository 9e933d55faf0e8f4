// The site's JupyterLab extension: it opens the right page, and sees that no work is lost.

import { addBar, download } from "./bar.js";
import { setAsideWhatUploadsReplace } from "./copies.js";
import { addressOf, applyCorrections } from "./corrections.js";
import { failure, SERVICE_WORKER, started } from "./starting.js";
import { answerStopButton } from "./stopping.js";

/**
 * @typedef {object} Site
 * @property {string} start The file that the link opens.
 * @property {string[]} files All that were published.
 * @property {string} handIn
 * @property {string | null} runner The notebook that runs `handIn`, if that is a script.
 */

const NARROW = "(max-width: 760px)"; // JupyterLab's own limit for a phone
const KERNEL_POLL_MS = 1000;

/** @param {(name: string) => Promise<any>} shared */
export async function plugin(shared) {
  const { PageConfig } = await shared("@jupyterlab/coreutils");
  const { IDocumentWidgetOpener } = await shared("@jupyterlab/docmanager");
  const { IDefaultDrive } = await shared("@jupyterlab/services");
  const { IServiceWorkerManager } = await shared("@jupyterlite/apputils");
  const { Widget } = await shared("@lumino/widgets");
  /** @type {Site} */
  const site = JSON.parse(PageConfig.getOption("cogitoEdu"));
  const base = PageConfig.getBaseUrl();
  // Without this, JupyterLite takes our service worker for an old one, and removes all the host's.
  localStorage.setItem(`${SERVICE_WORKER}-version`, PageConfig.getOption("appVersion"));

  return {
    id: "cogito-edu:site",
    autoStart: true,
    requires: [IDocumentWidgetOpener, IServiceWorkerManager, IDefaultDrive],
    /** @param {any} app @param {any} opener @param {any} serviceWorker @param {any} drive */
    activate(app, opener, serviceWorker, drive) {
      const { contents } = app.serviceManager;
      const notices = applyCorrections(contents, drive, base, site.files);
      setAsideWhatUploadsReplace(contents, drive);
      answerStopButton(app);
      downloadAsTheBarDoes(app);
      Promise.all([failure, app.restored]).then(([reason]) => {
        const message = `Python could not start. Check your connection and reload. ${reason}`;
        const options = { autoClose: false };
        document.body.classList.add("cogito-no-python");
        app.commands.execute("apputils:notify", { message, type: "error", options });
      });
      const opened = new WeakSet();
      opener.opened.connect(async (/** @type {unknown} */ _, /** @type {any} */ panel) => {
        const { context } = panel;
        if (opened.has(context)) return;
        opened.add(context);
        await context.ready;
        if (context.contentsModel.format === "base64") return; // such as a picture
        const bar = addBar(panel, new Widget(), contents, notices);
        if (context.path === site.handIn && site.runner) openRunner(app, panel, site.runner);
        else if (context.path !== site.handIn && [site.start, site.runner].includes(context.path))
          showAfterFirstScreen(bar, panel);
      });
      // A kernel that starts before the service worker cannot see any file.
      const canStart = started.then((hasWorker) => hasWorker && serviceWorker.ready);
      Promise.allSettled([app.restored, canStart]).then(async () => {
        await openFromAddress(app, site);
        await firstKernel(app);
        await fetchForOffline(base, site.files);
      });
    },
  };
}

/** Redirects File → Download, which would rename the file and omit its game. @param {any} app */
function downloadAsTheBarDoes({ commands, serviceManager, shell }) {
  const execute = commands.execute.bind(commands);
  commands.execute = (/** @type {string} */ id, /** @type {unknown} */ options) =>
    id === "docmanager:download" && shell.currentWidget?.node.querySelector(".cogito-site-bar")
      ? download(serviceManager.contents, shell.currentWidget.context)
      : execute(id, options);
}

/** Hides the bar until the page is scrolled, as a newcomer has no work to keep yet.
 * @param {HTMLElement} bar @param {any} panel */
function showAfterFirstScreen(bar, panel) {
  const page = panel.content.outerNode;
  bar.classList.add("cogito-site-later");
  page.addEventListener("scroll", () => {
    if (page.scrollTop > page.clientHeight / 2) bar.classList.remove("cogito-site-later");
  });
}

/** Opens the notebook that runs the script, beside the script if there is room.
 * @param {any} app @param {any} script @param {string} path */
function openRunner(app, script, path) {
  const mode = matchMedia(NARROW).matches ? "tab-after" : "split-right";
  app.commands.execute("docmanager:open", { path, options: { mode, ref: script.id } });
}

/** Opens the file that the address names, and keeps the address up to date for a reload.
 * @param {any} app @param {Site} site */
async function openFromAddress(app, site) {
  const asked = new URL(location.href).searchParams.get("path") ?? site.start;
  const wanted = asked === site.runner ? site.handIn : asked;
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

/** Waits until Python has started, which nothing else should slow down. @param {any} app */
async function firstKernel(app) {
  const isUp = (/** @type {any} */ panel) => panel.sessionContext?.kernelDisplayStatus === "idle";
  do await new Promise((resolve) => setTimeout(resolve, KERNEL_POLL_MS));
  while (![...app.shell.widgets("main")].some(isUp));
}

/** Fetches what `offline.js` has not yet seen, for it to keep: the site's files, their
 * folders' lists, and what a first visit loaded before the service worker had started.
 * @param {string} base @param {string[]} files */
async function fetchForOffline(base, files) {
  const loaded = /** @type {PerformanceResourceTiming[]} */ (
    performance.getEntriesByType("resource")
  );
  const addresses = new Set([
    base,
    location.href,
    // Firefox gives no entry a `workerStart`, so there all are asked for again.
    ...loaded.filter((entry) => !entry.workerStart).map((entry) => entry.name),
    ...files.map((path) => addressOf(base, path)),
    ...files.map((path) => `${base}api/contents/${path.replace(/[^/]*$/, "all.json")}`),
  ]);
  const fetches = [...addresses].map(async (address) => (await fetch(address)).blob());
  await Promise.allSettled(fetches);
  document.body.dataset.worksOffline = "true";
}
