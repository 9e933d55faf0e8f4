// Starts Python while JupyterLab is still loading, as the two take about as long.

export const SERVICE_WORKER = new URL("../../service-worker.js?enableCache=false", import.meta.url)
  .href;
const RELOADED = "cogito-edu reloaded";

/** Starts the service worker, through which Python reaches files. Returns whether it is running. */
async function startServiceWorker() {
  const workers = navigator.serviceWorker;
  if (!workers) return false;
  const claimed = new Promise((resolve) => workers.addEventListener("controllerchange", resolve));
  if (workers.controller?.scriptURL !== SERVICE_WORKER) {
    const { active } = await workers.register(SERVICE_WORKER);
    if (active?.state !== "activated") await claimed;
    else if (workers.controller?.scriptURL !== SERVICE_WORKER) {
      // Shift+Reload bypasses a service worker until the next reload. Nothing can be lost here,
      // because neither a file nor the kernel is opened before this function returns.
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
  const RealWorker = Worker;
  const early = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  window.Worker = new Proxy(RealWorker, {
    construct(_, [url, options]) {
      if (!`${url}`.includes("/comlink.worker.")) return new RealWorker(url, options);
      window.Worker = RealWorker;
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
