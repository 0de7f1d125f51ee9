"""Plotly figures, each with its title and its data. Users' text never goes inside a figure."""
