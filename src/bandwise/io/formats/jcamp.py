"""What openreadout leaves to do for JCAMP-DX: two dialects, and the date."""

import re

from bandwise.io.block import iso_date

_PAIRS_AS_XYDATA = re.compile(rb"(?mi)^(\s*##\s*XY ?)DATA(?=\s*=\s*\(\s*XY\s*\.\.\s*XY\s*\))")
_COMMA_IN_HEADER = re.compile(
    rb"(?mi)^(##\s*(?:(?:FIRST|LAST|DELTA|MIN|MAX)[XY]|[XY]FACTOR)\s*=\s*[-+]?\d+),(?=\d)"
)
_TABLE = re.compile(rb"(?i)(##\s*XY ?(?:DATA|POINTS)\s*=[^\r\n]*)([^#]*)")
_DECIMAL_COMMA = re.compile(rb"(?<=\d),(?=\d)")
_LONG_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))?)?")


def jcamp_date(date: str, time: str) -> str:
    """In ISO 8601. Blank without a full year in front, since writers differ in the order."""
    found = _LONG_DATE.match(f"{date.strip()} {time}")
    if not found:
        return ""
    moment = iso_date(*(int(field) for field in found.groups() if field))
    return moment if found[4] else moment[:10]


def standard_jcamp(raw: bytes) -> bytes:
    """With pairs under `XYPOINTS`, and decimal points for commas. Other formats are unchanged."""
    if b"##" not in raw[:4096] or b"\0" in raw[:4096]:
        return raw
    raw = _PAIRS_AS_XYDATA.sub(rb"\1POINTS", raw)
    raw, n_commas = _COMMA_IN_HEADER.subn(rb"\1.", raw)
    return _TABLE.sub(_with_decimal_points, raw) if n_commas else raw


def _with_decimal_points(table: re.Match[bytes]) -> bytes:
    """A comma also stands between x and y, so a table that is whole as it is stays so."""
    title, body = table.groups()
    if b"." in re.sub(rb"\$\$.*", b"", body):
        return table[0]
    if b"++" not in title:
        stated = re.findall(
            rb"(?i)##\s*NPOINTS\s*=\s*(\d{1,9})", table.string[: table.start()][-20_000:]
        )
        n_numbers = len(re.findall(rb"\d+(?:[eE][-+]?\d+)?", body))
        if stated and n_numbers == 2 * int(stated[-1]):
            return table[0]
    return title + _DECIMAL_COMMA.sub(b".", body)
