from kmeans_ui.shell.app import show_page
from kmeans_ui.views.empty_clusters.page import show_lesson

show_page(show_lesson)
