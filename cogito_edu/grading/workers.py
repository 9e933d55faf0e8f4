"""Processes that mark side by side.

Judging takes CPU time too, so threads would queue for one interpreter. `multiprocessing` would,
on Windows and macOS, run the instructor's script again in each worker.
"""

import _thread
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from cogito_edu.confinement.inside import GC_THRESHOLD
from cogito_edu.confinement.starting import keeping_templates
from cogito_edu.grading.one_student import Job, Marked, mark_files
from cogito_edu.materials import PACKAGE
from cogito_edu.submission.confined import grader_fault

# The path is set before any import: the current folder may hold a student's `random.py`.
_START = (
    f"import gc, sys; gc.set_threshold({GC_THRESHOLD}); sys.path[:] = sys.argv[1:];"
    f"from {__name__} import serve; serve()"
)
_SECONDS_TO_STOP = 15  # for a worker to end its child and delete the scratch folder
_ATTEMPTS = 2  # a worker that is killed twice over one submission would be killed again


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """One worker for each thread that asks, started when it first does."""

    def __init__(self) -> None:
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def mark(self, job: Job) -> Marked:
        """Raises the `OSError` of a file that the worker could not read or write."""
        for _ in range(_ATTEMPTS):
            worker = self._own_worker()
            assert worker.stdin
            assert worker.stdout
            try:
                worker.stdin.write(pickle.dumps(job))
                worker.stdin.flush()
                # The pickle is ours: no student's code runs in a worker.
                answer: Marked | OSError = pickle.load(worker.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                cause = f"Its process ended with status {worker.wait()}."
                continue
            if isinstance(answer, OSError):
                raise answer
            return answer
        return _failed(job, cause)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._workers.values():
            _close_input(worker)
        for worker in self._workers.values():
            _wait_for_exit(worker)

    def _own_worker(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise RuntimeError("Marking was stopped.")
            worker = self._workers.get(threading.get_ident())
            if worker and worker.poll() is None:
                return worker
            if worker:
                _wait_for_exit(worker)
            here = os.getcwd()
            path = [entry for entry in sys.path if os.path.abspath(entry) != here]
            worker = self._workers[threading.get_ident()] = subprocess.Popen(
                [sys.executable, "-c", _START, *path, str(PACKAGE.parent)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            return worker


def _close_input(worker: "subprocess.Popen[bytes]") -> None:
    assert worker.stdin
    with suppress(OSError):
        worker.stdin.close()


def _wait_for_exit(worker: "subprocess.Popen[bytes]") -> None:
    _close_input(worker)
    with worker:
        try:
            worker.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            worker.kill()


def _answer(job: Job) -> Marked | OSError:
    try:
        return mark_files(job)
    except OSError as error:
        return error
    except Exception as error:
        return _failed(job, f"`{error!r}`")


def _failed(job: Job, cause: str) -> Marked:
    return Marked(job.handed_in.files[0][0], grader_fault(job.set, cause))


def serve() -> None:
    """A worker's main loop: answer jobs until the batch closes the pipe, or is killed."""
    jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
    # Private copies, which no child inherits and no stray `print` can write to.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)

    def listen() -> None:
        # Unpickling can raise anything, as when the kit was upgraded under a running notebook.
        with suppress(Exception):
            while True:
                jobs.put(pickle.load(requests))
        _thread.interrupt_main()
        jobs.put(None)

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second one would cut the tidying short
        raise KeyboardInterrupt

    with suppress(KeyboardInterrupt, BrokenPipeError), keeping_templates():
        signal.signal(signal.SIGINT, stop)
        threading.Thread(target=listen, daemon=True).start()
        while job := jobs.get():
            answers.write(pickle.dumps(_answer(job)))
            answers.flush()
    os._exit(0)  # the listener may still hold its pipe's lock, which would stall a normal exit
