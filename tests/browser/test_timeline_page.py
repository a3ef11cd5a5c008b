from playwright.sync_api import expect


def test_play_moves_the_map_and_a_block_selects_its_nodes(user):
    user.open("Timeline?graph=fleets&started=timeline")
    user.chart("alluvial").locator(".trace.bars .point").first.click(force=True)
    expect(user.page.get_by_text("Selected: ")).to_be_visible()
    user.settle()
    user.click("Play", "tab")
    player = user.chart("animation")
    expect(player).not_to_contain_text("Off Bath")
    player.locator(".updatemenu-button").first.click()
    expect(player).to_contain_text("Off Bath")  # which splits off on the sixth day
    user.screenshot("timeline")
