from dashboard.frame import hosting, page
from dashboard.views.library import classroom, graphs

with page.frame("Library", "Everything that you have loaded and run. Open, rename or delete any of it."):
    graphs.space()
    classroom.shared_graphs()
    graphs.show()
    if hosting.CLASSROOM:
        classroom.membership()
