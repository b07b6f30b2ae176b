from kmeans_ui.shell import enter_page
from kmeans_ui.step_through import show_step_through

enter_page()
show_step_through()
