"""The marking screen as a page of its own. Jupyter serves it, behind its token, with no kernel."""

import json
from collections.abc import Sequence
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from cogito_edu.screen.assets import PAGE_SCRIPT, STYLE
from cogito_edu.screen.session import MarkingSession

_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Marking</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<body class="cogito-marking-page" data-xsrf="{xsrf}">
<main></main>
<script type="module" src="mark.js"></script>
"""


class _ScreenHandler(JupyterHandler):
    @property
    def content_security_policy(self) -> str:
        return (
            "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
            "style-src 'unsafe-inline'; frame-ancestors 'none'"
        )

    @authenticated
    def get(self, is_script: str | None) -> None:
        if is_script:
            self.set_header("Content-Type", "text/javascript")
            self.finish(PAGE_SCRIPT)
        else:
            self.finish(_PAGE.format(style=STYLE, xsrf=self.xsrf_token.decode()))

    @authenticated
    def post(self, _: Any) -> None:
        self.finish(self.settings["marking_session"].handle(json.loads(self.request.body)))


def serve(session: MarkingSession, options: Sequence[str]) -> None:
    """Open the screen in the browser, and serve it until interrupted. `options` are Jupyter's."""
    defaults = {"ip": "localhost", "default_url": "/mark", "allow_root": True, "answer_yes": True}
    given = {option.partition("=")[0].removeprefix("--").rpartition(".")[2] for option in options}
    own = [f"--ServerApp.{name}={value}" for name, value in defaults.items() if name not in given]
    server: Any = ServerApp.instance(log_level="WARN")
    server.default_services = ("auth",)  # so nothing is run or read but through the screen
    server.initialize([*own, *options], find_extensions=False)
    server.web_app.settings["marking_session"] = session
    route = url_path_join(server.base_url, r"mark(\.js)?")
    server.web_app.add_handlers(".*", [(route, _ScreenHandler)])
    print("Each change is saved at once. When you are done, press Ctrl+C here.", flush=True)
    server.start()
