"""The figures, as plain values for Plotly."""
