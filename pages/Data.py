import streamlit as st

from dashboard.frame import page, workspace
from dashboard.views.data import choices, files, summary
from dashboard.views.data.tabs import TABS

EQUATIONS = r"""
**Any file.** Edges have no direction. If every pair stands both ways with equal weight, it counts once; otherwise
$w_{ij} = a_{ij} + a_{ji}$, summed over all rows. A distance $d$ becomes $w = 1/d$.

**Two kinds of node.** With $b_{ik}$ the weight between $i$ and a node $k$ of the other kind:
$w_{ij} = \sum_k b_{ik}\, b_{jk}$.

**Measurements.** Rows are linked if either is among the other's nearest. With $s_i$ the distance from $i$ to the
farthest of its nearest: $w_{ij} = \exp(-d_{ij}^2 / s_i s_j)$.

**Vessels.** With $x_i(t)$ vessel $i$'s first position in time window $t$, $d$ the distance on the sphere and $r$ the
radius:
$$w_{ij} = \sum_t \big[\, d(x_i(t), x_j(t)) \le r \,\big]$$

**MovieLens.** With $m_{u,k}$ the $k$-th movie that user $u$ rated:
$$w_{ij} = \sum_{u,k} \big[\, \{m_{u,k},\, m_{u,k+1}\} = \{i, j\} \,\big]$$

**Density** of $n$ nodes and $m$ edges: $2m \,/\, n(n-1)$.
"""

WAYS = {
    "Upload": files.uploader,
    "Examples": choices.example,
    "Type or paste": choices.typed,
    "Download MovieLens": choices.movielens,
}

with page.frame("Data", "Upload, build or pick a graph, and see what is in it.", EQUATIONS):
    way = st.segmented_control(
        "Source",
        list(WAYS),
        default="Upload",
        required=True,
        key="data_source",
        persist_state="session",
        label_visibility="collapsed",
        help="Where the graph comes from.",
    )
    with st.container(border=True):
        WAYS[way]()

    if graph := workspace.graph():
        summary.figures(graph)
        TABS.show(graph)
