"""One package a page.

A page with tabs lists them in `tabs.py`, and each tab is a module with a `show` function, named as in the page's links.
`settings.py` declares how the page shows things, and `common.py` holds what its tabs share.
"""
