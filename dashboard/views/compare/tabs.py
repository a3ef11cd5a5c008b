"""The Compare page's tabs."""

from dashboard.frame.tabs import Tab, Tabs
from dashboard.views.compare import earlier, experiments, methods, stability

TABS = Tabs(
    "compare",
    {
        "methods": Tab("Methods", methods.show),
        "earlier": Tab("Earlier runs", earlier.show),
        "stability": Tab("Stability", stability.show),
        "experiments": Tab("The paper's experiments", experiments.show),
    },
)
