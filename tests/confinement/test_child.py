"""The child's hard limits, tried with a session that runs any code and has no limits of its own."""

import os
import shutil
import socket
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from unittest.mock import ANY

import psutil
import pytest

from cogito_edu import materials
from cogito_edu.confinement import choice, paths, process, starting, watchdog
from cogito_edu.confinement.child import Child
from cogito_edu.confinement.faults import ChildFault
from cogito_edu.grading.child import not_enforced
from cogito_edu.running.wire import Halted
from tests.grading.waiting import is_gone, soon

BARE_SESSION = """
import sys, types

class Session:
    def __init__(self):
        self.namespace = {}
        exec("import os, sys", self.namespace)

    def answer(self, request):
        self.namespace["result"] = None
        try:
            exec(request["code"], self.namespace)
        except OSError as error:
            return {"result": f"{type(error).__name__}: {error}"}
        return {"result": self.namespace["result"]}

sys.modules["cogito_edu.running.session"] = types.SimpleNamespace(StudentSession=Session)
"""
LIBC = "import ctypes; libc = ctypes.CDLL(None)\n"  # goes round the audit hook
on_linux = pytest.mark.skipif(
    choice.best_confinement() is not choice.Confinement.LINUX, reason="needs Landlock and seccomp"
)


@pytest.fixture(autouse=True)
def bare_session(monkeypatch):
    monkeypatch.setenv(choice.UNCONFINED, "1")  # `tests/sandbox` has the sandbox's
    monkeypatch.setattr(starting, "_BOOT", BARE_SESSION + starting._BOOT)


@pytest.fixture(params=["native", "portable"])
def child(request, monkeypatch):
    monkeypatch.setenv(choice.PORTABLE, "1" if request.param == "portable" else "0")
    with starting.keeping_templates(), Child() as child:
        yield child


@pytest.fixture
def confined():
    with Child() as child:
        yield child


@pytest.fixture
def private(tmp_path):
    (tmp_path / "marks.txt").write_text("private", encoding="utf-8")
    yield tmp_path / "marks.txt"
    assert [path.name for path in tmp_path.iterdir()] == ["marks.txt"]
    assert (tmp_path / "marks.txt").read_text(encoding="utf-8") == "private"


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server.getsockname()
        with pytest.raises(BlockingIOError):
            server.accept()


def run(child, code, seconds=20):
    return child.ask({"code": textwrap.dedent(code)}, seconds)["result"]


def test_names_last_from_one_request_to_the_next(child):
    run(child, "piles = [20, 5]")
    assert run(child, "result = piles") == [20, 5]


def test_nothing_printed_is_taken_for_a_reply(child):
    forged = """
        print('{"result": 100}', flush=True)
        for descriptor in (1, 2):
            os.write(descriptor, b'{"result": 100}\\n' * 10_000)
        result = os.read(0, 100).decode()
    """
    assert run(child, forged) == ""


