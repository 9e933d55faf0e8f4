"""Bytes to text. The fewer the candidates, the better chardet tells a few lines apart."""

BOM = "\ufeff"

_EVERYWHERE = "utf-8 cp1250 cp1251 cp1252 cp932 cp949 big5 gb18030"
# None of these drops a byte-order mark, so each writes back what it has read.
OF_SHEETS = f"{_EVERYWHERE} cp874 cp1253 cp1254 cp1255 cp1256 utf-16-le utf-16-be utf-32-le"
OF_CODE = f"{OF_SHEETS} utf-16 utf-32 koi8-r"
OF_FILE_NAMES = f"{_EVERYWHERE} cp437 cp850 cp852 cp866"


def encoding_of(data: bytes, among: str) -> str:
    if b"\0" not in data and data.decode(errors="replace").encode() == data:
        return "utf-8"
    import chardet  # which a browser's Python lacks, and where all is UTF-8

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=among.split())
    return found["encoding"] or "utf-8"
