"""A sample laid over its best hits."""

from bandwise.library.comparison import Overlay
from bandwise.report.elements import Plot
from bandwise.report.figures import drawing
from bandwise.report.figures.drawing import GREY, INK
from bandwise.report.figures.labels import text
from bandwise.report.figures.layout import Panel, plot


def overlay_plot(overlays: list[Overlay], unit: str | None) -> Plot:
    """The sample and its hits above, and below what is left when the first is taken away."""
    widest = max(overlays, key=lambda overlay: overlay.axis[-1] - overlay.axis[0])
    spectra = []
    for number, overlay in enumerate(overlays):
        name = " + ".join(overlay.labels)
        key = drawing.keyed(f"{name} ({overlay.score:.2f})", number + 1)
        ink, width = drawing.colour(number), 1.0 if number else 1.6
        style = {"opacity": 0.75 if number else 1, **key}
        hovers = [text(name)]
        spectra += drawing.curves(overlay.axis, overlay.fitted, hovers, ink, width, **style)
    key = drawing.keyed("Sample", 0)
    sample = drawing.curves(widest.axis, widest.sample, ["Sample"], INK, 1.6, **key)
    first = overlays[0]
    left = first.sample - first.fitted
    difference = drawing.curves(first.axis, left, ["Difference"], drawing.colour(0), 1.2)
    x = drawing.spectral_axis(widest.axis, unit)
    zero = {"zeroline": True, "zerolinecolor": GREY}
    return plot(
        Panel([*sample, *spectra], x, drawing.titled("Signal"), height=230),
        Panel(difference, x, drawing.titled("Difference", **zero), height=90),
    )
