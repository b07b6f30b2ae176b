from kmeans_ui.shell.app import show_app

show_app()
