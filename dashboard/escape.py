"""Users' text stays text. Streamlit renders Markdown in most places, and Plotly honours tags."""

import html
import re


def markdown(text: object) -> str:
    """For labels, captions, alerts and headings."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links, emoji and icons are recognised after escapes are undone; a word joiner, which is invisible, breaks them.
    return re.sub(r"(\\:(?=\S)|\\@|www)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def plotly(text: object) -> str:
    """For hover text, legends, titles and tick labels."""
    return html.escape(str(text), quote=False)
