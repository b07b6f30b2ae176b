"""A folder for each page, named as its address."""
