from dashboard.frame import page
from dashboard.views.sweep import plan, results

EQUATIONS = r"""
The recommended setting has the most **evidence**: the nats saved by describing the graph with its clusters, less those
spent on naming them. With $m$ edges, $e_c$ the share of weight inside cluster $c$, $n_c$ its size, and $\omega$
how many times denser than chance the graph is inside a cluster or between them:

$$m \Big[\sum_c e_c \log \omega_c + \big(1 - \sum_c e_c\big) \log \omega_\text{between}\Big]
+ \sum_c n_c \log \frac{n_c}{n} - \frac{K - 1}{2} \log (nm)$$

It uses no labels.
"""

with page.frame("Sweep", "Run a grid of settings over several seeds, and see which of them matter.", EQUATIONS):
    graph = page.require_graph()
    results.show(graph, plan.show(graph))
