"""Text as editors and spreadsheets save it."""

import codecs

_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
BOM = "\ufeff"


def encoding_of(data: bytes, otherwise: str = "cp1252") -> str:
    """The codec that reads `data` and writes it back unchanged, byte-order mark included."""
    for encoding in _MARKED:
        if data.startswith(BOM.encode(encoding)):
            return encoding
    for encoding, high_bytes in ("utf-16-le", data[1:64:2]), ("utf-16-be", data[:64:2]):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)  # forgives a cut-off last letter
    except UnicodeDecodeError:
        return otherwise
    return "utf-8"
