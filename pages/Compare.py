from dashboard.frame import page
from dashboard.views.compare.tabs import TABS

EQUATIONS = r"""
**AMI** measures agreement with the true labels, and **ARI** that between any two clusterings. Each is adjusted so that
chance scores 0 and a perfect match 1:

$$\text{adjusted} = \frac{\text{score} - \mathbb{E}[\text{score}]}{\max(\text{score}) - \mathbb{E}[\text{score}]}$$

Without labels there is only modularity. Leiden maximises exactly that, so it usually leads there.

**The consensus** matches each seed's clusters to those of the most typical seed, and takes a vote on each node.
"""

with page.frame("Compare", "Does CeeGCN earn its time on this graph, and can its clusters be trusted?", EQUATIONS):
    TABS.show(page.require_graph())
