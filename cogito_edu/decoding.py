"""Bytes to text. The fewer the candidates, the better chardet tells a few lines apart."""

import chardet

BOM = "\ufeff"

_EVERYWHERE = "ascii utf-8 cp1250 cp1251 cp1252 cp932 cp949 big5 gb18030"
# None of these drops a byte-order mark, so each writes back what it has read.
OF_SHEETS = f"{_EVERYWHERE} cp874 cp1253 cp1254 cp1255 cp1256 utf-16-le utf-16-be utf-32-le"
OF_CODE = f"{OF_SHEETS} utf-16 utf-32 koi8-r"
OF_FILE_NAMES = f"{_EVERYWHERE} cp437 cp850 cp852 cp866"


def encoding_of(data: bytes, among: str) -> str:
    """ASCII is given as UTF-8, so that any text can be added to it. So is what is not text."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=among.split())
    return "utf-8" if found["encoding"] in ("ascii", None) else str(found["encoding"])
