"""A paper's figures and tables, in its order and under its numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from bandwise.model.recipe import Features, Recipe
from bandwise.report.elements import Element, Figure, Heading, Table
from bandwise.report.figures import band_figures
from bandwise.report.figures.paper_figures import average_spectra
from bandwise.report.figures.spectra_figures import Mean, data_section
from bandwise.report.pages.method_sections import method_section
from bandwise.workflows.papers import KARHUNEN_LOEVE, ORCHID
from bandwise.workflows.papers.paper import PaperComparison


def paper_sections(result: PaperComparison) -> Iterator[Element]:
    """What the paper shows, made from the user's spectra."""
    tables = {
        table.number: Table(
            table.title, table.caption, table.frame, table.shares, str(table.number)
        )
        for table in result.paper_tables
    }
    sections = {ORCHID.name: _orchid, KARHUNEN_LOEVE.name: _karhunen_loeve}
    return sections[result.paper.name](result, tables)


def _orchid(result: PaperComparison, tables: dict[int, Table]) -> Iterator[Element]:
    spectra = result.spectra
    mean = Mean.of(spectra)
    data = _by_name(data_section(spectra, Features([]), "none"))
    yield Heading("Spectral profiles")
    yield replace(data["spectra"], number="1A")
    yield replace(average_spectra(spectra), number="1B")
    yield Heading("Discriminant models on full spectra")
    yield tables[1]
    yield from _numbered(result, "ssae", {"tsne": "2"})
    yield Heading("Optimal wavenumber selection")
    selectors = {
        name: result.printed("svm", name).chain.features.selector for name in ORCHID.selectors
    }
    guided = selectors["ssae-gb"]
    figure = band_figures.importance(mean, "ssae-gb", guided.importances_, guided.bands_)
    yield replace(figure, caption=f"{figure.caption} The first fold is shown.", number="3")
    chosen = {name: np.sort(spectra.axis[each.bands_]) for name, each in selectors.items()}
    figure = band_figures.chosen_bands(mean, chosen, "As chosen in the first fold.")
    yield replace(figure, number="4")
    yield tables[2]
    yield Heading("The samples")
    yield replace(data["class-counts"], number="5")


def _karhunen_loeve(result: PaperComparison, tables: dict[int, Table]) -> Iterator[Element]:
    # Figure 6 comes before the centring.
    pretreatment = result.printed("kl").recipe.pretreatment.removesuffix(",center")
    features = Recipe(preprocess=pretreatment).fit_features(result.spectra)
    data = _by_name(data_section(result.spectra, features, pretreatment))
    kl = _figures_of(result, "kl")
    yield Heading("The data and their pretreatment")
    yield tables[1]
    yield replace(data["spectra"], number="3 or 5")
    yield replace(data["pretreated"], number="6")
    yield replace(kl["centred"], number="7")
    yield Heading("LS-SVM")
    yield replace(data["pca"], number="8")
    yield from _numbered(result, "lssvm", {"lssvm-regions": "9"})
    yield tables[3]
    yield Heading("SIMCA")
    numbers = {"simca-eigenvalues": "10A to 12A", "simca-distances": "10B to 12B"}
    yield from _numbered(result, "simca", numbers)
    yield tables[4]
    yield Heading("K-L decomposition")
    yield replace(kl["kl-eigenvalues"], number="13")
    yield replace(kl["kl-scores"], number="14 or 15")
    yield tables[5]
    yield Heading("The three methods side by side")
    yield from (tables[number] for number in (6, 7, 8, 9))


def _numbered(result: PaperComparison, method: str, numbers: dict[str, str]) -> list[Figure]:
    figures = _figures_of(result, method)
    return [replace(figures[name], number=number) for name, number in numbers.items()]


def _figures_of(result: PaperComparison, method: str) -> dict[str, Figure]:
    first_train, _ = result.splits[0]
    return _by_name(method_section(result.printed(method).chain, result.spectra, first_train))


def _by_name(elements: Iterable[Element]) -> dict[str, Figure]:
    return {element.name: element for element in elements if isinstance(element, Figure)}