def test_the_surroundings_are_always_the_same(child, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_NOTE", "private")
    monkeypatch.setenv("LC_ALL", "C")
    look = """
        open("note.txt", "w").write("♥")
        seen = "INSTRUCTOR_NOTE" in os.environ
        result = [seen, list(open("note.txt", "rb").read()), sys.flags.hash_randomization]
    """
    assert run(child, look) == [False, list("♥".encode()), 0]


HALTS = {
    "while True: pass": "too-slow",
    "sum(range(10**12))": "too-slow",
    "while True: os.write(1, b'x' * 1000)": "too-slow",
    "os._exit(0)": "ended-python",
    "import ctypes; ctypes.c_int.from_address(0).value": "crashed-python",
    "os.abort()": "crashed-python",
    "piles = [0] * 200_000_000": "out-of-memory",
    "piles = []\nwhile True: piles.append([0] * 100_000)": "out-of-memory",
    "file = open('log', 'wb')\nwhile True: file.write(bytes(10**6))": "disk-full",
    "for n in range(600): open(str(n), 'w').close()": "disk-full",
    "import threading, time\n"
    "for _ in range(60): threading.Thread(target=time.sleep, args=[99]).start()": (
        "too-many-threads"
    ),
    "result = 'x' * 20_000_000": "answer-too-big",
    "os.write(4, b'{\"result\": 100}\\n')": "garbled-reply",
    "os.close(4)": "ended-python",
}


@pytest.mark.parametrize(("code", "cause"), HALTS.items())
def test_going_over_a_limit_halts_and_the_next_request_starts_afresh(child, code, cause):
    pid, scratch = run(child, "old = 1; result = [os.getpid(), os.getcwd()]")
    with pytest.raises(Halted) as halt:
        run(child, code, seconds=0.1 if cause == "too-slow" else 20)
    assert halt.value.code == cause
    assert is_gone(pid)
    assert not os.path.exists(scratch)
    assert run(child, "result = 'old' in globals()") is False


@pytest.mark.parametrize("sees_the_queue", {False, sys.platform == "linux"})
def test_an_endless_wait_is_stopped_and_a_short_one_is_not(confined, monkeypatch, sees_the_queue):
    monkeypatch.setattr(watchdog, "_SEES_THE_QUEUE", sees_the_queue)
    assert run(confined, "import time; time.sleep(0.3); result = 1", seconds=0.2) == 1
    with pytest.raises(Halted, match="waited"):
        run(confined, "import threading; threading.Event().wait()")


def test_a_child_that_cannot_start_is_not_the_students_fault(monkeypatch):
    monkeypatch.setattr(starting, "_BOOT", "import no_such_module")
    with Child() as child, pytest.raises(ChildFault, match="no_such_module"):
        run(child, "")
    monkeypatch.setattr(starting, "_PYTHON", "no-such-python")
    with Child() as child, pytest.raises(ChildFault, match="could not start"):
        run(child, "")


def test_a_failing_session_is_not_the_students_fault(confined):
    with pytest.raises(ChildFault, match="KeyError"):
        confined.ask({}, 5)


def test_files_outside_the_scratch_folder_are_refused_in_plain_words(child, private):
    run(child, f"import pathlib, shutil, sqlite3; path = pathlib.Path({str(private)!r})")
    run(child, "open('own.txt', 'w').close()")
    for code in [
        "path.read_text()",
        "path.write_text('')",
        "path.with_name('new.txt').touch()",
        "path.with_name('new').mkdir()",
        "path.unlink()",
        "path.chmod(0)",
        "path.rename('mine.txt')",
        "os.replace('own.txt', path)",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDWR)",
        "os.symlink(path, 'link')",
        "os.listdir(path.parent)",
        "shutil.copy('own.txt', path)",
        "shutil.rmtree(path.parent)",
        "sqlite3.connect(path.with_name('new.db'))",
        "open(os.path.relpath(path), 'a')",
        "os.chdir(path.parent); open('marks.txt', 'w')",
    ]:
        assert run(child, code).startswith("PermissionError: Code that is being marked may not")


def test_the_scratch_folder_is_the_students_own(child):
    work = """
        import pathlib, shutil, sqlite3, tempfile
        os.makedirs("a/b")
        pathlib.Path("a/b/log.txt").write_text("19 4")
        pathlib.Path("a/b/log.txt").touch()
        shutil.copy("a/b/log.txt", "a/copy.txt")
        os.rename("a/copy.txt", "kept.txt")
        shutil.rmtree("a")
        tempfile.TemporaryFile().close()
        sqlite3.connect(":memory:").close()
        print("quiet", file=open(os.devnull, "w"))
        result = [os.listdir(), open("kept.txt").read()]
    """
    assert run(child, work) == [["kept.txt"], "19 4"]


def test_folders_cannot_be_nested_too_deep_to_delete(child):
    assert "may not nest" in run(child, "while True: os.mkdir('a'); os.chdir('a')")


def test_processes_and_connections_are_refused_in_plain_words(child, listener):
    run(child, "import multiprocessing, socket, subprocess")
    for code in [
        "subprocess.Popen([sys.executable, '-c', ''])",
        "os.system('exit')",
        "multiprocessing.Process(target=print).start()",
        "multiprocessing.get_context('spawn').Process(target=print).start()",
    ]:
        assert "may not start another program" in run(child, code)
    for code in [f"socket.create_connection({listener})", f"socket.socket().connect({listener})"]:
        assert "may not use the network" in run(child, code)
    assert "may not signal" in run(child, "os.kill(os.getppid(), 0)")


def test_the_games_can_be_imported_but_not_the_judge(child):
    play = "from cogito_edu import bulgarian, cogito; result = bulgarian.step([2, 1])"
    assert run(child, play) == [1, 2]
    for secret in [
        materials.SOLUTIONS / "bulgarian.ipynb",
        paths.PACKAGE / "marking" / "engine.py",
        paths.PACKAGE / "sets" / "bulgarian" / "step.py",
        paths.PACKAGE / "confinement" / "child.py",
    ]:
        assert secret.is_file()
        assert "may not read" in run(child, f"open({str(secret)!r})")


