"""The part of a cluster's profile that only vessels have: its place, its hours and its types."""

import numpy as np
import streamlit as st

from dashboard import escape
from dashboard.figures import clusters, tracks
from dashboard.parts import chart
from dashboard.views.data import vessel_map
from engine.core import rounding
from engine.drawing import palette
from engine.geography import gathering
from engine.results.result import Result

MAX_TYPES = 8


def show(result: Result, cluster: int) -> None:
    graph, members = result.graph, np.flatnonzero(result.clusters == cluster)
    spots = vessel_map.hot_spots(graph, result.main_clusters)
    shares = spots[spots["cluster"] == cluster].groupby("place", sort=False)["share"].sum()
    places = ", ".join(f"{place} ({rounding.share(share)})" for place, share in shares.items())
    st.markdown(f"**Where it meets:** {escape.markdown(places)}")
    colour, (left, right) = palette.by_cluster(result).colours[cluster], st.columns(2)
    with left:
        hours = gathering.hours_under_way(graph, members)
        st.markdown(f"**Under way:** {escape.markdown(gathering.busy_hours(hours))}")
        chart.show(tracks.hours(hours, colour), "hours", "The share of the cluster's fixes under way, by hour")
    if len(mix := gathering.type_mix(graph, members)[:MAX_TYPES]):
        with right:
            st.markdown("**Vessel types**")
            figure = clusters.bars(list(mix.index), mix.to_numpy(), [colour] * len(mix), "Vessels", ",d", height=220)
            chart.show(figure, "vessel_types", "Vessels by type")
