"""The page, in real Chromium."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import newlife
from newlife.render.palette import COLOR_OF_CODE, COLOR_OF_SHADE, ONE_BIT, PALETTE
from tests.viewer.support import after, state

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""
FILE_IN_HAND = """([name, content]) => {
  const transfer = new DataTransfer();
  const data = typeof content === "number" ? new Uint8Array(content) : content;
  transfer.items.add(new File([data], name));
  return transfer;
}"""


def shows(page, **texts):
    for name, text in texts.items():
        expect(page.locator(f"#{name.replace('_', '-')}")).to_have_text(text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def scale_of(page):
    return int(page.locator("#scale").text_content().removeprefix("1:"))


def pixel_of(page, x, y, middle):
    """The middle of a site, where the stage is centred on the corner `middle`."""
    box, scale = page.locator("#stage").bounding_box(), scale_of(page)
    return (
        box["x"] + box["width"] / 2 + (x + 0.5 - middle[0]) * scale,
        box["y"] + box["height"] / 2 + (y + 0.5 - middle[1]) * scale,
    )


def colors_of(page, side):
    """What the screen shows in the middle of each site of a fitted square torus."""
    screen = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    x, y = pixel_of(page, np.arange(side), np.arange(side), (side / 2, side / 2))
    return screen[np.ix_(y.astype(int), x.astype(int))]


def download(page, name):
    page.get_by_role("button", name="Save").click()
    with page.expect_download() as arrival:
        page.get_by_role("button", name=name).click()
    return arrival.value.path().read_bytes(), arrival.value.suggested_filename


def drop(page, name, content):
    transfer = page.evaluate_handle(FILE_IN_HAND, [name, content])
    page.locator("#stage").dispatch_event("drop", {"dataTransfer": transfer})


def change(page, setting, text):
    page.get_by_label(setting, exact=True).fill(text)
    press(page, "Enter")


def test_a_drawn_glider_runs_as_in_python_and_is_saved(serve, tab):
    page = tab(serve(rule="B3/S23:T16,16", density=0))
    page.get_by_role("button", name="Draw").click()
    for site in GLIDER[:2]:
        page.mouse.click(*pixel_of(page, *site, (0, 0)))
    for start, end in ((0, 2), (2, 2)), ((-6, -6), (-3, -3)):
        page.mouse.move(*pixel_of(page, *start, (0, 0)))
        page.mouse.down()
        page.mouse.move(*pixel_of(page, *end, (0, 0)))
        page.mouse.up()
    shows(page, population="9")
    press(page, "z", *["Space"] * 8, "Backspace")
    shows(page, time="7", population="5")
    start = newlife.Life(cells=GLIDER, rule="B3/S23:T16,16")
    alive = (colors_of(page, 16) == PALETTE[COLOR_OF_SHADE[255]]).all(axis=2)
    assert np.array_equal(alive, after(start, 7).field)
    assert state(newlife.load_bytes(*download(page, ".rle"))) == state(after(start, 7))
    assert state(newlife.load_bytes(*download(page, ".toml"))) == state(start)


def test_new_life_is_drawn_inspected_and_played_as_in_python(serve, tab):
    settings = {"size": 16, "density": 0.4, "seed": 1}
    server, start = serve(cells=0, **settings), newlife.NewLife(cells=[[4, 9, 7]], **settings)
    page = tab(server)
    press(page, "c")
    page.get_by_label("code", exact=True).fill("5")
    page.get_by_role("checkbox", name="NE").click()
    page.mouse.click(*pixel_of(page, 4, 9, (8, 8)))
    shows(page, population="1")
    expected = PALETTE[start.field * ONE_BIT]
    expected[9, 4] = PALETTE[COLOR_OF_CODE[7]]
    beside_its_glow = np.ones((16, 16), bool)
    beside_its_glow[8:11, 3:6], beside_its_glow[9, 4] = False, True
    assert np.array_equal(colors_of(page, 16)[beside_its_glow], expected[beside_its_glow])

    press(page, "m")
    page.mouse.click(*pixel_of(page, 4, 9, (8, 8)))
    clockwise = start.field[[8, 8, 9, 10, 10, 10, 9, 8], [4, 5, 5, 5, 4, 3, 3, 3]]
    word = sum(int(bit) << k for k, bit in enumerate(clockwise))
    shows(page, cell_code="7", cell_word=str(word), cell_site="4, 9", cell_parents="none")
    expect(page.locator("#code-diagram .on")).to_have_count(3)

    press(page, "g", "+", "Enter")
    shows(page, rate="30 steps/s", play="Pause")
    expect(page.locator("#cell-age")).not_to_have_text("0")
    press(page, "Enter")
    shows(page, play="Play")
    saved = newlife.load_bytes(*download(page, ".npz"))
    assert state(saved) == state(after(start, saved.time))
    # Following keeps the cell in the middle.
    page.locator("#stage").hover()
    shows(
        page,
        time=f"{saved.time:,}",
        place="{x}, {y}".format(x=saved.cells["x"][0], y=saved.cells["y"][0]),
    )


def test_a_wrong_setting_is_shown_at_its_field(serve, tab):
    server = serve("meeting")
    page = tab(server)
    page.get_by_role("button", name="Settings").click()
    change(page, "max_age", "soon")
    expect(page.locator("#setting-max_age-problem")).to_contain_text("not a whole number")
    expect(page.get_by_label("max_age")).to_have_attribute("aria-invalid", "true")
    change(page, "max_age", "1e3")
    expect(page.get_by_label("max_age")).to_have_value("1000")
    # These two are right only together.
    page.get_by_label("neighborhood").select_option("von-neumann")
    expect(page.locator("#setting-cells-problem")).to_contain_text("0 to 15")
    change(page, "cells", "5")
    shows(page, subtitle="128x128, von-neumann", population="5")
    expect(page.locator(".problem:not(:empty)")).to_have_count(0)
    assert server.session.snapshot().settings.max_age == 1000


def test_files_and_pasted_text_open_and_stay_text(serve, tab):
    page = tab(serve())
    markup = "<img src=x onerror=alert(1)></script>"
    page.evaluate(PASTE, f"#N {markup}\r\n#C {markup}\r\nx = 3, y = 1\r\n3o!")
    shows(page, title=markup, comments=markup, population="3")
    drop(page, f"{markup}.rle", "x = 1, y = 1\n3*!")
    expect(page.locator("#toast")).to_contain_text(markup)
    drop(page, "huge.rle", 65 * 2**20)
    expect(page.locator("#toast")).to_contain_text("limit of 64 MiB")
    expect(page.locator("img")).to_have_count(0)
    press(page, "i", "Space", "Space")
    expect(page.locator("#figure")).to_contain_text("blinker")
    shows(page, announcement="In a cycle of period 2 since time 0.")

    drop(page, "block.cells", "OO\nOO\n")
    shows(page, title="block.cells", population="4", announcement="")
    saved = {
        "name": "u.npz",
        "mimeType": "",
        "buffer": after(newlife.load("meeting"), 40).export(".npz"),
    }
    page.locator("#file").set_input_files(saved)
    shows(page, title="u.npz", time="40")
    press(page, "o")
    page.get_by_role("button", name="diehard").click()
    shows(page, title="diehard")
    press(page, *"+" * 10, "Enter")
    shows(page, announcement="Extinct since time 130.", time="130", play="Play")


def test_the_keyboard_alone_draws_far_past_2_to_the_53(serve, tab):
    far = 2**60 + 1
    server = serve(newlife.Life(cells=[(far, -far)]))
    page = tab(server)
    shows(page, scale="1:14")
    press(page, "d", "Shift+ArrowRight", ".", "]", "Shift+ArrowDown", ".")
    shows(page, population="3", scale="1:28")
    assert server.session.snapshot().cells.tolist() == [
        [far, -far],
        [far + 1, -far],
        [far + 1, 1 - far],
    ]
    press(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_a_reload_a_second_tab_and_a_stopped_server(serve, tab):
    server = serve("glider")
    first = tab(server)
    press(first, "Space")
    shows(first, time="1")
    first.reload()
    shows(first, time="1")
    press(tab(server), "Space")
    shows(first, time="2")
    server.stop()
    expect(first.locator("#offline")).to_contain_text("The server has stopped")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone(serve, tab, scheme):
    page = tab(serve("meeting"), 340, 640, has_touch=True, color_scheme=scheme)
    for button in page.locator("button:visible").all():
        box = button.bounding_box()
        assert 0 <= box["x"] <= 340 - box["width"]
    page.get_by_role("button", name="Step", exact=True).tap()
    shows(page, time="1")
    corner = Image.open(io.BytesIO(page.screenshot())).convert("L").getpixel((1, 1))
    assert (corner > 128) == (scheme == "light")
