from dashboard.frame import page, teaching
from dashboard.views.lessons import panels

with page.frame("Lessons", "Each takes a few minutes. The address of any page is a link to what it shows."):
    panels.cards()
    if teaching.is_lecturer():
        panels.for_the_lecturer()
