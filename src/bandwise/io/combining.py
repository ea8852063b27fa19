"""Spectra from several files as one set, on one axis and of one kind."""

from collections import Counter

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.parts import Part
from bandwise.limits import check_size
from bandwise.spectra import Spectra, axes, kinds
from bandwise.spectra.spectra import RATIOS
from bandwise.utils.wording import counted, listed, span


def combined(parts: list[Spectra], source: str) -> Spectra:
    """The values of the parts, in order. Names, labels and groups are the caller's to add."""
    if len(parts) == 1:
        return parts[0].replace(notes=(), source=source)
    notes: list[str] = []
    parts = _on_one_axis(_in_one_unit(parts, notes), notes)
    parts = _of_one_kind(parts, notes)
    values = np.concatenate([part.values for part in parts])
    return parts[0].replace(values=values, notes=tuple(notes), source=source)


def without_single_beams(parts: list[Part], notes: list[str]) -> list[Part]:
    """Without the few backgrounds that lie among ratioed spectra. They are added to `notes`."""
    raw = [part for part in parts if part.spectra.kind == "intensity"]
    others = [part for part in parts if part.spectra.kind != "intensity"]
    ratioed = [part for part in others if part.spectra.kind]
    if not raw or not (ratioed or len(raw) <= len(others) / 4):
        return parts
    if ratioed and len(raw) > len(others):
        raise BandwiseError(
            "holds single-beam or Raman intensity, which cannot be mixed with the "
            f"{ratioed[0].spectra.kind} of {ratioed[0].file.name}.",
            "Keep them in separate folders.",
            source=raw[0].file.name,
        )
    notes.append(
        f"Left out {listed(part.file.name for part in raw)}: backgrounds, single-beam and "
        "Raman spectra cannot be mixed with absorbance, transmittance or reflectance."
    )
    return others


def _in_one_unit(parts: list[Spectra], notes: list[str]) -> list[Spectra]:
    if all(part.unit == parts[0].unit for part in parts):
        return parts
    unit = Counter(part.unit for part in parts if part.unit).most_common(1)[0][0]
    if other := [part.source for part in parts if part.unit not in (None, unit)]:
        notes.append(f"Converted the axis of {listed(other, 4)} to {unit}.")
    silent = [part for part in parts if part.unit is None]
    if silent:
        _check_ranges(silent, [part for part in parts if part.unit == unit])
        names = listed((part.source for part in silent), 4)
        notes.append(f"Assumed that the axis of {names} is in {unit}, like the others.")
    return [axes.in_unit(part, unit) for part in parts]


def _check_ranges(silent: list[Spectra], declared: list[Spectra]) -> None:
    """A file takes the others' unit only if it has the range of one, since nm and cm-1 overlap."""
    lows, highs = np.unique([part.axis[[0, -1]] for part in declared], axis=0).T
    for part in silent:
        low, high = part.axis[[0, -1]]
        shared = np.minimum(high, highs) - np.maximum(low, lows)
        either = np.maximum(high, highs) - np.minimum(low, lows)
        if (shared < 0.8 * either).all():
            other = declared[0]
            raise BandwiseError(
                f"does not state its unit, and its range of {span(part.axis, None)} differs from "
                f"the {span(other.axis, other.unit)} of {other.source}.",
                "Say whether it is in nm or cm-1 with {}.",
                Option("unit"),
                source=part.source,
            )


def _on_one_axis(parts: list[Spectra], notes: list[str]) -> list[Spectra]:
    """The commonest axis, or the coarsest if some are much coarser, where all files have values."""
    first = parts[0].axis
    if all(part.axis is first or np.array_equal(part.axis, first) for part in parts):
        return parts
    sharing: dict[int, list[Spectra]] = {}
    for part in parts:
        sharing.setdefault(hash(part.axis.tobytes()), []).append(part)
    distinct = [same[0] for same in sharing.values()]
    usual = max(sharing.values(), key=lambda same: sum(map(len, same)))[0]
    coarsest = max(distinct, key=lambda part: np.median(np.diff(part.axis)))
    for target in (usual, coarsest):
        steps = axes.local_steps(target.axis)
        inside = np.array([axes.within(part.axis, target.axis, steps) for part in distinct])
        reached = np.all(
            [axes.reachable(part.axis, target.axis, steps) for part in distinct], axis=0
        )
        if reached.sum() >= 0.8 * inside.all(axis=0).sum():
            break
    axis, steps = target.axis[reached], steps[reached]
    narrowest = distinct[inside.sum(axis=1).argmin()]
    if len(axis) < 2 or np.ptp(axis) < 0.25 * np.ptp(usual.axis):
        odd = target if narrowest is usual else narrowest
        raise BandwiseError(
            f"covers {span(odd.axis, odd.unit)} and {usual.source} covers "
            f"{span(usual.axis, usual.unit)}. These ranges overlap too little.",
            "Leave one out with {}, or give {} for files that do not state their unit.",
            Option("exclude"),
            Option("unit"),
            source=odd.source,
        )
    check_size(sum(map(len, parts)), len(axis), usual.source)
    notes.append(
        f"The axes differ. Interpolated to the {counted(len(axis), 'point')} of '{target.source}' "
        f"that all files cover, {span(axis, target.unit)}."
    )
    if inside.all(axis=0).mean() < 0.98:
        notes.append(
            f"'{narrowest.source}' limits that range most. {Option('exclude')} leaves it out."
        )
    return [axes.resampled(part, axis, steps) for part in parts]


def _of_one_kind(parts: list[Spectra], notes: list[str]) -> list[Spectra]:
    stated = Counter(part.kind for part in parts if part.kind)
    silent = [part for part in parts if not part.kind]
    if not stated:
        _check_one_scale(parts)
        return parts
    if silent:
        examples = [part for part in parts if part.kind]
        examples = examples[:: max(1, len(examples) // 50)]
        known = np.concatenate([kinds.as_absorbance(part[:20]).values for part in examples])
        level = (known.mean(axis=0), *kinds.value_range(known))
        likely = [kind for kind, _ in stated.most_common()]
        parts = [part if part.kind else _like_the_others(part, likely, level) for part in parts]
        notes.append(
            f"No kind is stated in {listed((part.source for part in silent), 4)}. Assumed that of "
            f"the other files ({' or '.join(stated)})."
        )
    if len(stated) == 1:
        return parts
    parts = [kinds.as_absorbance(part.replace(notes=())) for part in parts]
    notes += dict.fromkeys(note for part in parts for note in part.notes)
    return parts


def _like_the_others(
    part: Spectra, stated: list[str], level: tuple[np.ndarray, float, float]
) -> Spectra:
    for kind in stated:
        candidate = kinds.declared(part, kind)
        negative = kind in RATIOS and np.mean(candidate.values <= 0) > 0.1
        if not negative and kinds.resemble(kinds.as_absorbance(candidate).values, *level):
            return candidate
    raise BandwiseError(
        f"does not say what its values are, and they do not look like the {' or '.join(stated)} "
        "of the other files.",
        "Say what they are with {}.",
        Option("kind"),
        source=part.source,
    )


def _check_one_scale(parts: list[Spectra]) -> None:
    percent = [kinds.look_like_percentages(part.values[:, ::32]) for part in parts]
    if not any(percent):
        return
    for part, in_percent in zip(parts, percent, strict=True):
        if not in_percent and np.quantile(part.values, 0.9) < 2:
            raise BandwiseError(
                f"looks like percentages and {part.source} does not, and neither states its kind.",
                "If both are transmittance or reflectance, give {}. If not, export one again.",
                Option("kind"),
                source=parts[percent.index(True)].source,
            )
