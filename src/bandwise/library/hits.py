"""What a search found for each sample, and whether to believe it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bandwise.library.mixtures import Mixture
from bandwise.verdicts.findings import Fault

STRONG, WEAK, NONE = "strong", "weak", "none"

LEAST_WEAK = 0.35
LEAST_CORRELATION = 0.8
LEAST_STRONG = 0.575
LEAST_STRONG_ALONE = 0.9
"""Where there is no other substance to be ahead of."""
LEAST_LEAD = 0.025
"""Over the next substance, for a score of 1."""
MORE_LEAD = 2 / 3
"""A lower score needs this share of its distance from 1 as well."""


class Hit(NamedTuple):
    """One substance, and its closest reference."""

    label: str
    score: float
    correlation: float
    """Of the first derivatives."""
    reference: int
    reference_name: str
    overlap: float
    """The share of the range on which they were compared."""
    narrow: bool
    """Whether that was too little for a strong match."""

    @property
    def alike(self) -> bool:
        """Scores discount what a library's substances share, which among look-alikes is most."""
        return self.score >= LEAST_WEAK or self.correlation >= LEAST_CORRELATION


@dataclass(frozen=True, eq=False)
class Outcome:
    """One sample's hits, best first. It has none if it could not be compared at all."""

    name: str
    hits: list[Hit] = field(default_factory=list)
    fault: Fault | None = None
    mixture: Mixture | None = None
    components: tuple[str, str] | None = None
    """The substances of the mixture, the first hit first."""

    @property
    def match(self) -> str:
        """Of the first hit."""
        return self._judged()[0]

    def rows(self, top: int) -> list[dict[str, Any]]:
        """Exactly `top` rows of the table of hits. The first holds what is said of the sample."""
        rows: list[dict[str, Any]] = [
            {"name": self.name, "rank": rank, "match": NONE, "usable": self.fault is None}
            for rank in range(1, top + 1)
        ]
        for row, hit in zip(rows, self.hits, strict=False):
            row |= {"label": hit.label, "score": hit.score, "overlap": hit.overlap}
            row["reference"] = hit.reference_name
            if self.fault is None and hit.alike:
                row["match"] = WEAK
        rows[0]["match"], rows[0]["reason"] = self._judged()
        if self.components:
            rows[0]["mixture_of"], rows[0]["mixed_with"] = self.components
        return rows

    def _judged(self) -> tuple[str, str]:
        if self.fault:
            return NONE, f"unusable: {self.fault.reason}"
        if self.mixture and self.components:
            main, other = self.components
            return WEAK, (
                f"like a mixture of '{main}' and '{other}', which scores {self.mixture.score:.2f}"
            )
        best, *others = self.hits
        if not any(hit.alike for hit in self.hits[:2]):
            where = ", on the small range that was compared" if best.narrow else ""
            return NONE, f"nothing in the library is like it{where}"
        if best.narrow:
            return WEAK, "compared on too small a range to be sure"
        if best.score < LEAST_WEAK:
            return WEAK, "like the library in general, but like no one substance in particular"
        if best.score < (LEAST_STRONG if others else LEAST_STRONG_ALONE):
            return WEAK, f"only partly like '{best.label}'"
        if not others:
            return STRONG, f"very like '{best.label}', the only substance that was compared"
        if best.score - others[0].score < LEAST_LEAD + MORE_LEAD * (1 - best.score):
            return WEAK, f"'{others[0].label}' scores almost as high"
        return STRONG, f"much more like '{best.label}' than any other substance"
