from kmeans_ui.own_data.page import show_data
from kmeans_ui.shell import enter_page

enter_page()
show_data()
