from kmeans_ui.shell.app import show_page
from kmeans_ui.views.data.page import show_data

show_page(show_data)
