"""The rules that Linux holds a child to: Landlock for files, seccomp for everything else.

They are built here, in the grader, because the two libraries take longer to load than a child
takes to start. The child only hands the finished rules to the kernel.
"""

import errno
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache

from cogito_edu.confinement.paths import AllowedPaths

assert sys.platform == "linux"

_SIGNALS_STAY_INSIDE = 6  # from this version of Landlock on
_CLONE_THREAD = 0x10000
_SOCKET_TYPE = 0xF  # the bits of that argument which are not flags

# Whatever is not named here fails as if the kernel lacked it: sockets, new processes, mounts, …
_ALLOWED = """
    access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close close_range dup
    dup2 dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 exit exit_group faccessat
    faccessat2 fchdir fdatasync flock fstat fstatfs fsync ftruncate futex get_mempolicy getcpu
    getcwd getdents64 getegid geteuid getgid getgroups getitimer getpgrp getpid getppid getrandom
    getrlimit getrusage getsockname getsockopt gettid gettimeofday getuid lseek lstat madvise mbind
    membarrier mkdir mkdirat mmap mprotect mremap munmap nanosleep newfstatat pause pipe
    pipe2 poll ppoll pread64 pselect6 pwrite64 read readlink readlinkat readv recvfrom rename
    renameat renameat2 restart_syscall rmdir rseq rt_sigaction rt_sigpending rt_sigprocmask
    rt_sigreturn rt_sigsuspend rt_sigtimedwait sched_getaffinity sched_yield select sendfile
    set_robust_list set_tid_address setitimer alarm sigaltstack stat statfs statx sysinfo time times
    umask uname unlink unlinkat wait4 write writev
"""
_FILE_COMMANDS = "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW"  # of `fcntl`
# Landlock does not cover these, so they cannot be allowed; but copying a file fails if they do.
_IGNORED = "chmod fchmod fchmodat utimensat"


@cache
def landlock_version() -> int:
    """Return the version of this machine's Landlock, or 0 if it has none."""
    try:
        import py_landlock
    except ImportError:
        return 0
    try:
        return py_landlock.get_abi_version()
    except (py_landlock.LandlockError, OSError):
        return 0


def file_rules(allowed: AllowedPaths, scratch: str) -> int:
    """Make a Landlock ruleset. Return its file descriptor, which the caller closes."""
    from py_landlock import AccessFs, abi, landlock_sys

    version = abi.ABIVersion(landlock_version())
    known = abi.get_supported_fs(version)
    read = AccessFs.READ_FILE
    write = read | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    own = write | AccessFs.READ_DIR | AccessFs.REFER | AccessFs.MAKE_REG | AccessFs.MAKE_DIR
    own |= AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    grants = {
        read: allowed.readable,
        AccessFs.READ_DIR: [path for path in allowed.listable if os.path.isdir(path)],
        write & known: [os.devnull],
        own & known: [scratch],
    }
    rules = landlock_sys.create_ruleset(
        landlock_sys.RulesetAttr(
            known, abi.get_supported_net(version), abi.get_supported_scope(version)
        )
    )
    for access, paths in grants.items():
        for path in paths:
            with suppress(FileNotFoundError, PermissionError):
                place = os.open(path, os.O_PATH)
                try:
                    landlock_sys.add_rule(rules, landlock_sys.PathBeneathAttr(access, place))
                finally:
                    os.close(place)
    return rules


@cache
def call_filter() -> bytes:
    """Compile the seccomp filter. It is empty if this machine cannot make or run one."""
    import fcntl
    import socket
    import termios

    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError, AttributeError):  # libseccomp is missing, or old
        return b""
    # Level 1 means that the kernel has no seccomp call. The 32-bit calls have other names.
    if seccomp.get_api() < 2 or sys.maxsize < 2**32:
        return b""

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def allow(name: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            calls.add_rule(seccomp.ALLOW, name, *conditions)

    signals = " kill tgkill" if landlock_version() >= _SIGNALS_STAY_INSIDE else ""
    for name in (_ALLOWED + signals).split():
        allow(name)
    for name in _IGNORED.split():
        calls.add_rule(seccomp.ERRNO(0), name)
    # Before Linux 6.2 Landlock lets a file be emptied by opening it to read, with `O_TRUNC`.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for writing in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, writing))
    # Before 6.12 it lets `F_SETOWN` aim a descriptor's signals at any process.
    for command in _FILE_COMMANDS.split():
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, f"F_{command}")))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading a limit, not setting one
    # asyncio wakes itself through a pair of sockets, which can reach nothing but each other.
    allow("socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM))
    allow("sendto", seccomp.Arg(4, seccomp.EQ, 0))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    with tempfile.TemporaryFile() as compiled:
        calls.export_bpf(compiled)
        compiled.seek(0)
        return compiled.read()
