"""The Hierarchy page's tabs."""

from dashboard.frame.tabs import Tab, Tabs
from dashboard.views.hierarchy import communities, methods, paper, steps, synchronisation, tree
from dashboard.views.hierarchy.inputs import on_tree

TABS = Tabs(
    "hierarchyview",
    {
        "tree": Tab("Tree", lambda: on_tree(tree.show)),
        "communities": Tab("Communities", communities.show),
        "methods": Tab("Compare methods", lambda: on_tree(methods.show)),
        "synchronisation": Tab("Synchronisation", lambda: on_tree(synchronisation.show)),
        "steps": Tab("Step by step", steps.show),
        "paper": Tab("The paper's figures", paper.show),
    },
)
