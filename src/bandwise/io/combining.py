"""Spectra from several files as one set, on one axis and of one kind."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from bandwise import axes, kinds
from bandwise.errors import BandwiseError
from bandwise.limits import check_size
from bandwise.spectra import RATIOS, Spectra
from bandwise.wording import counted, listed, span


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
    if not units or all(part.unit == parts[0].unit for part in parts):
        return parts
    unit = units.most_common(1)[0][0]
    if len(units) > 1:
        notes.append(
            f"Converted the axis to {unit} in {_files(parts, lambda p: p.unit not in (None, unit))}."
        )
    if any(part.unit is None for part in parts):
        notes.append(
            f"Took the axis to be in {unit}, like the others, in {_files(parts, lambda p: not p.unit)}."
        )
    return [axes.in_unit(part, unit) for part in parts]


def _on_one_axis(parts: list[Spectra], notes: list[str]) -> list[Spectra]:
    n_spectra = sum(map(len, parts))
    if all(np.array_equal(part.axis, parts[0].axis) for part in parts):
        check_size(n_spectra, len(parts[0].axis), parts[0].source)
        return parts
    keys = [hash(part.axis.tobytes()) for part in parts]
    kinds_of_axis = dict(zip(reversed(keys), reversed(parts), strict=True))
    starts_last = max(parts, key=lambda part: part.axis[0])
    ends_first = min(parts, key=lambda part: part.axis[-1])
    usual = kinds_of_axis[Counter(keys).most_common(1)[0][0]]
    coarsest = max(kinds_of_axis.values(), key=lambda part: np.median(np.diff(part.axis)))
    for model in (usual, coarsest):
        steps = axes.local_steps(model.axis)
        inside = np.logical_and(
            *(axes.within(p.axis, model.axis, steps) for p in (starts_last, ends_first))
        )
        reached = inside.copy()
        for part in kinds_of_axis.values():
            reached &= axes.reachable(part.axis, model.axis, steps)
        if reached.sum() > 0.8 * inside.sum():
            break
    if reached.sum() < 2 or np.ptp(model.axis[reached]) < 0.25 * np.ptp(usual.axis):
        odd = (
            ends_first
            if np.array_equal(starts_last.axis, usual.axis) or starts_last.axis[0] <= usual.axis[0]
            else starts_last
        )
        raise BandwiseError(
            f"{odd.source}: covers {span(odd.axis, odd.unit)} and {usual.source} covers "
            f"{span(usual.axis, usual.unit)}, which have too little in common. Leave one out with "
            "--exclude, or give the --unit of files that do not state theirs."
        )
    axis, steps = model.axis[reached], steps[reached]
    check_size(n_spectra, len(axis), usual.source)
    note = (
        f"The files' axes differ. Interpolated to the {counted(len(axis), 'point')} of "
        f"'{model.source}' that all cover, {span(axis, model.unit)}."
    )
    if inside.mean() < 0.98:
        narrow = (
            part.source
            for part in parts
            if not axes.within(part.axis, model.axis, axes.local_steps(model.axis)).all()
        )
        note += f" The range is narrowed by {listed(narrow, 4)}."
    notes.append(note)
    return [axes.resampled(part, axis, steps) for part in parts]


def _of_one_kind(parts: list[Spectra], notes: list[str]) -> list[Spectra]:
    stated = Counter(part.kind for part in parts if part.kind)
    silent = [part for part in parts if not part.kind]
    if not stated:
        _check_one_scale(parts)
        return parts
    if silent:
        parts = [part if part.kind else _like_the_others(part, parts, stated) for part in parts]
        notes.append(
            f"Took {listed((part.source for part in silent), 4)}, of no stated kind, to be like "
            f"the other files ({' or '.join(stated)})."
        )
    if len(stated) == 1:
        return parts
    parts = [kinds.as_absorbance(part.replace(notes=())) for part in parts]
    notes += dict.fromkeys(note for part in parts for note in part.notes)
    return parts


def _like_the_others(part: Spectra, parts: list[Spectra], stated: Counter[str]) -> Spectra:
    others = [kinds.as_absorbance(other).values[:20] for other in [p for p in parts if p.kind][:20]]
    known = np.concatenate(others)
    level = (known.mean(axis=0), *kinds.value_range(known))
    for kind, _ in stated.most_common():
        reading = kinds.declared(part, kind)
        negative = kind in RATIOS and np.mean(reading.values <= 0) > 0.1
        if not negative and kinds.resemble(kinds.as_absorbance(reading).values, *level):
            return reading
    raise BandwiseError(
        f"{part.source}: does not say what its values are, and they do not look like the "
        f"{' or '.join(stated)} of the other files. Say what they are with --kind."
    )


def _check_one_scale(parts: list[Spectra]) -> None:
    percent = [kinds.look_like_percentages(part.values[:, ::8]) for part in parts]
    if not any(percent):
        return
    for part, in_percent in zip(parts, percent, strict=True):
        if not in_percent and np.quantile(part.values, 0.9) < 2:
            raise BandwiseError(
                f"{parts[percent.index(True)].source}: looks like percentages and {part.source} "
                "does not, and neither says what it holds. If both are transmittance or "
                "reflectance, give --kind; otherwise export them alike."
            )


def _files(parts: list[Spectra], chosen: Callable[[Spectra], bool]) -> str:
    return listed((part.source for part in parts if chosen(part)), 4)
