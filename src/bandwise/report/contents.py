"""Which report a result gets."""

from bandwise.errors import BandwiseError
from bandwise.model.model import Model
from bandwise.report.blocks import Report
from bandwise.report.model_reports import assessment_report, model_report
from bandwise.report.study_reports import comparison_report, selection_report
from bandwise.workflows.comparison_result import Comparison
from bandwise.workflows.selection_result import Selection
from bandwise.workflows.testing import Assessment


def contents(result: object) -> Report:
    match result:
        case Model():
            return model_report(result)
        case Assessment():
            return assessment_report(result)
        case Comparison():
            return comparison_report(result)
        case Selection():
            return selection_report(result)
    raise BandwiseError(
        f"A {type(result).__name__} has no report. Give what train, load, validate, compare or "
        "select returned."
    )
