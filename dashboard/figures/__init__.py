"""Figures: data in, a Plotly figure or an HTML page out."""
