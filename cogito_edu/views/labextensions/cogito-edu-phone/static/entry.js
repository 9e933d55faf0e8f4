// For `cogito-edu lab`: on a phone the file browser starts closed, or it leaves the page a strip.
// JupyterLab loads an extension as a module-federation container. This one needs no bundler.
{
  const plugin = {
    id: "cogito-edu:phone",
    autoStart: true,
    /** @param {any} app */
    activate(app) {
      if (!matchMedia("(max-width: 760px)").matches) return;
      // The menu is wider than the screen, which would let the whole page slide sideways.
      app.shell.node.style.overflow = "clip";
      // JupyterLab opens the file browser as soon as it is restored, so come after that.
      app.restored.then(() => setTimeout(() => app.shell.collapseLeft()));
    },
  };
  const page = /** @type {any} */ (window);
  page._JUPYTERLAB ??= {};
  page._JUPYTERLAB["cogito-edu-phone"] = { init() {}, get: async () => () => plugin };
}
