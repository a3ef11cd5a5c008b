from dashboard import controls, page
from dashboard.compare import experiments, methods, stability
from dashboard.compare.shared import CompareSettings

page.start("Compare", "Does CeeGCN earn its time on this graph, and can its clusters be trusted?")
graph = page.require_graph()

view, tab = controls.tabs(CompareSettings)
with tab:
    {"methods": methods, "stability": stability, "experiments": experiments}[view].show(graph)

page.equations(r"""
**AMI** measures agreement with the true labels, and **ARI** that between any two clusterings. Each is adjusted so that
chance scores 0 and a perfect match 1:

$$\text{adjusted} = \frac{\text{score} - \mathbb{E}[\text{score}]}{\max(\text{score}) - \mathbb{E}[\text{score}]}$$

Without labels there is only modularity. Leiden maximises exactly that, so it usually leads there.

**The consensus** matches each seed's clusters to those of the most typical seed, and takes a vote on each node.
""")
