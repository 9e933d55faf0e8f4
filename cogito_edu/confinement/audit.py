"""An audit hook that refuses, in a student's words, what a submission may not do.

It stops accidents on every system. It cannot stop code that sets out to get round it.
"""

import os
import sys
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NoReturn

# In the sandbox `O_RDONLY` is a bit of its own, and part of `O_RDWR`.
_WRITING = (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND) & ~os.O_RDONLY
_LOCAL_SOCKET = 1  # `socket.AF_UNIX`, which asyncio needs for itself
_MAX_DEPTH = 30  # folders within folders: a very deep tree is hard to delete

# Each of these events, and how many of its first arguments are paths that it changes.
_CHANGES = {
    **dict.fromkeys(("os.chflags", "os.chmod", "os.chown", "os.mkdir", "os.remove"), 1),
    **dict.fromkeys(("os.removexattr", "os.rmdir", "os.setxattr", "os.truncate", "os.utime"), 1),
    **dict.fromkeys(("shutil.rmtree", "sqlite3.connect", "dbm.open", "_winapi.CreateFile"), 1),
    **dict.fromkeys(("os.rename", "shutil.move"), 2),
}
PROGRAM = "start another program or process"
_FORBIDDEN = {
    PROGRAM: "os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system "
    "subprocess.Popen webbrowser.open _winapi.CreateProcess",
    "use the network": "socket.bind socket.connect socket.getaddrinfo socket.gethostbyaddr "
    "socket.gethostbyname socket.getnameinfo socket.sendmsg socket.sendto urllib.Request",
    "make a link to a file": "os.link os.symlink _winapi.CreateJunction",
    "signal another process": "os.killpg _winapi.OpenProcess",
    "change the registry": "winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SetValue",
}


def refuse(action: str) -> NoReturn:
    raise PermissionError(f"Code that is being marked may not {action}.")


def install(scratch: str, readable: Iterable[str], listable: Iterable[str]) -> None:
    """Guard this process for the rest of its life."""
    on_windows = sys.platform == "win32"
    own = _folded([scratch])
    may_read = own | _folded(readable)
    may_list = may_read | _folded(listable)

    def change(*paths: Any) -> None:
        for path in paths:
            if not _within(path, own):
                refuse(f"write or delete {os.fsdecode(path)!r}, which is outside its own folder")
            if not _within(path, own, _MAX_DEPTH):
                refuse(f"nest folders more than {_MAX_DEPTH} deep")

    def read(path: Any, allowed: set[str] = may_read) -> None:
        if not _within(path, allowed):
            refuse(f"read {os.fsdecode(path)!r}, which is outside its own folder")

    def opening(path: Any, _mode: str | None, flags: int) -> None:
        if path != os.devnull:
            (change if flags & _WRITING else read)(path)

    def copying(source: Any, copy: Any, *_: object) -> None:
        read(source)
        change(copy)

    def signalling(pid: int, _signal: int) -> None:
        if pid != os.getpid():
            refuse("signal another process")

    def making_socket(_socket: object, family: int, *_: int) -> None:
        if family != _LOCAL_SOCKET:
            refuse("use the network")

    def refusing(action: str) -> Callable[..., None]:
        return lambda *_: refuse(action)

    def changing(count: int) -> Callable[..., None]:
        return lambda *arguments: change(*arguments[:count])

    guards: dict[str, Callable[..., None]] = {
        **{
            event: refusing(action)
            for action, names in _FORBIDDEN.items()
            for event in names.split()
        },
        **{event: changing(count) for event, count in _CHANGES.items()},
        **dict.fromkeys(("os.listdir", "os.scandir"), lambda path: read(path or ".", may_list)),
        "open": opening,
        "os.kill": signalling,
        "socket.__new__": making_socket,
        "_winapi.CopyFile2": copying,
    }

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in guards and not (on_windows and _is_pairing_sockets(event)):
            guards[event](*arguments)

    sys.addaudithook(hook)
    if sys.platform not in ("win32", "wasi"):
        import _posixsubprocess

        # multiprocessing starts its processes through this, which raises no event.
        _posixsubprocess.fork_exec = refusing(PROGRAM)  # type: ignore[assignment]


def _is_pairing_sockets(event: str) -> bool:
    """Is this part of `socketpair`, which asyncio needs and Windows makes over the loopback?"""
    if not event.startswith("socket.") or "socket" not in sys.modules:
        return False
    pairing = sys.modules["socket"].socketpair.__code__
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code is not pairing:
        frame = frame.f_back
    return frame is not None


def _folded(paths: Iterable[str]) -> set[str]:
    return set(map(os.path.normcase, paths))


def _within(path: Any, places: set[str], depth: int = sys.maxsize) -> bool:
    if isinstance(path, int):  # a descriptor was judged when it was opened
        return True
    place = os.path.normcase(os.path.realpath(os.fsdecode(path)))
    for _ in range(depth):
        if place in places:
            return True
        place, name = os.path.split(place)
        if not name:
            break
    return False
