// Deno runs this when a site is built. It starts the site's kernel, and writes out its byte code.

import { loadPyodide } from "./kernel.js";

const pyodide = await loadPyodide();
pyodide.runPython("from cogito_edu import CogitoBoard");
const { Deno } = /** @type {any} */ (globalThis);
Deno.writeFileSync("bytecode.bin", pyodide.pyimport("bytecode").gathered().toJs());
Deno.exit();
