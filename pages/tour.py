from kmeans_ui.shell.app import show_page
from kmeans_ui.views.tour.page import show_tour

show_page(show_tour)
