"""How this server is run: for one person on this machine, or for a class behind a passcode."""

import hmac
import os
import threading
import time

import streamlit as st

PASSCODE = os.environ.get("SHOAL_PASSCODE", "")  # set by `shoal app --classroom`
CLASSROOM = bool(PASSCODE)
DASK_ADDRESS = os.environ.get("SHOAL_DASK")  # set by `shoal app --dask`; no page can name an address

SESSION_BYTES = (48 if CLASSROOM else 1024) * 2**20  # for a session's remembered views, and again for its runs
SECONDS_PER_WRONG_GUESS = 0.5

_guessing = threading.Lock()


def require_access() -> None:
    """In a classroom, ask for the passcode and end the page, until this session has given it."""
    if not CLASSROOM or st.session_state.get("admitted"):
        return
    with st.form("passcode", width=380):
        st.subheader("Shoal", anchor=False)
        given = st.text_input("Passcode", type="password", help="Whoever started the server has it.")
        submitted = st.form_submit_button("Enter", type="primary")
    if submitted and _is_right(given):
        st.session_state["admitted"] = True
        st.rerun()
    if submitted:
        st.error("That is not the passcode.", width=380)
    st.stop()


def _is_right(given: str) -> bool:
    with _guessing:  # one guess at a time on the whole server, so that more sessions do not guess faster
        right = hmac.compare_digest(given.strip().lower().encode(), PASSCODE.lower().encode())
        time.sleep(0 if right else SECONDS_PER_WRONG_GUESS)
    return right
