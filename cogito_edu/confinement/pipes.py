"""The grader's ends of a child's two pipes."""

import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from cogito_edu.confinement.watchdog import MEGABYTE, POLL_SECONDS, ProcessWatchdog

MAX_REPLY_BYTES = 16 * MEGABYTE  # ample for an answer, and little for the grader to parse

_PIPE_BYTES = 2**16  # all that a pipe holds
_CLOSING_SECONDS = 2  # for the thread to see that the child has gone


class Pipes:
    """A thread owns them, as on Windows there is no other way to wait for one with a timeout."""

    def __init__(self, requests: int, replies: int) -> None:
        self._outgoing: SimpleQueue[tuple[bytes, ProcessWatchdog, bytes] | None] = SimpleQueue()
        self._incoming: SimpleQueue[bytes] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, args=(requests, replies), daemon=True)
        self._thread.start()

    def exchange(self, message: bytes, watchdog: ProcessWatchdog, end: bytes = b"\n") -> bytes:
        """Send `message` and read up to `end`, or until the pipe closes or too much has come."""
        self._outgoing.put((message, watchdog, end))
        while True:
            with suppress(Empty):
                return self._incoming.get(timeout=POLL_SECONDS)
            watchdog.poll()

    def close(self) -> None:
        """Close the pipes. If a process that escaped holds them open, they close when it ends."""
        self._outgoing.put(None)
        self._thread.join(_CLOSING_SECONDS)

    def _serve(self, requests: int, replies: int) -> None:
        with suppress(OSError), open(replies, "rb", 0) as reader, open(requests, "wb") as writer:
            for message, watchdog, end in iter(self._outgoing.get, None):
                with suppress(OSError):  # a child that has died may still have said why
                    writer.write(message)
                    writer.flush()
                reply = bytearray()
                try:
                    while len(reply) < MAX_REPLY_BYTES and not reply.endswith(end):
                        if not (piece := reader.read(_PIPE_BYTES)):
                            break
                        reply += piece
                        watchdog.note_output()
                finally:
                    self._incoming.put(bytes(reply))
