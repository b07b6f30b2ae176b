"""What surrounds every page, and the Streamlit parts that pages share."""
