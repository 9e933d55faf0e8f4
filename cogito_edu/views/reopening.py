"""For the Jupyter server: a notebook that is reopened shows its widgets' still copies.

Its widgets went with their kernel. Those that were saved with no spare still (see widget.py), as
version 0.1 saved them, would each show "model not found".
"""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from cogito_edu.materials import WIDGET_VIEW


class Contents(AsyncLargeFileManager):
    """Reads files as Jupyter does. The file itself is not changed."""

    async def get(self, path: str, *args: Any, **options: Any) -> Any:
        model = await super().get(path, *args, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"] and not await self._is_running(path):
            for cell in model["content"]["cells"]:
                for output in cell.get("outputs", []):
                    if "text/html" in output.get("data", {}):
                        output["data"].pop(WIDGET_VIEW, None)
        return model

    async def _is_running(self, path: str) -> bool:
        server: Any = self.parent
        return bool(await server.session_manager.session_exists(path.strip("/")))
