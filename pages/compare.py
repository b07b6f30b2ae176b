from kmeans_ui.shell import enter_page

enter_page()
