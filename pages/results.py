from kmeans_ui.results.page import show_results
from kmeans_ui.shell import enter_page

enter_page()
show_results()
