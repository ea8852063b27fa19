"""Spectra from several files as one set, on one axis and of one kind."""

from collections import Counter

import numpy as np

from bandwise.errors import BandwiseError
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


def _in_one_unit(parts: list[Spectra], notes: list[str]) -> list[Spectra]:
    units = Counter(part.unit for part in parts if part.unit)
    if all(part.unit == parts[0].unit for part in parts):
        return parts
    unit = units.most_common(1)[0][0]
    if other := [part.source for part in parts if part.unit not in (None, unit)]:
        notes.append(f"Converted the axis of {listed(other, 4)} to {unit}.")
    if silent := [part.source for part in parts if part.unit is None]:
        notes.append(f"Took the axis of {listed(silent, 4)} to be in {unit}, like the others.")
    return [axes.in_unit(part, unit) for part in parts]


def _on_one_axis(parts: list[Spectra], notes: list[str]) -> list[Spectra]:
    """The commonest axis, or the coarsest if some are much coarser, where all files have values."""
    if all(p.axis is parts[0].axis or np.array_equal(p.axis, parts[0].axis) for p in parts):
        return parts
    sharing: dict[int, list[Spectra]] = {}
    for part in parts:
        sharing.setdefault(hash(part.axis.tobytes()), []).append(part)
    distinct = [same[0] for same in sharing.values()]
    usual = max(sharing.values(), key=lambda same: sum(map(len, same)))[0]
    for model in (usual, max(distinct, key=lambda part: np.median(np.diff(part.axis)))):
        steps = axes.local_steps(model.axis)
        inside = np.array([axes.within(part.axis, model.axis, steps) for part in distinct])
        reached = np.all(
            [axes.reachable(part.axis, model.axis, steps) for part in distinct], axis=0
        )
        if reached.sum() >= 0.8 * inside.all(axis=0).sum():
            break
    axis, steps = model.axis[reached], steps[reached]
    narrowest = distinct[inside.sum(axis=1).argmin()]
    if len(axis) < 2 or np.ptp(axis) < 0.25 * np.ptp(usual.axis):
        odd = model if narrowest is usual else narrowest
        raise BandwiseError(
            f"{odd.source}: covers {span(odd.axis, odd.unit)} and {usual.source} covers "
            f"{span(usual.axis, usual.unit)}, which have too little in common. Leave one out with "
            "--exclude, or give the --unit of files that do not state theirs."
        )
    check_size(sum(map(len, parts)), len(axis), usual.source)
    notes.append(
        f"The axes differ. Interpolated to the {counted(len(axis), 'point')} of '{model.source}' "
        f"that all files cover, {span(axis, model.unit)}."
    )
    if inside.all(axis=0).mean() < 0.98:
        notes.append(f"'{narrowest.source}' narrows that range most. --exclude leaves it out.")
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
            f"Took {listed((part.source for part in silent), 4)}, of no stated kind, to be like "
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
        reading = kinds.declared(part, kind)
        negative = kind in RATIOS and np.mean(reading.values <= 0) > 0.1
        if not negative and kinds.resemble(kinds.as_absorbance(reading).values, *level):
            return reading
    raise BandwiseError(
        f"{part.source}: does not say what its values are, and they do not look like the "
        f"{' or '.join(stated)} of the other files. Say what they are with --kind."
    )


def _check_one_scale(parts: list[Spectra]) -> None:
    percent = [kinds.look_like_percentages(part.values[:, ::32]) for part in parts]
    if not any(percent):
        return
    for part, in_percent in zip(parts, percent, strict=True):
        if not in_percent and np.quantile(part.values, 0.9) < 2:
            raise BandwiseError(
                f"{parts[percent.index(True)].source}: looks like percentages and {part.source} "
                "does not, and neither says what it holds. If both are transmittance or "
                "reflectance, give --kind; otherwise export them alike."
            )
