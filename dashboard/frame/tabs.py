"""A page's tabs, declared once as a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from dashboard.frame import controls
from engine.core.settings import Settings, setting


@dataclass(frozen=True)
class Tab:
    caption: str
    show: Callable[..., None]
    is_offered: Callable[..., bool] = lambda *subject: True  # takes the same arguments as `show`


class Tabs:
    """`tabs` are by their names in a link, where the open one is `<link>.view`. The first opens by default."""

    def __init__(self, link: str, tabs: Mapping[str, Tab]) -> None:
        captions = {name: tab.caption for name, tab in tabs.items()}

        @dataclass(frozen=True)
        class OpenTab(Settings, link=link):
            view: str = setting(next(iter(tabs)), "View", "The tab that is open.", choices=captions)

        self._tabs, self._settings, self._key = tabs, OpenTab, f"{link} tabs"

    def show(self, *subject: Any) -> None:
        """Draw the tabs, and the open one's view of `subject`. The others cost nothing."""
        names = {tab.caption: name for name, tab in self._tabs.items() if tab.is_offered(*subject)}
        wanted = controls.value(self._settings, "view")
        tab = self._tabs[wanted if wanted in names.values() else next(iter(names.values()))]

        def remember() -> None:
            controls.write(self._settings, {"view": names[st.session_state[self._key]]})

        st.session_state[self._key] = tab.caption
        containers = dict(zip(names, st.tabs(list(names), key=self._key, on_change=remember), strict=True))
        with containers[tab.caption]:
            tab.show(*subject)
