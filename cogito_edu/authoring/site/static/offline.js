// The start of the site's service worker. It keeps a copy of each file that is fetched, for when
// the connection is down. JupyterLite's own cache comes before the network, and so hides corrections.
{
  const worker = /** @type {any} */ (self);
  const site = worker.registration.scope;
  const TIMEOUT_MS = 4000; // a connection that is down may hang, and not fail
  const copies = caches.open(`cogito-edu ${site}`).catch(() => {});

  /** @param {any} event */
  async function answer(event) {
    const { request } = event;
    const key = request.url.split("?")[0];
    // The browser's own cache would hide a correction too.
    const isPublished = ["files/", "api/"].some((folder) => key.startsWith(site + folder));
    const fresh = fetch(request, isPublished ? { cache: "no-cache" } : undefined).then((reply) => {
      const copy = reply.status === 200 && reply.clone();
      if (copy) event.waitUntil(copies.then((cache) => cache?.put(key, copy)).catch(() => {}));
      return reply;
    });
    const late = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
    const reply = await Promise.race([fresh, late]).catch(() => {});
    return reply?.status < 500 ? reply : ((await (await copies)?.match(key)) ?? fresh);
  }

  worker.addEventListener("fetch", (/** @type {any} */ event) => {
    const { method, url } = event.request;
    const isNeeded = url.startsWith(site) || url.includes("/pyodide/");
    if (method === "GET" && isNeeded && !url.endsWith("-heartbeat"))
      event.respondWith(answer(event));
  });
}
