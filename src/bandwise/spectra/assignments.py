"""What a band is likely to be: the usual group frequencies of organic and biological samples."""

from collections.abc import Iterable

MID_INFRARED = (  # cm-1
    (3650, 3950, "free O-H stretch, water vapour"),
    (3100, 3650, "O-H or N-H stretch"),
    (3000, 3100, "=C-H or aromatic C-H stretch"),
    (2945, 3000, "CH3 asymmetric stretch"),
    (2885, 2945, "CH2 asymmetric stretch"),
    (2800, 2885, "CH2 or CH3 symmetric stretch"),
    (2280, 2400, "CO2 in the beam"),
    (2210, 2260, "nitrile stretch"),
    (1725, 1800, "C=O stretch (ester)"),
    (1695, 1725, "C=O stretch (acid, ketone)"),
    (1615, 1695, "amide I, C=C stretch or H-O-H bend"),
    (1575, 1615, "aromatic ring or COO- asymmetric stretch"),
    (1520, 1575, "amide II (N-H bend, C-N stretch)"),
    (1485, 1520, "aromatic ring stretch"),
    (1435, 1485, "CH2 or CH3 bend"),
    (1395, 1435, "C-H or C-OH bend, COO- symmetric stretch"),
    (1350, 1395, "CH3 symmetric bend"),
    (1300, 1350, "CH2 wag, amide III"),
    (1200, 1300, "C-O stretch, O-H bend, amide III"),
    (1130, 1200, "C-O-C stretch (ester, glycoside)"),
    (985, 1130, "C-O stretch (carbohydrate, alcohol)"),
    (905, 985, "=C-H out-of-plane bend"),
    (800, 905, "C-H out-of-plane bend, CH2 rock"),
    (710, 735, "CH2 rock (long chain), cis =C-H bend"),
    (675, 800, "aromatic C-H out-of-plane bend"),
    (660, 675, "CO2 in the beam"),
)
NEAR_INFRARED = (  # nm
    (380, 700, "colour (electronic transition)"),
    (730, 780, "O-H third overtone"),
    (850, 940, "C-H third overtone"),
    (940, 1000, "O-H second overtone"),
    (1000, 1070, "N-H second overtone"),
    (1110, 1240, "C-H second overtone"),
    (1340, 1400, "C-H combination"),
    (1400, 1470, "O-H first overtone (water)"),
    (1470, 1600, "N-H or bonded O-H first overtone"),
    (1610, 1690, "=C-H or aromatic C-H first overtone"),
    (1690, 1800, "C-H first overtone"),
    (1880, 1980, "O-H combination (water)"),
    (1980, 2075, "N-H combination (protein)"),
    (2075, 2135, "O-H and C-O combination (carbohydrate)"),
    (2135, 2225, "amide or =C-H combination"),
    (2225, 2500, "C-H combination"),
)
_REGIONS = (*MID_INFRARED, *((1e7 / high, 1e7 / low, name) for low, high, name in NEAR_INFRARED))


def assignment(position: float, unit: str | None) -> str:
    """The likely vibration. Empty where the table has none, or the unit is unknown."""
    if unit is None or position <= 0:
        return ""
    wavenumber = position if unit == "cm-1" else 1e7 / position
    return next((name for low, high, name in _REGIONS if low <= wavenumber <= high), "")


def assign(positions: Iterable[float], unit: str | None) -> list[str]:
    return [assignment(position, unit) for position in positions]
