"""The HCCG paper's Figures 5 to 7, computed afresh."""

import streamlit as st

from dashboard.figures.hierarchy.curves import spread
from dashboard.frame import controls, work
from dashboard.parts import chart
from dashboard.views.hierarchy import common
from dashboard.views.hierarchy.inputs import method_options
from dashboard.views.hierarchy.settings import HierarchyViewSettings
from engine.drawing import palette
from engine.hierarchy import paper_curves
from engine.hierarchy.settings import MEASURES, StudySettings


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = method_options()
        controls.widgets(StudySettings)
    study = work.compute("Coarsening random graphs", paper_curves, **controls.read(StudySettings).as_dict(), **options)
    if study is None:
        return
    relative = controls.value(HierarchyViewSettings, "relative")
    common.legend({case: palette.colour(number) for number, case in enumerate(study["case"].unique())})
    for column, measure in zip(st.columns(2), ("lambda_2", "ratio"), strict=True):
        with column:
            alt = f"{MEASURES[measure]} against the size, for each kind of graph"
            chart.show(spread(study, measure, relative), f"paper_{measure}", alt)
    controls.widget(HierarchyViewSettings, "relative")
    st.caption(
        "The experiment of Liao, Jia and Deng (2019) on simulated graphs, with Shoal's choice of parameters. "
        "A line is the mean of five seeds, and its band one standard deviation either way."
    )
