// The screen on a page of its own, where each request goes to the server.

import { markingScreen } from "./marking.js";

/** @param {object} request */
async function post(request) {
  const response = await fetch("mark", {
    method: "POST",
    headers: { "X-XSRFToken": document.body.dataset.xsrf ?? "" },
    body: JSON.stringify(request),
    keepalive: document.hidden, // so that a comment is saved as its tab closes
  });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

const remedy = "Run `cogito-edu mark` again.";
markingScreen(/** @type {HTMLElement} */ (document.querySelector("main")), post, remedy).focus();
