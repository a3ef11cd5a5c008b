from dashboard import controls, page, session
from dashboard.clusters import one_node, overview, profiles, replay
from dashboard.clusters.settings import ClustersSettings
from dashboard.sources import vessel_map

page.start("Clusters", "Click a node, or take the lasso from a picture's toolbar: the selection holds in every view.")
result = page.require_result()

has_map = result.graph.tracks is not None and session.is_current(result.graph)
view, tab = controls.tabs(ClustersSettings, hidden=() if has_map else ["map"])
with tab:
    if view == "map":
        vessel_map.show(result.graph)
    else:
        {"overview": overview, "profiles": profiles, "node": one_node, "replay": replay}[view].show(result)

page.equations(r"""
**Memberships** start from fuzzy c-means on the embedding, $Y_{ic} \propto (1 - h_i \cdot \mu_c)^{-1/(m_f - 1)}$. In the
last pass each node then leans toward the cluster that it has more weight to than chance would give it.

**Modularity**, with $k_i$ a node's total weight and $2m$ the sum of them:

$$Q = \frac{1}{2m} \sum_{ij} \Big(w_{ij} - \frac{k_i k_j}{2m}\Big)\, \delta(c_i, c_j)$$

**AMI** is mutual information with the true labels, less what chance gives:

$$\mathrm{AMI} = \frac{I - \mathbb{E}[I]}{\tfrac12 (H_\text{labels} + H_\text{clusters}) - \mathbb{E}[I]}$$
""")
