"""Which report a result gets."""

from bandwise.errors import BandwiseError
from bandwise.model.model import Model
from bandwise.report.elements import Report
from bandwise.report.pages.batches import batch_report
from bandwise.report.pages.models import assessment_report, model_report
from bandwise.report.pages.search import search_report
from bandwise.report.pages.studies import comparison_report, selection_report
from bandwise.workflows.compare_result import Comparison
from bandwise.workflows.identify import BatchRecord
from bandwise.workflows.search import Search
from bandwise.workflows.select_result import Selection
from bandwise.workflows.validate import Assessment


def contents(result: object) -> Report:
    match result:
        case Model():
            return model_report(result)
        case Assessment():
            return assessment_report(result)
        case BatchRecord():
            return batch_report(result)
        case Comparison():
            return comparison_report(result)
        case Selection():
            return selection_report(result)
        case Search():
            return search_report(result)
    raise BandwiseError(
        f"A {type(result).__name__} has no report.",
        "Give what train, load, validate, compare or select returned.",
    )
