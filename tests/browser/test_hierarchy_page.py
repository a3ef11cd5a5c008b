import pandas as pd
from playwright.sync_api import expect


def open_example(user):
    user.open("Hierarchy")
    user.click("Load the example")
    user.chart("curves")


def set_size(user, size):
    box = user.main.get_by_role("spinbutton", name="Groups")
    box.fill(str(size))
    box.press("Enter")
    user.settle()


def wait_until(user, key, condition):
    plot = f"document.querySelector('.st-key-{key} .js-plotly-plot')"
    user.page.wait_for_function(f"() => {{ const plot = {plot}; return plot?.data && ({condition}) }}")


def test_one_size_moves_every_picture_and_a_picked_group_is_listed_and_exported(user):
    open_example(user)
    set_size(user, 7)
    wait_until(user, "coarse_graph", "plot.data.at(-1).customdata.length == 7")
    cut = user.chart("dendrogram").evaluate("plot => plot.layout.shapes[0].y0")
    user.main.get_by_role("slider", name="Size").press("ArrowRight")
    wait_until(user, "coarse_graph", "plot.data.at(-1).customdata.length == 8")
    wait_until(user, "dendrogram", f"plot.layout.shapes[0].y0 < {cut}")
    wait_until(user, "curves", "plot.layout.shapes[1].x0 == 8")
    user.settle()

    user.chart("dendrogram").locator(".point").first.click(force=True)
    user.sees("selected, in group")
    wait_until(user, "dendrogram", "plot.layout.yaxis2.ticktext.includes('Selected')")
    user.screenshot("hierarchy")

    user.click("Export")
    with user.page.expect_download() as download:
        user.page.get_by_role("button", name="Membership table").last.click()
    groups = pd.read_csv(download.value.path())["group"].value_counts().drop(-1, errors="ignore")
    assert len(groups) == 8
    user.sees(f"{groups.max()} selected")


def test_the_smallest_graph_is_found_and_the_methods_compared(user):
    open_example(user)
    user.choose("Method", "Spectral hierarchy")
    set_size(user, 1)
    user.sees("has no λ₂")
    user.click("Find the smallest")
    expect(user.main.get_by_role("spinbutton", name="Groups")).not_to_have_value("1")
    user.sees("λₘₐₓ")

    user.click("Compare methods", "tab")
    assert user.chart("compare_ratio").evaluate("plot => plot.data.length") == 4
    user.chart("low_spectrum")
    user.sees("Connected groups")
    user.screenshot("hierarchy-methods")

    user.click("Synchronisation", "tab")
    user.chart("order")
    dot = user.chart("phases").locator(".point").first
    before = dot.get_attribute("transform")
    user.chart("phases").locator(".updatemenu-button").click()
    expect(dot).not_to_have_attribute("transform", before)
    user.screenshot("hierarchy-synchronisation")
