from kmeans_ui.comparing.race import show_race
from kmeans_ui.shell import enter_page

enter_page()
show_race()
