"""The least that Streamlit can do: one slider and one Plotly line."""

import plotly.graph_objects as go
import streamlit as st

st.header("Baseline")
weight = st.slider("α", 0.0, 1.0, 0.3)
st.plotly_chart(go.Figure(go.Scatter(y=[(day % 7) ** weight for day in range(125)])), key="chart")
