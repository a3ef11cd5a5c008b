from dashboard.frame import page
from dashboard.views.hierarchy.tabs import TABS

EQUATIONS = r"""
**HCCG** merges the two closest groups again and again. Two nodes are close when they share neighbours, and with average
linkage two groups are as far apart as their members are on average:

$$d_{ij} = 1 - \frac{\sum_k \min(w_{ik}, w_{jk})}{\sum_k \max(w_{ik}, w_{jk})} \qquad
d_{pq} = \frac{1}{|p|\,|q|} \sum_{i \in p,\, j \in q} d_{ij}$$

**The spectral hierarchy** applies Ward's linkage to the nodes' entries in the eigenvectors of $\lambda_2$ and
$\lambda_{\max}$. Merging nodes whose entries are equal leaves an eigenvalue as it is.

**The coarse graph** has the weight $\tilde w_{pq} = \sum_{i \in p,\, j \in q} w_{ij} \,/\, |p|$ from $p$ to $q$.
$\lambda_2$ governs synchronisation when the stable region is unbounded, and $R = \lambda_2 / \lambda_{\max}$ when it is
bounded.

**Kuramoto oscillators.** A group takes its members' mean frequency $\omega_p$, and counts by its size:

$$\dot\theta_p = \omega_p + K \sum_q \tilde w_{pq} \sin(\theta_q - \theta_p) \qquad
r = \frac{1}{N} \Big| \sum_p |p|\, e^{i\theta_p} \Big|$$
"""

with page.frame("Hierarchy", "Merge nodes into groups, and see what the smaller graph keeps.", EQUATIONS):
    TABS.show()
