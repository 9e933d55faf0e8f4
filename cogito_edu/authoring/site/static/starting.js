// Starts Python while JupyterLab is still loading, as the two take about as long.

export const SERVICE_WORKER = new URL("../../service-worker.js?enableCache=false", import.meta.url)
  .href;
const RELOADED = "cogito-edu reloaded";

/** Python reaches the student's files through JupyterLite's service worker. Returns if it can. */
async function startServiceWorker() {
  const workers = navigator.serviceWorker;
  if (!workers) return false;
  const claimed = new Promise((resolve) => workers.addEventListener("controllerchange", resolve));
  if (workers.controller?.scriptURL !== SERVICE_WORKER) {
    const { active } = await workers.register(SERVICE_WORKER);
    if (active?.state !== "activated") await claimed;
    else if (workers.controller?.scriptURL !== SERVICE_WORKER) {
      // Shift and reload goes round a service worker, until the next reload.
      if (sessionStorage.getItem(RELOADED)) return false;
      sessionStorage.setItem(RELOADED, "once");
      location.reload();
      await claimed;
    }
  }
  sessionStorage.removeItem(RELOADED);
  return true;
}

/** Starts a kernel's worker, and hands it over when JupyterLite asks for its first. */
function startKernel() {
  const plain = Worker;
  const early = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  window.Worker = new Proxy(plain, {
    construct(_, [url, options]) {
      if (!`${url}`.includes("/comlink.worker.")) return new plain(url, options);
      window.Worker = plain;
      return early;
    },
  });
}

/** The reason, if a kernel fails to start. JupyterLite would only look busy for ever.
 * @type {Promise<string>} */
export const failure = new Promise((resolve) => {
  const channel = new BroadcastChannel(new URL("../..", import.meta.url).href);
  channel.onmessage = (event) => resolve(event.data);
});

export const started = startServiceWorker()
  .catch(() => false)
  .finally(() => crossOriginIsolated || startKernel());
