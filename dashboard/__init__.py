"""The Streamlit pages, on the public Python API only."""
