"""What every result can do to be seen. The report's code is loaded only when it is wanted."""

from typing import TYPE_CHECKING

from bandwise.utils.atomic import PathLike

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Reportable:
    def report(self, path: PathLike) -> None:
        """Write the report: one HTML file that works offline.

        Parameters
        ----------
        path : str or path
        """
        from bandwise import report

        report.write(self, path)

    def figures(self) -> "dict[str, Figure]":
        """The report's figures by name, as Plotly figures."""
        from bandwise import report

        return report.plotly_figures(self)

    def _repr_html_(self) -> str:
        from bandwise import report

        return report.summary(self)
