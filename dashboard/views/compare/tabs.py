"""The Compare page's tabs."""

from dashboard.frame.tabs import Tab, Tabs
from dashboard.views.compare import experiments, methods, stability

TABS = Tabs(
    "compare",
    {
        "methods": Tab("Methods", methods.show),
        "stability": Tab("Stability", stability.show),
        "experiments": Tab("The paper's experiments", experiments.show),
    },
)
