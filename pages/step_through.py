from kmeans_ui.shell.app import show_page
from kmeans_ui.views.step_through.page import show_step_through

show_page(show_step_through)
