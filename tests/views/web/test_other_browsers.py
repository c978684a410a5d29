"""The page's main flow in a system's own Firefox and WebKit, which Playwright can't drive."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

webdriver = pytest.importorskip("selenium.webdriver")
wait = pytest.importorskip("selenium.webdriver.support.wait")

PATIENCE = 90
HAS_A_ROUTE = """
    const canvas = document.getElementById("canvas");
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.some((red, at) => at % 4 === 0 && Math.abs(red - data[at + 1]) > 150);
"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on the PATH")


def firefox(stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(stack):
    driver = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1100x800x24", "-nolisten", "tcp"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
    stack.callback(screen.terminate)
    env = os.environ | {
        "DISPLAY": f":{int(screen.stdout.readline())}",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(driver, env=env))


@pytest.fixture(params=[firefox, webkit])
def browser(request):
    with ExitStack() as stack:
        yield stack.enter_context(request.param(stack))


def test_ends_a_wall_and_a_reload(browser, server):
    def until(condition):
        return wait.WebDriverWait(browser, PATIENCE, 0.1).until(lambda _: condition())

    def find(selector):
        return until(lambda: browser.find_element("css selector", selector))

    def shows(selector, text):
        until(lambda: text in find(selector).get_attribute("textContent"))

    browser.set_window_size(1000, 760)
    browser.get(server.url)
    browser.execute_async_script("import('./js/main.js').then(() => arguments[0]())")
    find("[data-sample='four-doors.png']").click()
    for number, missing in ((2, "start"), (3, "end")):
        shows("#verdict", f"Where does it {missing}")
        find(f"[title^='Candidate {number}']").click()
    shows("#verdict", "Here is the way")
    find("[aria-controls=part-route]").click()
    shows("#moves", "L")
    until(lambda: browser.execute_script(HAS_A_ROUTE))
    find("[data-tool=block]").click()
    webdriver.ActionChains(browser).click(find("#stage")).perform()
    until(lambda: find("#command").text.count("--") == 3)
    command = find("#command").text
    browser.refresh()
    shows("#command", command)
    find("[aria-controls=make]").click()
    until(lambda: find("#sheet").get_property("naturalWidth"))