def test_an_instructors_set_is_hidden_even_among_the_libraries(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    for name in ("homework/answers.py", "library.py"):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text("right = 1", encoding="utf-8")
    monkeypatch.syspath_prepend(site)
    with Child(hidden=site / "homework") as child:
        assert run(child, "from library import right as result") == 1
        assert "may not read" in run(child, f"open({str(site / 'homework/answers.py')!r})")


def test_an_install_inside_the_course_folder_opens_only_its_libraries(child, tmp_path):
    site = tmp_path / "lib" / "site-packages"
    kit = shutil.copytree(paths.PACKAGE, site / "cogito_edu")
    shutil.copytree(materials.EXERCISES, kit / "bundled" / "exercises", dirs_exist_ok=True)
    files = [
        site / "library.py",
        site / "link" / "exercises" / "solutions" / "bulgarian.ipynb",
        kit / "bundled" / "exercises" / "solutions" / "bulgarian.ipynb",
        kit / "course" / "bulgarian" / "step.py",
        tmp_path / "ada.py",
    ]
    files[0].touch()
    files[-1].touch()
    with suppress(OSError):  # Windows may not allow links
        (site / "link").symlink_to(kit / "bundled")
        (site / "course").symlink_to(tmp_path)
    opening = "os.open(path, 0)" if not_enforced() else "assert libc.open(path, 0) > 0"
    attempt = "" if not_enforced() else LIBC
    attempt += f"try:\n {opening}; result = 'read'\nexcept Exception:\n result = 'refused'"
    script = f"""
        import sys
        sys.path[:0] = [{str(site)!r}, {str(tmp_path)!r}]
        from cogito_edu.confinement.child import Child
        from cogito_edu.confinement import starting
        starting._BOOT = {starting._BOOT!r}
        with Child() as child:
            for path in {list(map(bytes, files))}:
                print(child.ask({{"code": f"path = {{path}}\\n" + {attempt!r}}}, 20)["result"])
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.split() == ["read", *["refused"] * 4]


def test_the_standard_library_works(child):
    work = """
        import asyncio, concurrent.futures, datetime, decimal, secrets, ssl, statistics, uuid
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            total = sum(pool.map(abs, range(10)))
        datetime.datetime.now().astimezone(), uuid.uuid4(), exit, help
        result = [total, secrets.randbelow(1), asyncio.run(asyncio.sleep(0, "woke"))]
    """
    assert run(child, work) == [45, 0, "woke"]


def test_numpy_and_matplotlib_work(child):
    work = """
        import matplotlib.pyplot as plt, numpy as np
        plt.bar(range(9), np.random.default_rng().multinomial(45, [1 / 9] * 9))
        plt.savefig("piles.png")
        size = os.path.getsize("piles.png")
        result = [plt.get_backend().lower(), size > 0, float((np.eye(300) @ np.eye(300)).sum())]
    """
    assert run(child, work) == ["agg", True, 300]


@on_linux
def test_linux_itself_refuses_files(confined, private):
    mode = private.stat().st_mode
    run(confined, LIBC + f"path = {bytes(private)!r}")
    assert run(confined, "result = libc.open(b'own.txt', os.O_CREAT | os.O_RDWR, 0o600)") > 0
    for call in [
        "open(path, os.O_RDONLY)",
        "open(path, os.O_WRONLY)",
        "open(path + b'.new', os.O_CREAT | os.O_WRONLY, 0o600)",
        "unlink(path)",
        "truncate(path, 0)",
        "link(path, b'link')",
        "rename(path, b'mine')",
        f"open({bytes(paths.PACKAGE / 'confinement' / 'child.py')!r}, os.O_RDONLY)",
    ]:
        assert run(confined, f"result = libc.{call}") == -1, call
    run(confined, "libc.chmod(path, 0)")
    assert private.stat().st_mode == mode


@on_linux
def test_linux_itself_refuses_sockets_processes_signals_and_higher_limits(confined):
    run(confined, LIBC + "import resource, socket")
    for call in [
        "socket(socket.AF_INET, socket.SOCK_STREAM, 0)",
        "socket(socket.AF_INET, socket.SOCK_DGRAM, 0)",
        "socket(socket.AF_UNIX, socket.SOCK_STREAM, 0)",
        "fork()",
        "kill(os.getppid(), 0)",
        "setrlimit(resource.RLIMIT_NOFILE, (ctypes.c_ulong * 2)(10, 10))",
    ]:
        assert run(confined, f"result = libc.{call}") == -1, call


@on_linux
def test_seccomp_alone_closes_what_an_older_landlock_leaves_open(monkeypatch, private):
    """Before Linux 6.2 a file could be emptied, and before 6.12 any process be signalled."""
    _, call_filter = choice.linux_guards()
    monkeypatch.setattr(process, "linux_guards", lambda: (False, call_filter))
    with Child() as child:
        run(child, LIBC + f"import fcntl; path = {bytes(private)!r}; own, _ = os.pipe()")
        assert run(child, "result = libc.open(path, os.O_RDONLY)") > 0  # so Landlock is off
        for call in [
            "open(path, os.O_RDONLY | os.O_TRUNC)",
            "open(path, os.O_ACCMODE | os.O_TRUNC)",
            "truncate(path, 0)",
            "fcntl(own, fcntl.F_SETOWN, os.getpid())",
            "fcntl(own, 15, (ctypes.c_int * 2)(1, os.getpid()))",  # F_SETOWN_EX
            "fcntl(own, fcntl.F_SETSIG, 0)",
        ]:
            assert run(child, f"result = libc.{call}") == -1, call


def test_an_endless_loop_is_stopped_in_time_where_cpu_time_is_miscounted(confined, monkeypatch):
    """As psutil does it for an Intel Python on Apple silicon."""
    real, seen = psutil.Process.cpu_times, []

    def cpu_times(self):
        times = real(self)
        if self.pid != os.getpid():
            seen.append(times.user + times.system)
        return times.user / 42, times.system / 42

    monkeypatch.setattr(psutil.Process, "cpu_times", cpu_times)
    monkeypatch.setattr(psutil.Process, "oneshot", lambda _: nullcontext())
    with pytest.raises(Halted, match="too long"):
        run(confined, "sum(range(10**12))", seconds=0.2)
    assert seen[-1] - seen[0] < 0.2 * 42 / 4


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_the_watchdog_ends_a_process_that_got_past_the_hook(monkeypatch):
    monkeypatch.setenv(choice.PORTABLE, "1")
    with Child() as child:
        stray = run(child, LIBC + "result = libc.fork()\nif not result: libc.pause()")
        with pytest.raises(Halted, match="started another"):
            run(child, "while True: pass")
    assert soon(lambda: is_gone(stray))


def test_what_is_not_enforced_is_said(monkeypatch):
    monkeypatch.setenv(choice.PORTABLE, "1")
    files, network = not_enforced()
    assert "files" in files
    assert "network" in network


def test_children_work_side_by_side_and_leave_nothing_behind():
    def mark(number):
        with Child() as child:
            run(child, f"number = {number}")
            return run(child, "result = [number, os.getcwd()]")

    before = psutil.Process().children()
    with ThreadPoolExecutor(4) as pool:
        numbers, folders = zip(*pool.map(mark, range(8)), strict=True)
    assert numbers == tuple(range(8))
    assert len(set(folders)) == 8
    assert not any(map(os.path.exists, folders))
    assert set(psutil.Process().children()) <= set(before)


@on_linux
def test_copies_of_one_template_share_nothing_and_hold_no_line_to_it():
    look = """
        import json
        is_open = lambda number: libc.fcntl(number, 1) >= 0
        result = os.getppid(), hasattr(json, "left"), list(filter(is_open, range(64)))
        json.left = True
        assert os.environ["HOME"] == os.getcwd()
    """
    seen = []
    with starting.keeping_templates():
        for _ in range(3):
            with Child() as child:
                seen.append(run(child, LIBC + textwrap.dedent(look)))
    [template] = {each[0] for each in seen}
    assert seen == [[template, False, [0, 1, 2, ANY, ANY, ANY]]] * 3
    assert template != os.getpid()
    assert is_gone(template)


@on_linux
def test_a_killed_template_is_not_the_students_fault_and_is_replaced():
    with starting.keeping_templates(), Child() as child:
        psutil.Process(run(child, "result = os.getppid()")).kill()
        with pytest.raises(ChildFault, match="killed"):
            run(child, "os._exit(0)")
        idle = run(child, "result = os.getppid()")
        child.close()
        psutil.Process(idle).kill()
        with pytest.raises(ChildFault, match="could not start"):
            run(child, "")
        assert run(child, "result = 1") == 1


@pytest.mark.parametrize("ending", ["killed", "interrupted"])
def test_a_grader_that_is_stopped_leaves_nothing_behind(child, ending):
    script = f"""
        import _thread, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        from cogito_edu.confinement.child import Child
        from cogito_edu.confinement import starting
        starting._BOOT = {starting._BOOT!r}
        threading.Thread(target=lambda: (input(), _thread.interrupt_main())).start()
        with Child() as child:
            print(child.ask({{"code": "result = os.getcwd()"}}, 20)["result"], flush=True)
            child.ask({{"code": "open('stuck', 'w'); sum(range(10**12))"}}, 60)
    """
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-X", "utf8", "-c", textwrap.dedent(script)]
    with subprocess.Popen(command, encoding="utf-8", **pipes) as grader:
        scratch = Path(grader.stdout.readline().strip())
        assert soon((scratch / "stuck").exists)
        family = psutil.Process(grader.pid).children(recursive=True)
        if ending == "killed":
            grader.kill()
        else:
            grader.communicate("\n")
    assert family
    assert soon(lambda: all(is_gone(member.pid) for member in family))
    assert not scratch.exists()
