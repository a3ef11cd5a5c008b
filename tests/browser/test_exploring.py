"""Links, selection, lessons, evidence and saved runs."""

import pandas as pd
from playwright.sync_api import expect

KARATE = "graph=karate&run.k=2&clustered=true&ceegcn.epochs=5"


def click_point(user, key, trace=-1):
    """Click the last point of a trace, which nothing covers."""
    box = user.chart(key).locator(".scatterlayer .trace").nth(trace).locator(".point").last.bounding_box()
    user.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    user.page.wait_for_timeout(200)
    user.page.mouse.down()
    user.page.mouse.up()


def faded(user, key):
    return user.chart(key).evaluate(
        "plot => plot._fullData.flatMap(trace => Array.from(trace.marker?.opacity ?? []))"
        ".filter(opacity => opacity < 0.5).length"
    )


def test_a_link_reproduces_the_picture(user, visit):
    user.open(
        "Train?graph=planted&graph.nodes=120&graph.mixing=0.5&noise=0.1&run.k=3&run.seed=7&ceegcn.epochs=5&ceegcn.eta=oops"
    )
    user.slide("α", "End")
    user.click("Train")
    user.go("Attention")
    user.choose("Head", "3")
    other = visit(user.address)
    other.open(user.page.url.removeprefix(user.address + "/"))
    drawn = "plot => JSON.stringify(plot.data)"
    assert other.chart("heatmap").evaluate(drawn) == user.chart("heatmap").evaluate(drawn)
    other.sees("Entmax, α = 2")
    other.open("Clusters?graph=planted&graph.nodes=many")
    other.sees("This link cannot be followed")


def test_one_selection_holds_in_every_view(user):
    user.open(f"Clusters?{KARATE}")
    sidebar = user.page.get_by_test_id("stSidebar")
    click_point(user, "network")
    expect(sidebar).to_contain_text("Selected: ")
    user.settle()
    assert faded(user, "embedding") == 33

    user.chart("network").hover()
    user.chart("network").locator('[data-title="Lasso Select"]').click()
    box = user.chart("network").locator(".nsewdrag").bounding_box()
    left, top, right, bottom = box["x"] + 2, box["y"] + 2, box["x"] + box["width"] - 2, box["y"] + box["height"] - 2
    user.page.mouse.move(left, top)
    user.page.mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom), (left, top + 9)):
        user.page.mouse.move(*corner, steps=4)
    user.page.mouse.up()
    expect(sidebar).to_contain_text("Selected: 34 nodes")

    user.fill("Find a node", "33")
    assert faded(user, "network") == 33
    user.click("Why is this node here?", "tab")
    user.sees("of 17 neighbours to zero")
    user.go("Attention")
    assert user.chart("heatmap").evaluate("plot => plot.layout.yaxis.ticktext") == ["33"]
    sidebar.get_by_role("button", name="Clear", exact=True).click()
    user.sees("A few nodes from each cluster")


def test_a_named_run_is_saved_and_opened_in_another_session(user, visit):
    user.open(f"Clusters?{KARATE}&clusters.view=profiles")
    user.fill("Name", "The dojo")
    user.click("Cluster it again")
    expect(user.page.get_by_test_id("stSidebar")).to_contain_text("The dojo of Karate club")
    user.go("Runs")
    user.main.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 88})
    user.sees("Save run 1")
    saved, other = user.download("run.zip"), visit(user.address)
    other.open("Runs")
    other.upload({"name": "run.zip", "mimeType": "application/zip", "buffer": saved.read_bytes()[:-50]})
    other.sees("This file is damaged")
    other.upload({"name": "whole.zip", "mimeType": "application/zip", "buffer": saved.read_bytes()})
    other.sees("Save run 1")
    assert "The dojo" in set(pd.read_csv(other.download("nodes.csv"))["cluster_name"])
    other.go("Attention")
    other.chart("heatmap")
    expect(other.main.get_by_text("Stale")).to_have_count(0)


def test_the_alpha_lesson_from_its_link_and_the_others_from_their_page(user):
    user.open("Attention?lesson=alpha")
    user.sees("How can attention be exactly zero?")
    user.chart("one_node")
    user.slide("Try another α", "Home")
    user.sees("cuts 0 of")
    for name, key in {
        "epsilon": "contraction",
        "noise": "noise_scores",
        "contraction": "losses",
        "synchronisation": "order",
    }.items():
        user.go("Lessons")
        user.main.locator(f".st-key-lesson_{name} button").first.click()
        user.chart(key)
        user.screenshot(f"lesson-{name}")


def test_comparing_methods_and_a_view_that_a_method_lacks(user):
    user.open("Compare?graph=karate&run.k=2&ceegcn.epochs=5&repeat.seeds=2&run.method=leiden&clustered=true")
    user.click("Compare")
    user.sees("on AMI")
    user.chart("flows")
    user.click("Stability", "tab")
    user.click("Measure stability")
    user.chart("consensus")
    user.click("experiments", "tab")
    user.click("Self-loop rules")
    user.chart("self_loops_ami")
    user.go("Attention")
    user.sees("Leiden has no attention")
    user.chart("noise_scores")


def test_a_sweep_fills_in_stops_and_opens_the_picked_run(user):
    user.open("Sweep?graph=karate&run.k=2&ceegcn.epochs=60&repeat.seeds=20")
    user.main.get_by_role("button", name="Run the sweep").click()
    user.chart("sensitivity_right")
    user.click("Stop")
    user.sees("of 200 runs")
    user.sees("Recommended without labels")
    click_point(user, "sensitivity_left")
    expect(user.page).to_have_title("Clusters · Shoal")
    user.chart("network")
    assert "ceegcn.alpha=" in user.page.url
