from kmeans_ui.lesson.page import show_lesson
from kmeans_ui.shell import enter_page

enter_page()
show_lesson()
