"""Segments in words and markup, for the app, its report and notebooks. No Streamlit."""
