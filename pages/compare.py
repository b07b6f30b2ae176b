from kmeans_ui.shell.app import show_page
from kmeans_ui.views.compare.page import show_compare

show_page(show_compare)
