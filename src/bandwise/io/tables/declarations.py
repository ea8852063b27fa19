"""The unit and kind that a file states in words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bandwise.io.block import damaged, not_a_spectrum

# U+DCB5 is the micro sign of a Windows code page, in text that was read as UTF-8.
_UNITS = {
    "cm-1": r"cm\W{0,3}1|cm\u207b\u00b9|1/cm|wave ?numbers?|wellenzahl|nombre d.onde|raman ?shift",
    "nm": r"nm|nanomet(?:er|re)s?",
    "um": r"[u\u00b5\u03bc\udcb5]m|micromet(?:er|re)s?|microns?",
}
_KINDS = {
    "absorbance": r"absorbance|absorbanz|absorbancia|extinktion|(?-i:[Aa]bs)|log\W*(?:10)?\W*1/[rt]"
    r"|(?<=cm-1 )(?-i:A)",
    "transmittance": r"transmittance|transmission|transmitancia|% ?t|t ?\(?%",
    "reflectance": r"(?<!total )reflectance|reflect\.|reflectancia|reflexion|% ?r|r ?\(?%",
    "kubelka-munk": r"kubelka(?:.?munk)?|k-?m units?|f\(r\)|^\W*(?:y )?k[-/]?m\W*$|(?<=cm-1 )k-?m",
    "intensity": r"single ?(?:beam|channel)|raman|counts|(?:reference|sample) signal",
}
_OTHER_DATA = {
    "an interferogram": r"interferogram",
    "a mass spectrum": r"m/z|mass spectrum",
    "a chromatogram": r"chromatogram|retention time",
    "an NMR spectrum": r"nmr",
}
_TIME = re.compile(r"(?i)\W*(time\W*(min|minutes|s|sec|seconds)\b|(time|min|minutes|seconds)\W*$)")
_AXIS_TITLE = re.compile(r"(?i)wave|frequency|lambda|\b(wn|wv?l|m/z|shift)\b|^\W*x\b")
_KEY = re.compile(
    r"(?i)\W*(?:(?P<x>x ?units?|horizontal axis|x.axis|x ?data ?kind)"
    r"|(?P<y>y ?units?|vertical axis|y.axis)|(?P<type>data type)"
    r"|(?P<count>npoints|(?:nr of )?data points|spectrum ?size))\s*[=:,;\t ](?P<value>.*)"
)


def _compiled(patterns: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile(rf"(?i)(?<![a-z])(?:{text})(?![a-z])") for name, text in patterns.items()
    }


_UNIT_WORDS, _KIND_WORDS, _OTHER_WORDS = map(_compiled, (_UNITS, _KINDS, _OTHER_DATA))


class Declared(NamedTuple):
    """What a file says of its spectra."""

    unit: str | None
    kind: str | None
    percent: bool
    n_points: int | None


def unit_in(text: str) -> str | None:
    """The unit that a title names, if it names one."""
    found = _found(_UNIT_WORDS, text)
    # "Wavenumber (nm)" is a slip of the pen, and the symbol is the better witness.
    return found[-1] if len(found) == 1 or (found and not re.search("(?i)cm", text)) else None


def kind_in(text: str) -> str | None:
    """The kind that a title names, if it names one."""
    found = _found(_KIND_WORDS, text)
    if "kubelka-munk" in found:  # as in "Reflectance (Kubelka-Munk)"
        return "kubelka-munk"
    if re.search(r"(?i)\blog", text) and found:
        return "absorbance"
    return found[0] if len(found) == 1 else None


def titles_an_axis(text: str) -> bool:
    """Whether a title is one for positions, and not for values."""
    return bool(unit_in(text) or _AXIS_TITLE.search(text) or titles_time(text))


def titles_time(text: str) -> bool:
    """Whether a title is one for minutes or seconds."""
    return bool(_TIME.match(text.strip()))


def refuse_other_data(text: str) -> None:
    """Refuse a file whose titles name another technique."""
    if found := _found(_OTHER_WORDS, text):
        raise not_a_spectrum(found[0])


def declared_in(lines: Iterable[str], axis_title: str, value_title: str) -> Declared:
    """From keyed header lines (`YUNITS %T`) and the table's own titles.

    Free text declares nothing: spectra "by attenuated total reflectance" are in absorbance.
    """
    keyed: dict[str, str] = {}
    for line in lines:
        if match := _KEY.match(line):
            key = next(name for name, text in match.groupdict().items() if text)
            keyed.setdefault(key, match["value"].strip())
    x, y = keyed.get("x") or axis_title, keyed.get("y") or value_title
    refuse_other_data(f"{x} {y} {keyed.get('type', '')}")
    if titles_time(x):
        raise not_a_spectrum("a chromatogram or another trace over time")
    kind = kind_in(y)
    if not kind and "raman" in f"{x} {keyed.get('type')}".lower():
        kind = "intensity"
    count = keyed.get("count", "")
    n_points = int(count) if re.fullmatch(r"\d{1,9}", count) else None
    return Declared(unit_in(x), kind, "%" in y, n_points)


def declared_around(above: list[str], below: list[str], title: str, n_points: int) -> Declared:
    """What the lines around a column of values say of it. `title` is that of both its axes."""
    declared = declared_in([*above, *below], title, title)
    if declared.n_points and n_points < declared.n_points:
        raise damaged(f"it has {n_points:,} of the {declared.n_points:,} points that it states")
    return declared


def column_titles(above: list[str]) -> str:
    """The titles and units above a lone spectrum, as against a free remark."""
    lines = [" ".join(re.split(r'[,;|\s"]+', line)).strip() for line in above[-10:]]
    last = [line for line in lines if line][-2:]
    short = [line for line in last if not re.search(r"\d\d\d|.{100}", line)]
    return " ".join(filter(titles_an_axis, short))


def _found(patterns: dict[str, re.Pattern[str]], text: str) -> list[str]:
    text = text.replace("_", " ")
    return [name for name, pattern in patterns.items() if pattern.search(text)] if text else []
