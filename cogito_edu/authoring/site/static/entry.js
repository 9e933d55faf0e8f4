// JupyterLab loads an extension as a module-federation container. This one needs no bundler.
{
  const page = /** @type {any} */ (window);
  /** @type {any} */
  let scope;
  /** One of JupyterLab's own packages. @param {string} name */
  const shared = async (name) => (await Object.values(scope[name])[0].get())();
  const module = import("./page.js");

  page._JUPYTERLAB ??= {};
  page._JUPYTERLAB["cogito-edu"] = {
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
