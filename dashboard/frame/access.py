"""Which workspace a tab may open: the user's own or, in a classroom, the one that its browser has the token of."""

import hashlib
import hmac
import json
import threading
import time

import streamlit as st

from dashboard.files import ASSETS
from dashboard.frame import hosting, state
from dashboard.storage import home, passes

SECONDS_PER_WRONG_GUESS = 0.5

_guessing = threading.Lock()


def require() -> None:
    """Open the tab's workspace. In a classroom, ask for the passcode and end the page until it has been given."""
    tab = state.tab_if_any()
    if not hosting.CLASSROOM:
        if tab is None:
            state.open_tab(home.personal_folder(), "lecturer")
        return
    token = tab.token if tab else _cookie()
    role = next((role for role in hosting.ROLES if token and passes.admits(token, _grounds(role))), None)
    if token and role and tab:
        tab.role = role
    elif token and role:
        passes.remove_expired()
        state.open_tab(passes.folder_of(token), role, token)
    else:
        if tab:  # which has expired, or was signed out in another
            st.session_state.clear()
            st.session_state["cookie"] = tab.token  # which the browser may have been given since it connected
        with st.form("passcode", width=380):
            st.subheader("Shoal", anchor=False)
            ask_passcode("Whoever started the server has it.")
        st.stop()


def ask_passcode(help: str) -> None:
    """The inside of a form. The lecturer's passcode gives that role, and either keeps the browser's workspace."""
    given = st.text_input("Passcode", type="password", help=help)
    if not st.form_submit_button("Enter", type="primary"):
        return
    if role := _role_of(given):
        tab = state.tab_if_any()
        token = passes.issue(tab.token if tab else _cookie(), _grounds(role))
        if tab is None:
            state.open_tab(passes.folder_of(token), role, token)
        st.rerun()
    st.error("That is not the passcode.")


def sign_out() -> None:
    """Delete a class member's workspace, and with it the browser's pass."""
    workspace = state.tab().workspace
    for slot in list(workspace.slots.values()):
        slot.job.cancel()
    workspace.slots.clear()
    passes.remove(workspace.library.folder)
    st.query_params.clear()


def run_browser_script() -> None:
    """Streamlit can read a cookie but not set one."""
    script = (ASSETS / "page.js").read_text(encoding="utf-8")
    if token := state.tab().token:
        arguments = [_cookie_name(), token, _cookie(), passes.DAYS_KEPT]
        script += f"keepToken(...{json.dumps(arguments)});"
    st.html(f"<script>{{ {script} }}</script>", width="content", unsafe_allow_javascript=True)


def _cookie() -> str | None:
    token = st.session_state.get("cookie") or st.context.cookies.get(_cookie_name(), "")
    return token if token.replace("-", "").replace("_", "").isalnum() else None


def _cookie_name() -> str:
    """Cookies know no ports, so two classrooms on one machine need two names."""
    return "shoal_" + hashlib.sha256(bytes(home.class_folder().resolve())).hexdigest()[:8]


def _grounds(role: str) -> str:
    """A pass outlasts a restart and its made-up passcode. Choosing another passcode makes everybody give that."""
    return f"{role} {hosting.CHOSEN_PASSCODES[role].lower()}"


def _role_of(given: str) -> str | None:
    typed = given.strip().lower().encode()
    with _guessing:  # one guess at a time on the whole server, so that more sessions do not guess faster
        for role in ("student", "lecturer"):
            if hosting.PASSCODES[role] and hmac.compare_digest(typed, hosting.PASSCODES[role].lower().encode()):
                return role
        time.sleep(SECONDS_PER_WRONG_GUESS)
    return None
