// Deno runs this when a site is built. It starts the site's kernel, and writes out its byte code.

import { loadPyodide } from "./kernel.js";

const pyodide = await loadPyodide();
const { Deno } = /** @type {any} */ (globalThis);
Deno.writeFileSync("bytecode.bin", pyodide.pyimport("bytecode").gathered().toJs());
Deno.exit();
