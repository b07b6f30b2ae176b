from kmeans_ui.choosing_k import show_choose_k
from kmeans_ui.shell import enter_page

enter_page()
show_choose_k()
