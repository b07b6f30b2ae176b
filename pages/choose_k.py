from kmeans_ui.shell.app import show_page
from kmeans_ui.views.choose_k.page import show_choose_k

show_page(show_choose_k)
