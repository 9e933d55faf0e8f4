// JupyterLite's worker takes this module for Pyodide. It loads the real one, with the kit in it.

const SIGNAL_MS = 250;
// The first two are for terminals. Of Pygments' 340 files a few are used, so it stays zipped.
const NOT_UNPACKED = /^(prompt.toolkit|wcwidth|pygments)$/;
// Python compiles each module of its zipped library twice, which is a quarter of the start.
const COMPILE_ONCE =
  "import functools, zipimport as z; z._get_module_code = functools.lru_cache(1)(z._get_module_code)";
const SITE = new URL("../..", import.meta.url);

/** @param {string} path */
async function fresh(path) {
  const response = await fetch(new URL(path, import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The site lacks ${response.url}.`);
  return response;
}

/** Python cannot wait for a promise in an import or a signal handler, so this blocks.
 * It gives null for a refusal, and undefined for no reply.
 * @param {URL} url @param {XMLHttpRequestResponseType} type @param {object} [question] */
function request(url, type, question) {
  const call = new XMLHttpRequest();
  call.open(question ? "POST" : "GET", url, false);
  call.responseType = type;
  call.timeout = question ? 1000 : 0;
  try {
    call.send(question ? JSON.stringify(question) : null);
  } catch {
    return undefined;
  }
  return call.status === 200 ? call.response : null;
}

/** What `kernel.py` needs of the browser. @param {any} pyodide @param {URL} folder */
function browserFor(pyodide, folder) {
  /** @param {string} name */
  const entry = (name) => pyodide.lockfile.packages[name.toLowerCase().replaceAll("_", "-")];
  let lastSignal = 0;
  let hasServiceWorker = true;

  /** The package and all that it needs, itself last. @param {string} name @returns {string[]} */
  function missing(name) {
    const found = entry(name);
    if (!found || found.name in pyodide.loadedPackages) return [];
    return [...new Set([...found.depends.flatMap(missing), found.name])];
  }

  // Not by `performance.now`, which is slow enough to be felt in every loop.
  function isSignalDue() {
    if (Math.abs(Date.now() - lastSignal) < SIGNAL_MS) return false;
    lastSignal = Date.now();
    return true;
  }

  return {
    missing,
    /** @param {string} name */
    download: (name) => request(new URL(entry(name).file_name, folder), "arraybuffer"),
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

/** Not every host compresses what it sends, so a site's own Pyodide comes with its largest file
 * compressed. @param {URL} folder */
function inflateWasm(folder) {
  const plain = fetch;
  const wasm = new URL("pyodide.asm.wasm", folder).href;
  const deflated = plain(`${wasm}.deflate`);
  self.fetch = async (url, options) => {
    if (`${url}` !== wasm) return plain(url, options);
    const body = (await deflated).body?.pipeThrough(new DecompressionStream("deflate"));
    return new Response(body, { headers: { "Content-Type": "application/wasm" } });
  };
}

async function start() {
  /** @type {{pyodide: string, wheels: string[]}} */
  const settings = await (await fresh("kernel.json")).json();
  const wheels = Promise.all(settings.wheels.map(async (w) => (await fresh(w)).arrayBuffer()));
  const folder = new URL(settings.pyodide, SITE);
  if (folder.href.startsWith(SITE.href)) inflateWasm(folder);
  const [real, lock] = await Promise.all([
    import(new URL("pyodide.mjs", folder).href),
    fresh(new URL("pyodide-lock.json", folder).href).then((response) => response.json()),
  ]);
  const { ipython, pygments } = lock.packages;
  const zipped = fetch(new URL(pygments.file_name, folder)).then((reply) => reply.arrayBuffer());
  ipython.depends = ipython.depends.filter((/** @type {string} */ n) => !NOT_UNPACKED.test(n));
  const pyodide = await real.loadPyodide({
    indexURL: folder.href,
    packageBaseUrl: folder.href,
    lockFileContents: lock,
    packages: ["ipython"],
    /** @param {any} files @param {{sitePackages: string}} paths */
    async fsInit(files, { sitePackages }) {
      files.mkdirTree(sitePackages);
      files.writeFile(`${sitePackages}/pygments.zip`, new Uint8Array(await zipped));
      files.writeFile(`${sitePackages}/site.pth`, `${COMPILE_ONCE}\npygments.zip`);
    },
  });
  pyodide.loadedPackages[pygments.name] = "default channel";
  // Not by an installer, which would look for all that the kit needs on a computer.
  const extractDir = pyodide.runPython("import sysconfig; sysconfig.get_path('purelib')");
  for (const wheel of await wheels) pyodide.unpackArchive(wheel, "zip", { extractDir });
  pyodide.pyimport("cogito_edu.authoring.site.kernel").start(browserFor(pyodide, folder));
  return pyodide;
}

const started = start();
started.catch((error) => {
  const channel = new BroadcastChannel(SITE.href);
  channel.postMessage(`${error}`);
  channel.close();
});
export const loadPyodide = () => started;
