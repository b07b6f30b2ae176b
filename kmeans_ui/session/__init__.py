"""What a visitor has chosen, as frozen values. No Streamlit."""
