from kmeans_ui.shell.app import show_page
from kmeans_ui.views.results.page import show_results

show_page(show_results)
