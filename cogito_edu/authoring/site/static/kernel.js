// JupyterLite's worker takes this module for Pyodide. It loads the real one, with the kit in it.

const SIGNAL_MS = 250; // how often a running cell is checked, and so how soon ■ takes effect
const ANSWER_TIMEOUT_MS = 1000; // a busy page must not hold up the cell for longer
const FOR_TERMINALS = /^(prompt.toolkit|wcwidth)$/;
const SITE = new URL("../..", import.meta.url);

/** @param {string | URL} path */
async function fresh(path) {
  const response = await fetch(new URL(path, import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The site lacks ${response.url}.`);
  return response;
}

/** Not every host compresses what it sends, so the largest files are published compressed.
 * @param {Response} response */
const inflated = ({ body }) => body?.pipeThrough(new DecompressionStream("deflate"));

/** @param {Response} response */
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());

/** The package and all that it needs, itself last.
 * @param {any} lock @param {string} name @returns {any[]} */
function withDependencies(lock, name) {
  const found = lock.packages[name.toLowerCase().replaceAll("_", "-")];
  const needs = (/** @type {string} */ each) => withDependencies(lock, each);
  return found ? [...new Set([...found.depends.flatMap(needs), found])] : [];
}

/** Makes a blocking request, as Python cannot await a promise in an import or a signal handler.
 * Returns null for an error status, and undefined for no reply.
 * @param {URL} url @param {XMLHttpRequestResponseType} type @param {object} [question] */
function request(url, type, question) {
  const call = new XMLHttpRequest();
  call.open(question ? "POST" : "GET", url, false);
  call.responseType = type;
  call.timeout = question ? ANSWER_TIMEOUT_MS : 0;
  try {
    call.send(question ? JSON.stringify(question) : null);
  } catch {
    return undefined;
  }
  return call.status === 200 ? call.response : null;
}

/** What `kernel.py` needs of the browser. @param {any} pyodide @param {URL} folder */
function browserFor(pyodide, folder) {
  let lastSignal = 0;
  let hasServiceWorker = true;

  // Not by `performance.now`, which is slow enough to be felt in every loop.
  function isSignalDue() {
    if (Math.abs(Date.now() - lastSignal) < SIGNAL_MS) return false;
    lastSignal = Date.now();
    return true;
  }

  return {
    /** @param {string} name */
    missing: (name) =>
      withDependencies(pyodide.lockfile, name).filter((p) => !pyodide.loadedPackages[p.name]),
    /** @param {string} file */
    download: (file) => request(new URL(file, folder), "arraybuffer"),
    /** @param {string} name */
    markLoaded(name) {
      pyodide.loadedPackages[name] = "default channel";
    },
    /** The service worker passes the question to `stopping.js`. @param {string} client */
    wasStopped(client) {
      if (!hasServiceWorker) return false;
      const question = { browsingContextId: `stop ${client}` };
      const answer = request(new URL("api/drive/stop", SITE), "json", question);
      hasServiceWorker = answer !== null;
      lastSignal = Date.now();
      return answer === true;
    },
    /** Python reads its interrupt buffer very often, so one with a getter is a timer.
     * @param {number} signal */
    signalRegularly(signal) {
      pyodide.setInterruptBuffer({
        get 0() {
          return isSignalDue() ? signal : 0;
        },
        set 0(_) {},
      });
    },
  };
}

/** Makes `fetch` use the compressed copy of Pyodide's largest file. @param {URL} folder */
function inflateWasm(folder) {
  const realFetch = fetch;
  const wasm = new URL("pyodide.asm.wasm", folder).href;
  const deflated = realFetch(`${wasm}.deflate`);
  self.fetch = async (url, options) => {
    if (`${url}` !== wasm) return realFetch(url, options);
    const headers = { "Content-Type": "application/wasm" };
    return new Response(inflated(await deflated), { headers });
  };
}

async function start() {
  /** @type {{pyodide: string, wheels: string[]}} */
  const settings = await (await fresh("kernel.json")).json();
  const folder = new URL(settings.pyodide, SITE);
  if (folder.href.startsWith(SITE.href)) inflateWasm(folder);
  const [real, lock] = await Promise.all([
    import(new URL("pyodide.mjs", folder).href),
    fresh(new URL("pyodide-lock.json", folder)).then((response) => response.json()),
  ]);
  const { ipython, pygments } = lock.packages;
  ipython.depends = ipython.depends.filter((/** @type {string} */ n) => !FOR_TERMINALS.test(n));
  const packages = withDependencies(lock, "ipython");
  const wheels = packages.filter((p) => p !== pygments).map((p) => new URL(p.file_name, folder));
  const archives = Promise.all([...wheels, ...settings.wheels].map((w) => fresh(w).then(bytesOf)));
  const firstFiles = {
    "site.pth": "import bytecode\npygments.zip",
    "bytecode.py": fresh("bytecode.py").then(bytesOf),
    "bytecode.bin": fresh("bytecode.deflate").then((r) => bytesOf(new Response(inflated(r)))),
    // Of its 340 files a few are used, so it stays zipped.
    "pygments.zip": fresh(new URL(pygments.file_name, folder)).then(bytesOf),
  };
  const loading = real.loadPyodide({
    packageBaseUrl: folder.href,
    lockFileContents: lock,
    /** @param {any} files @param {{sitePackages: string}} paths */
    async fsInit(files, { sitePackages }) {
      for (const [name, content] of Object.entries(firstFiles))
        files.writeFile(`${sitePackages}/${name}`, await content);
    },
  });
  const [pyodide] = await Promise.all([loading, archives, ...Object.values(firstFiles)]);
  // Not by an installer, which would look for all that the kit needs on a computer.
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const browser = browserFor(pyodide, folder);
  for (const { name } of packages) browser.markLoaded(name);
  pyodide.pyimport("cogito_edu.authoring.site.kernel").start(browser);
  return pyodide;
}

const started = start();
started.catch((error) => {
  const channel = new BroadcastChannel(SITE.href);
  channel.postMessage(`${error}`);
  channel.close();
});
export const loadPyodide = () => started;
