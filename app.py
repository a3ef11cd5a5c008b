import streamlit as st

from dashboard.frame import links, page, work, workspace
from dashboard.parts import scores
from dashboard.views.home import panels

with page.frame("Home", "See how a weighted graph clusters, and why, edge by edge."):
    words, picture = st.columns([2, 3], gap="large")
    with words:
        panels.welcome()
    with picture:
        panels.picture()
    if (result := workspace.result()) and not work.running(links.SLOT):
        scores.headline(result)
