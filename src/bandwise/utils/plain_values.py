"""Results as values that JSON can hold."""

from typing import Any

import pandas as pd


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows as plain values for JSON, which has null and no NaN."""
    return table.astype(object).where(table.notna(), None).to_dict("records")
