"""Whatever the bytes, a parser gives spectra or an error that it foresaw."""

import os
import struct

import numpy as np
import pytest

from bandwise import BandwiseError, read
from bandwise.io.block import UnforeseenFault

ROUNDS = int(os.environ.get("BANDWISE_FUZZ_ROUNDS", "120"))
AXIS = 800.5 + 10 * np.arange(24)
VALUES = (0.5 + np.random.default_rng(0).random((4, 24))).round(3)
PIECES = [
    b",",
    b";",
    b"\n",
    b'"',
    b"\t",
    b" ",
    b"",
    b"NA",
    b"-",
    b"1e308",
    b"#",
    b"Mean",
    b"\0",
    b"0",
]


def text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def spc(flags):
    header = struct.pack("<BBxbIddIBB", flags, 0x4B, 2, 24, AXIS[0], AXIS[-1], 4, 1, 2)
    axis = AXIS.astype("<f4").tobytes() if flags & 0x40 else b""
    subheader = struct.pack("<xb14xI12x", 2, 24) + axis
    rows = (subheader + (row * 2**30).astype("<i4").tobytes() for row in VALUES)
    return header.ljust(512, b"\0") + b"".join(rows)


def asd():
    header = b"as7".ljust(186, b"\0") + struct.pack("<B4xffB4xH", 1, 800, 10, 2, 24)
    reference = struct.pack("<H16xH", 0xFFFF, 0) + VALUES[1].tobytes()
    return header.ljust(484, b"\0") + VALUES[0].tobytes() + reference


WIDE = [["name", "class", *AXIS], *([f"s{n}", "ab"[n % 2], *row] for n, row in enumerate(VALUES))]
PAIRS = [list(zip(AXIS, row, strict=True)) for row in VALUES]
ISISCAN = (
    b"#NX_VARIABLES=24\n#FIRST_WAVELENGTH=800\n#LAST_WAVELENGTH=846\n#WAVELENGTH_INCREMENT=2\n"
)
FILES = {
    "even.spc": spc(0x04),
    "own_axes.spc": spc(0xE4),
    "a.asd": asd(),
    "rows.csv": text([*WIDE, ["Mean", "", *VALUES.mean(axis=0)]]),
    "columns.csv": text(zip(*WIDE, strict=True)),
    "pair.csv": text([["nm", "%T"], *PAIRS[0]]),
    "signals.csv": text([["pixel", "nm", "dark", "raw"], *np.c_[0:24, AXIS, VALUES[:2].T]]),
    "long.csv": text(
        [["id", "nm", "value"], *([n, *p] for n, own in enumerate(PAIRS) for p in own)]
    ),
    "blocks.csv": text(row for pairs in PAIRS for row in [["Title = a"], *pairs]),
    "isiscan.dat": ISISCAN + text([["s1", *VALUES[0]], ["s2", *VALUES[1]]]).replace(b",", b" "),
    "matrix.csv": text(VALUES),
}


def spoilt(raw, binary, rng):
    for _ in range(rng.integers(1, 8)):
        at = rng.integers(len(raw) + 1)
        if binary:
            at = rng.choice([at, rng.integers(32), rng.integers(186, 250), rng.integers(440, 545)])
            raw = raw[:at] + rng.bytes(1) + raw[at + 1 :]
        else:
            length = rng.choice([0, 1, 5, rng.integers(200)])
            raw = raw[:at] + PIECES[rng.integers(len(PIECES))] + raw[at + length :]
    return raw[: rng.integers(len(raw) + 1)] if rng.random() < 0.2 else raw


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_a_spoilt_file_gives_spectra_or_a_foreseen_error(save, name):
    rng = np.random.default_rng(0)
    assert len(read(save(FILES[name], name), layout="rows" if "matrix" in name else None))
    for _ in range(ROUNDS):
        raw = spoilt(FILES[name], name.endswith((".spc", ".asd")), rng)
        layout = rng.choice([None, None, None, "rows", "columns", "long"])
        try:
            spectra = read(save(raw, name), layout=layout)
        except UnforeseenFault:
            raise
        except BandwiseError as error:
            assert name in str(error)
        else:
            assert np.isfinite(spectra.values).all() and (np.diff(spectra.axis) > 0).all()
