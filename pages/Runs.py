import streamlit as st

from dashboard import page, runs_panel, session

page.start("Runs", "Go back to an earlier run, save this one, or open one that you saved.")

with st.container():
    if result := session.result():
        runs_panel.history()
        runs_panel.files(result)
    else:
        page.offer_a_result()
runs_panel.opener()
