from kmeans_ui.comparing.page import show_compare
from kmeans_ui.shell import enter_page

enter_page()
show_compare()
