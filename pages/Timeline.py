from dashboard.frame import page
from dashboard.views.timeline import start
from dashboard.views.timeline.tabs import TABS

EQUATIONS = r"""
Each period's clusters $c^t$ are chosen for how well they explain that period's own edges $W^t$, less a price for
differing from the periods on either side. **Steadiness** is $\lambda$:

$$\log P(W^t \mid c^t) - \lambda \, \big[ D(c^{t-1}, c^t) + D(c^t, c^{t+1}) \big]$$

A cluster **goes on** where most of its nodes go. Two that send most of their nodes to one cluster have **merged**, and
one from which two clusters draw most of theirs has **split**.
"""

with page.frame("Timeline", "Watch clusters form, merge, split and end.", EQUATIONS):
    if days := start.timeline():
        TABS.show(days)
