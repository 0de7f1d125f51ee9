"""The Streamlit side: what the pages share, and the controls that they arrange."""
