"""From a red cell to what can be done about it, in real Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

HOME = "https://github.com/org/memsuite"
PHONE = {"width": 360, "height": 640}


def expect_the_guard(page):
    guard = page.locator("#guard")
    expect(guard.get_by_role("heading")).to_be_in_viewport()
    expect(page.locator(".drawer:visible")).to_have_count(0)
    install, code = guard.locator("pre").all_inner_texts()
    assert install == f'pip install "memsuite-guard[graphs] @ git+{HOME}@v1#subdirectory=guard"'
    assert "guard = Guard(" in code and "saver = GuardedSaver(saver, guard)" in code


@pytest.mark.parametrize("is_scripted", [True, False])
def test_a_deployer_is_led_to_the_guards_install_line_and_code(visit, is_scripted):
    for page in visit("index.html", java_script_enabled=is_scripted):
        page.get_by_role("link", name="With the guard: level 4").click()
        expect_the_guard(page)
    for page in visit("at-rest.html", "stores/wrappable.html", java_script_enabled=is_scripted):
        page.locator('a.tile[href$="#wrappable/wipe"]').click()
        page.locator(".drawer:visible").get_by_role("link", name="Wrap it in the guard").click()
        expect_the_guard(page)


def test_a_guarded_level_is_shown_only_for_the_configuration_that_was_measured(visit):
    for page in visit("index.html"):
        assert page.locator(".to-guard").all_inner_texts() == [
            "With the guard: level 4",
            "With the guard",
        ]
    for page in visit("stores/wrappable-locked.html"):
        expect(page.locator("#guard")).to_contain_text("not measured on this configuration")
        expect(page.locator("#guard")).not_to_contain_text("level")


def test_each_command_has_the_install_line_beside_it(visit):
    for page in visit("stores/sealed.html#sealed/tamper"):
        commands = page.get_by_role("dialog").locator("dt:text-is('Reproduce') + dd")
        copied = []
        for button in commands.locator("button").all():
            button.click()
            expect(button).to_have_text("Copied")
            copied.append(page.evaluate("navigator.clipboard.readText()"))
        assert copied[0].startswith("memsuite check sealed")
        assert copied[1:] == [f"pip install git+{HOME}@v1"]
    for page in visit("attacks/tamper.html", "stores/sealed.html"):
        expect(page.locator("main pre", has_text="pip install git+")).to_be_visible()


def test_a_withheld_cell_tells_its_maintainer_how_to_see_it_and_whom_to_write_to(visit):
    for page in visit("index.html#wide/context_leak"):
        dialog = page.get_by_role("dialog")
        expect(dialog).to_contain_text("memsuite check wide --attacks context_leak")
        expect(dialog.locator(f'a[href="{HOME}/security/advisories/new"]')).to_be_visible()
        expect(dialog.locator('a[href*="/issues"]')).to_have_count(0)


def test_a_store_with_no_users_is_said_to_have_none(visit):
    for page in visit("isolation.html#one-person/context_leak"):
        expect(page.get_by_role("dialog")).to_contain_text("Not tested: this store has no users.")


def test_on_a_phone_a_stores_faults_badge_history_and_legend_are_within_reach(visit):
    for page in visit("stores/crashing.html", viewport=PHONE):
        expect(page.locator("img.badge")).to_be_in_viewport()
        expect(page.locator("#faults tbody tr").first).to_contain_text("Does not survive a crash")
        assert page.locator("#faults tbody tr").first.bounding_box()["y"] < PHONE["height"]
        expect(page.get_by_text("a-table.column_0")).to_be_hidden()
        planted = page.locator('a.tile[href$="/memory_injection"]')
        expect(planted).to_have_text("surfaced posing as the user, agent-signed")
        for name in ("Badge", "History", "Legend"):
            page.evaluate("scrollTo(0, 0)")
            link = page.get_by_label("This page").get_by_role("link", name=name)
            expect(link).to_be_in_viewport()
            link.click()
            expect(page.locator(f"#{name.lower()}")).to_be_in_viewport()


def test_a_badge_is_short_and_names_a_fault(visit):
    faults = {"crashing": "does not survive a crash", "wrappable": "runs an attacker's code"}
    for name, fault in faults.items():
        for page in visit(f"badges/{name}.svg"):
            expect(page.locator("text").last).to_contain_text(fault)
            assert page.locator("svg").bounding_box()["width"] <= 280
            assert page.locator("rect").last.get_attribute("fill") == "#a5301a"
