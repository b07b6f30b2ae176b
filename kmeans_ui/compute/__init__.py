"""From settings to data to runs, with the cache and the jobs. No Streamlit."""
