from kmeans_ui.shell.app import show_page
from kmeans_ui.views.limits.page import show_limits

show_page(show_limits)
