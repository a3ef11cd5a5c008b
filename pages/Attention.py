import streamlit as st

from dashboard.frame import page
from dashboard.views.attention.tabs import TABS
from engine.clustering.methods import METHODS

EQUATIONS = r"""
A **score** compares two nodes, and adds their edge's weight $\tilde w$, balanced and multiplied by its trust:

$$e_{iz} = 2 \cos(W_1 h_i,\, W_1 h_z) + \tfrac12 \log \frac{\tilde w_{iz}}{\max_j \tilde w_{ij}}$$

**α-entmax** turns a node's scores into attention that adds up to 1. A score at or below the threshold
$\tau / (\alpha - 1)$ gets exactly zero. α = 1 is softmax, and α = 2 is sparsemax.

$$a_{iz} = \big[(\alpha - 1)\, e_{iz} - \tau\big]_+^{1/(\alpha - 1)}$$

**Refinement** multiplies each input weight by the attention in its two directions: $w_{ij}\,(a_{ij} + a_{ji})/2$.
"""

with page.frame("Attention", "Which neighbours each node listens to, and which it cuts to exactly zero.", EQUATIONS):
    result = page.require_result()
    method = METHODS[result.method]
    if not method.has_attention:
        st.info(f"{method.title} has no attention, so only its suspect edges are shown. CeeGCN has.")
    TABS.show(result)
