"""The papers that `compare` can run as printed: one module a paper."""

from bandwise.workflows.papers.karhunen_loeve import KARHUNEN_LOEVE
from bandwise.workflows.papers.orchid import ORCHID

PAPERS = {paper.name: paper for paper in (ORCHID, KARHUNEN_LOEVE)}
