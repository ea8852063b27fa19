import numpy as np

import bandwise as bw
from bandwise.workflows.search import opened, searched


def test_the_difference_is_what_the_first_hit_leaves(make_spectra):
    references = make_spectra(samples=1, contrast=0.5)
    stain = 0.1 * np.exp(-(((references.axis - 1600) / 10) ** 2))
    sample = references[0].replace(values=2 * references.values[:1] + 0.3 + stain)
    figure = searched(opened(references), sample, 3, with_overlays=True).figures()["sample-1"]
    (difference,) = [trace for trace in figure.data if trace.yaxis == "y2"]
    assert np.allclose(difference.y, stain, atol=0.01)


def test_names_stay_text(make_spectra, tmp_path):
    references = make_spectra(samples=1, contrast=0.5)
    hostile = np.array([f"</script><img src={name}>" for name in "abc"])
    references = references.replace(labels=hostile, names=hostile)
    bw.search(references, references, report=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count('<figure id="sample-') == 3 and "<img src=a" not in page
