// JupyterLab loads an extension as a module-federation container. This one needs no bundler: it
// hands over the plugin of the `page.js` beside it. The site's own extension gets a copy of it.
{
  const page = /** @type {any} */ (window);
  const [, extension] = page.document.currentScript.src.match(/.*\/extensions\/([^/]+)/);
  /** @type {any} */
  let scope;
  /** One of JupyterLab's own packages. @param {string} name */
  const shared = async (name) => (await Object.values(scope[name])[0].get())();
  const module = import("./page.js");

  page._JUPYTERLAB ??= {};
  page._JUPYTERLAB[extension] = {
    /** @param {any} packages */
    init(packages) {
      scope = packages;
    },
    async get() {
      const plugin = await (await module).plugin(shared);
      return () => plugin;
    },
  };
}
