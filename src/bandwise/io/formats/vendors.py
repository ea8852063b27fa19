"""JCAMP-DX, OPUS, OMNIC, JASCO and PerkinElmer files: the one place that calls openreadout."""

import re
from datetime import UTC, datetime
from typing import Any

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import EXPORT, TITLE, Block, NoSpectra, damaged, numbered, unknown_format
from bandwise.io.formats.jcamp import jcamp_date, standard_jcamp
from bandwise.io.tables.declarations import kind_in, refuse_other_data, unit_in
from bandwise.limits import check_size
from bandwise.utils.wording import listed

Trace = dict[str, Any]

_REFERENCE = re.compile(r"(?i)\b(dark|reference|background) spectrum\s*$")
_NO_SPECTRUM = re.compile(r"(?i)interferogram|mass|nmr|chromato|peak|phase|match")
_OPTICAL = re.compile(r"(?i)infrared|raman|uv")
_RANKS = ("absorbance", "transmittance", "reflectance", "kubelka-munk", None, "intensity")


def read_vendor(raw: bytes, name: str) -> list[Block]:
    """The spectra in a file's bytes. Its `name` helps to tell the format."""
    import openreadout

    try:
        with openreadout.File(standard_jcamp(raw), name=name) as file:
            return _blocks(file)
    except openreadout.UnknownFormatError as error:
        raise unknown_format() from error
    except openreadout.UnsupportedFeatureError as error:
        raise BandwiseError(f"cannot be read ({_cause(error)}).", "Export it as CSV.") from error
    except openreadout.OpenReadoutError as error:
        raise damaged(_cause(error)) from error


def _blocks(file: Any) -> list[Block]:
    about = file.info["format"]
    if about["family"] != "spectroscopy":
        raise NoSpectra(
            f"holds {about['name']} data ({about['family']}), which cannot be read.", EXPORT
        )
    for finding in file.check()["findings"]:
        # Some writers close a table with a check value of zero, which is no part of the data.
        closing_zero = finding["code"] == "y_check" and "check value 0 " in finding["message"]
        if finding["severity"] == "error" and not closing_zero:
            raise damaged(finding["message"])
    traces, notes = _processed(file.traces, about["id"] == "bruker-opus")
    blocks = numbered([_block(file, trace, about["name"]) for trace in traces])
    blocks[0].notes += notes
    return blocks


def _processed(traces: list[Trace], one_measurement: bool) -> tuple[list[Trace], list[str]]:
    """The processed spectra among a file's interferograms, backgrounds and tables."""
    spectral = [trace for trace in traces if _is_spectral(trace)]
    if not spectral:
        for trace in traces:
            refuse_other_data(f"{trace['extra'].get('data_type')} {_axis(trace).get('unit')}")
        raise BandwiseError("holds a peak table, an image or other data, but no spectrum.", EXPORT)
    backgrounds = [trace for trace in spectral if _is_background(trace)]
    samples = [trace for trace in spectral if trace not in backgrounds] or backgrounds
    if one_measurement:
        best = min(_RANKS.index(_kind(trace)) for trace in samples)
        rivals = [trace for trace in samples if _RANKS.index(_kind(trace)) == best]
        latest = max(rivals, key=lambda trace: trace["extra"].get("data_block", 0))
        return [latest], ["holds several spectra. The latest was read."] if len(rivals) > 1 else []
    ratioed = [trace for trace in samples if _kind(trace) != "intensity"] or samples
    others = [trace.get("name", "untitled") for trace in spectral if trace not in ratioed]
    return ratioed, [f"left out the raw or background blocks {listed(others)}."] if others else []


def _is_spectral(trace: Trace) -> bool:
    extra, axis = trace["extra"], _axis(trace)
    stated = f"{extra.get('data_type')} {extra.get('kind')} {extra.get('y_quantity')}"
    if trace["sample_count"] < 2 or not trace["channels"] or _NO_SPECTRUM.search(stated):
        return False
    if unit_in(str(axis.get("unit"))):
        return True
    return bool(_OPTICAL.search(stated)) and axis.get("quantity") not in ("points", "time")


def _is_background(trace: Trace) -> bool:
    role = trace["extra"].get("spectrum_role")
    return role in ("reference", "background") or bool(_REFERENCE.search(trace.get("name", "")))


def _axis(trace: Trace) -> dict[str, Any]:
    return trace["extra"].get("axis") or {}


def _value_title(trace: Trace) -> str:
    """JCAMP-DX has the kind in the channel's unit, and the other formats in its name."""
    channel = trace["channels"][-1]
    return f"{channel['name']} {channel.get('unit') or ''}"


def _kind(trace: Trace) -> str | None:
    raman = "RAMAN" in str(trace["extra"].get("data_type")).upper()
    return "intensity" if raman else kind_in(_value_title(trace))


def _block(file: Any, trace: Trace, format_name: str) -> Block:
    index, count = trace["index"], trace["sweep_count"]
    check_size(count, trace["sample_count"])
    axis = file.trace_axis(index)
    if axis is None or not count:
        raise damaged("it states no axis")
    values = np.array([file.read_trace(index, sweep)[-1] for sweep in range(count)])
    titles = trace["extra"].get("spectrum_titles") or [trace.get("name", "")]
    return Block(
        values,
        axis,
        unit_in(str(_axis(trace).get("unit"))),
        _kind(trace),
        "%" in _value_title(trace),
        metadata={TITLE: titles} if len(titles) == count else {},
        dates=_dates(file, trace),
        instrument=_instrument(file),
        format=format_name,
    )


def _dates(file: Any, trace: Trace) -> list[str]:
    extra = trace["extra"]
    if "spectra_table" in extra:  # an OMNIC group, whose spectra each have their own
        table = extra["spectra_table"]
        titles = [column["name"] for column in file.info["tables"][table]["columns"]]
        if "acquired_unix_s" in titles:
            seconds = file.read_table(table)[:, titles.index("acquired_unix_s")]
            return [datetime.fromtimestamp(s, UTC).isoformat() if s > 0 else "" for s in seconds]
    started = (file.experiment or {}).get("acquisition", {}).get("started_at")
    written = str(extra.get("long_date") or extra.get("date", ""))
    date = extra.get("acquired_at") or started or jcamp_date(written, str(extra.get("time", "")))
    return [date] * trace["sweep_count"]


def _instrument(file: Any) -> str:
    stated = (file.experiment or {}).get("instrument", {})
    return " ".join(stated[key] for key in ("vendor", "model", "serial") if stated.get(key))


def _cause(error: Exception) -> str:
    return str(error).split(" (hint:")[0].split(": ", 2)[-1]
