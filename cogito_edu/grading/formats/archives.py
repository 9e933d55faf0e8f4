"""The files in a folder or a zip, within limits.

Nothing is ever unpacked under a name that an archive chose, so no archive can write anywhere.
"""

import errno
import os
import re
import stat
import struct
import threading
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import IO

from cogito_edu.decoding import OF_FILE_NAMES, encoding_of
from cogito_edu.submission.reading import MAX_FILE_BYTES, Unreadable, check_size
from cogito_edu.temporary import TemporaryFolder

MAX_FILES = 20_000
MAX_DEPTH = 3  # of zips inside zips
MAX_DOWNLOAD_BYTES = 10_000_000_000
MAX_STUDENT_BYTES = 500_000_000

_MAX_INDEX_BYTES = 500 * MAX_FILES  # a generous entry for each file
_TAIL_BYTES = 70_000  # a zip's end records, and the longest comment that may follow them
_PIECE_BYTES = 2**20
_ZIP64_END_BYTES = 76  # the record and the locator that zip64 puts before the usual end record
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
# A longer name, which no system allows, is cut to its two ends.
_LONGEST_NAME, _KEPT_START, _KEPT_END = 255, 200, 50
_CLUTTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|venv|site-packages|node_modules"
    r"|Thumbs\.db|desktop\.ini|Icon",
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_SHORTAGES = {errno.EMFILE, errno.ENFILE, errno.ENOMEM}  # the machine's, and no fault of a file
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class Entry:
    """A file or a folder, on disk or in a zip. Its `parts` are for showing, never for opening."""

    parts: tuple[str, ...]
    source: Path | tuple[zipfile.ZipFile, zipfile.ZipInfo]
    mode: int
    size: int
    depth: int = 0

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip") and not self.is_folder

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file for reading. Raises `Unreadable` for a link, a password or damage."""
        if not stat.S_ISREG(self.mode):
            raise Unreadable("not-a-file", f"`{self.name}` is a link or a device, not a file.")
        if not isinstance(self.source, Path):
            _check_packing(self.source[1], self.name)
        try:
            if isinstance(self.source, Path):
                with self.source.open("rb") as file:
                    yield file
            else:
                with _OPENING:
                    member = self.source[0].open(self.source[1])
                try:
                    yield member
                finally:
                    with _OPENING:
                        member.close()
        except _DAMAGE as error:
            if getattr(error, "errno", None) in _SHORTAGES:
                raise
            cause = getattr(error, "strerror", None) or "its zip is damaged"
            raise Unreadable("damaged-file", f"`{self.name}` cannot be read: {cause}.") from None

    def read(self) -> bytes:
        check_size(self.size, self.name)
        return b"".join(self.pieces())

    def pieces(self) -> Iterator[bytes]:
        """The content in pieces. An error in the caller's loop is not blamed on this file."""
        with self.open() as file:
            while piece := file.read(_PIECE_BYTES):
                yield piece


_OPENING = threading.Lock()  # a ZipFile locks its reads, but not its count of open members


class Unpacker(ExitStack):
    """Opens zips into a temporary folder, up to one limit on their total size."""

    def __init__(self, max_bytes: int) -> None:
        super().__init__()
        self._max_bytes = max_bytes
        self._bytes = self._files = 0
        self._folder: TemporaryFolder | None = None
        self._copies = 0

    def on_disk(self, entry: Entry) -> Path:
        """A path at which another process can read the file. One in a zip is copied out."""
        if not entry.is_zip:
            check_size(entry.size, entry.name)
        elif entry.size > self._max_bytes:
            raise self._too_large(entry)
        if isinstance(entry.source, Path):
            with entry.open():
                return entry.source
        self._folder = self._folder or self.enter_context(closing(TemporaryFolder()))
        self._copies += 1
        copy = self._folder.path / str(self._copies)
        try:
            with copy.open("wb") as file:
                file.writelines(entry.pieces())
        except OSError as error:
            cause = f"{error.strerror}, while copying {entry.path} to the temporary folder"
            raise OSError(error.errno, cause, str(copy)) from None
        return copy

    def unzip(self, entry: Entry, under: tuple[str, ...]) -> list[Entry]:
        """The zip's entries, as if they lay in the folder `under`. Clutter is left out."""
        if entry.depth >= MAX_DEPTH:
            raise Unreadable("too-deep", f"Zips lie more than {MAX_DEPTH} deep at `{entry.name}`.")
        path = self.on_disk(entry)
        try:
            files, index_bytes = _index_size(path)
            crowded = self._files + files > MAX_FILES or index_bytes > _MAX_INDEX_BYTES
            archive = None if crowded else zipfile.ZipFile(path)
        except _DAMAGE as error:
            if getattr(error, "errno", None) in _SHORTAGES:
                raise
            message = f"`{entry.name}` is not a whole zip: it is damaged or cut off."
            raise Unreadable("damaged-zip", message) from None
        if archive is None:
            raise _too_many(entry.name)
        self.enter_context(archive)
        self._files += len(archive.infolist())
        entries = []
        for info, name in zip(archive.infolist(), _names(archive), strict=True):
            whole = _parts(name)
            # Clutter still shows that its folder is there, and the folder may be a student's.
            parts = tuple(takewhile(lambda part: not _CLUTTER.fullmatch(part), whole))
            is_folder = parts != whole or name.endswith(("/", "\\"))
            mode, size = (stat.S_IFDIR, 0) if is_folder else (_mode(info), info.file_size)
            if parts:
                entries.append(
                    Entry((*under, *parts), (archive, info), mode, size, entry.depth + 1)
                )
        # A file that is too large is never read, and must not cost the others their turn.
        self._bytes += sum(
            e.size for e in entries if e.size <= (MAX_STUDENT_BYTES if e.is_zip else MAX_FILE_BYTES)
        )
        if self._files > MAX_FILES:
            raise _too_many(entry.name)
        if self._bytes > self._max_bytes:
            raise self._too_large(entry)
        return entries

    def _too_large(self, entry: Entry) -> Unreadable:
        limit = f"{self._max_bytes // 10**6:,} MB"
        return Unreadable("too-large", f"`{entry.name}` is too large: it unpacks to over {limit}.")


