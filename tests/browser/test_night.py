"""A whole night on the real server, from the first link, with one CM and two phones."""

from playwright.sync_api import expect

from tests.browser.hands import card, fill, follow, newest, pool, press, roll_real, tab
from tests.servers import chill
from tests.table import ADA, TOM


def enter_character(page, name, stats, kind, row, level, subject=None):
    follow(page, "Enter a character")
    fill(page, {"Name": name, **stats})
    page.locator(f"[name={kind}-0-row]").select_option(label=row)
    page.locator(f"[name={kind}-0-level]").fill(str(level))
    if subject:
        page.locator(f"[name={kind}-0-subject]").fill(subject)
    press(page, "Save character")


def test_a_night(site, device):
    cm = device(site.link("account"))
    fill(cm, {"Username": "morgan", "Password": "the drowned bell", "Password again": "the drowned bell"})
    press(cm, "Continue")
    follow(cm, "New campaign")
    fill(cm, {"Campaign name": "Greywater", "Party name": "The envoys"})
    press(cm, "Create campaign")
    expect(cm.get_by_role("img", name="QR code")).to_be_visible()
    code = cm.locator(".address").inner_text().replace("127.0.0.1", "laptop.test")
    follow(cm, "Party")
    enter_character(cm, "Tom Brandt", TOM, "edge", "Phobia", 4, "the dead")
    follow(cm, "Table")

    # One player enters a character, and the other takes the CM's.
    ada, tom = device(code, phone=True), device(code, phone=True)
    assert not ada.evaluate("isSecureContext")
    for phone, name in ((ada, "Priya"), (tom, "Chris")):
        fill(phone, {"Your name": name})
        press(phone, "Join")
    enter_character(ada, "Ada Marsh", ADA, "skill", "Handgun", 3)
    cm.get_by_role("link", name="waiting for approval").click()
    cm.get_by_label("Accept it although").check()  # she has no phobia
    press(cm, "Approve")
    expect(pool(ada, "luck")).to_have_text("12")
    expect(pool(cm, "luck")).to_have_text("12")
    follow(cm, "Table")
    press(tom, "Take Tom Brandt")
    press(cm, "Start session")
    expect(newest(cm)).to_contain_text("Session 1 begins")

    # Awards, by one tap and to the party.
    press(cm, "Give 1 LUCK to Ada Marsh")
    expect(pool(ada, "luck")).to_have_text("13")
    fill(panel := tab(cm, "Award"), {"Insight": "+2", "Stamina": "-3", "Reason": "Found the register"})
    press(panel, "Give award")
    expect(pool(tom, "stamina")).to_have_text("12")
    expect(tom.locator("#toasts")).to_contain_text("Found the register")
    expect(pool(ada, "insight")).to_have_text("2")

    # A roll from the sheet, with LUCK and real dice. A bad die keeps what was typed.
    ada.get_by_role("button", name="Handgun").click()
    ada.get_by_role("checkbox", name="1 LUCK for advantage").check()
    dialog = roll_real(ada, 21, **{"Second die": 9})
    expect(dialog.get_by_role("alert")).to_contain_text("from 1 to 20")
    expect(dialog.get_by_role("textbox", name="Second die")).to_have_value("9")
    expect(roll_real(ada, 17)).to_contain_text("Made 14 by 5")
    expect(pool(ada, "luck")).to_have_text("12")

    # Fear. Ada's prompt takes the place of her result, and Tom's outlasts a reload.
    (panel := tab(cm, "Fear")).get_by_label("Phobia").select_option("the dead")
    panel.get_by_label("Mind-blasting").check()
    expect(panel).to_contain_text("Willpower 11 − phobia 4")
    press(panel, "Call fear check")
    expect(ada.get_by_role("dialog")).to_contain_text("Roll 11 or less")
    expect(roll_real(ada, 12)).to_contain_text("Failure: shaken")
    expect(card(cm, "Ada Marsh").locator(".tag")).to_have_text("shaken")
    expect(cm.get_by_text("1 of 2 in")).to_be_visible()
    tom.reload()
    expect(roll_real(tom, 19, Loss=3)).to_contain_text("Willpower 11 → 8")
    newest(cm).filter(has_text="Tom Brandt faces fear").get_by_role("button", name="Undo").click()
    expect(pool(tom, "san")).to_have_text("16")
    expect(roll_real(tom, 7)).to_contain_text("Limited: holds")

    # A check with a margin, answered down the CM's column.
    fill(panel := tab(cm, "Check"), {"Margin": 5})
    press(panel, "Call check")
    cm.get_by_label("Die for Tom Brandt").click()
    for die in ("9", "9"):
        cm.keyboard.type(die)
        cm.keyboard.press("Enter")
    expect(tom.get_by_role("dialog")).to_contain_text("Moderate")
    expect(ada.get_by_role("dialog")).to_contain_text("Limited, but not enough")

    # A contest against a typed number, and a secret check.
    fill(panel := tab(cm, "Contest"), {"Opponent": "The sexton", "Their number": 10})
    press(panel, "Call contest")
    cm.get_by_label("Die for The sexton").fill("11")
    press(cm, "Roll for The sexton")
    expect(roll_real(tom, 3)).to_contain_text("Tom Brandt wins")
    fill(panel := tab(cm, "Check"), {"What is at stake": "The face at the window"})
    panel.get_by_label("Secret").check()
    press(panel, "Roll for them")
    expect(newest(cm)).to_contain_text("secret")
    cm.get_by_label("Add a note to the log").fill("The door was bolted")
    cm.keyboard.press("Enter")

    # Tom is away and misses the sleep, but days reach everyone.
    press(cm, "Mark Tom Brandt away")
    press(tab(cm, "Rest"), "Sleep")
    expect(pool(ada, "willpower")).to_have_text("14")
    press(cm.get_by_role("tabpanel"), "Rest")
    expect(pool(tom, "stamina")).to_have_text("14")
    assert not any(secret in ada.content() for secret in ("The face at the window", "bolted"))

    # The address changes, and Priya comes back with one tap from the CM.
    ada = device(code.replace("laptop.test", "moved.test"), phone=True)
    press(ada, "Priya")
    press(cm, "Admit Priya")
    expect(pool(ada, "san")).to_have_text("15")

    # The admin edits a skill, and the open sheet follows.
    admin = cm.context.new_page()
    admin.goto(f"{site.origin}/admin/catalog/skill/?q=Handgun")
    follow(admin, "Handgun")
    admin.get_by_label("Statistics").fill("INT PER")
    press(admin, "Save")
    expect(admin.get_by_text("Handgun 14 → 17")).to_be_visible()
    press(admin, "Save")
    expect(ada.get_by_role("button", name="Handgun")).to_contain_text("14 + 3")
    admin.close()

    # SAN 0 makes an NPC, and the session ends but stays readable.
    fill(panel := tab(cm, "Award"), {"SAN": -15})
    press(panel, "Give award")
    expect(ada.get_by_text("is an NPC now")).to_be_visible()
    press(cm, "End session")
    expect(newest(cm)).to_contain_text("Session 1 ends")
    follow(cm, "House rules")
    fill(cm, {"Failure: Willpower lost": "1d2"})
    press(cm, "Save house rules")
    expect(cm.get_by_text("Changed from 1.")).to_be_visible()
    follow(cm, "Journal")
    cm.get_by_role("link", name="Session 1").click()
    expect(cm.locator("#log")).to_contain_text("The door was bolted")
    assert "agree in 1 campaign" in chill("verify", DATABASE_URL=site.database).stdout
