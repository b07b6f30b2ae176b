from kmeans_ui.shell import show_app

show_app()