def entry_at(path: Path) -> Entry:
    return _with_decoded_names([_entry(path.resolve(), (path.name,))])[0]


def _entry(path: Path, parts: tuple[str, ...]) -> Entry:
    status = path.lstat()
    return Entry(parts, path, status.st_mode, status.st_size)


def walk(folder: Path, skip: Callable[[Path], bool]) -> list[Entry]:
    """The entries under `folder`, without clutter or the paths that `skip` is true of.

    Links are listed and never followed: a student's could point at any file of the instructor's.
    """
    entries: list[Entry] = []
    waiting = [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if _CLUTTER.fullmatch(printable(path.name)) or skip(path):
                continue
            entry = _entry(path, path.relative_to(folder).parts)
            entries.append(entry)
            if entry.is_folder and os.access(path, os.R_OK | os.X_OK):
                waiting.append(path)
        if len(entries) > MAX_FILES:
            raise _too_many(folder.name)
    return _with_decoded_names(entries)


def printable(name: str) -> str:
    """The name in Unicode's composed form, without characters that a terminal would act on."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", name))


def _with_decoded_names(entries: list[Entry]) -> list[Entry]:
    """The entries, with the names that the system could not decode read in a guessed code page."""
    raw = sorted({part for entry in entries for part in entry.parts if _UNDECODED.search(part)})
    text = dict(zip(raw, _decoded(list(map(os.fsencode, raw))), strict=True))
    return [replace(e, parts=tuple(printable(text.get(p, p)) for p in e.parts)) for e in entries]


def _names(archive: zipfile.ZipFile) -> list[str]:
    """The names in a zip. Those not flagged as UTF-8 are read in a guessed code page."""
    raw = [info for info in archive.infolist() if not info.flag_bits & _UTF8_FLAG]
    # `filename` has lost the second byte of a Japanese letter, if that looks like a separator.
    text = dict(zip(raw, _decoded([i.orig_filename.encode("cp437") for i in raw]), strict=True))
    return [text.get(info, info.orig_filename) for info in archive.infolist()]


def _decoded(names: list[bytes]) -> list[str]:
    """Decode the names with one guess for them all, as each is too short to tell its code page."""
    sample = b"\n".join(re.sub(rb"[\0-\x1f]", b"", name) for name in names if not name.isascii())
    encoding = encoding_of(sample, OF_FILE_NAMES)
    texts = (name.decode(encoding, "surrogateescape") for name in names)
    # A byte that fits no letter may be all that tells two students apart.
    return [_UNDECODED.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:X}", text) for text in texts]


def _too_many(name: str) -> Unreadable:
    return Unreadable("too-many-files", f"`{name}` holds too many files: over {MAX_FILES:,}.")


def _index_size(path: Path) -> tuple[int, int]:
    """The number of files and bytes in a zip's index, read without loading it as `zipfile` does."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        tail = file.read()
    end = tail.rindex(b"PK\x05\x06")
    if tail[end - _ZIP64_END_BYTES : end].startswith(b"PK\x06\x06"):
        return struct.unpack_from("<32xQQ", tail, end - _ZIP64_END_BYTES)
    return struct.unpack_from("<10xHI", tail, end)


def _check_packing(info: zipfile.ZipInfo, name: str) -> None:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("locked-zip", f"`{name}` is in a zip that is locked with a password.")
    # zipfile puts no bound on what one read of bzip2 or LZMA unpacks to.
    if info.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise Unreadable("unusual-zip", f"`{name}` is zipped by a method other than Deflate.")


def _parts(name: str) -> tuple[str, ...]:
    parts = [part for part in re.split(r"[/\\]", printable(name)) if part.strip(".")]
    return tuple(
        part if len(part) <= _LONGEST_NAME else f"{part[:_KEPT_START]}…{part[-_KEPT_END:]}"
        for part in parts
    )


def _mode(info: zipfile.ZipInfo) -> int:
    return stat.S_IFLNK if stat.S_ISLNK(info.external_attr >> 16) else stat.S_IFREG
