"""A real server and a real browser, for the browser tests and the dashboard benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

CHROMIUM = os.environ.get("EMDI_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]
# Counts finished runs of the script, so that an action can wait for its own.
COUNT_RUNS = """
window.runs = 0;
new MutationObserver(changes => changes.forEach(change => {
  const ended = change.target.dataset.testScriptState === "notRunning";
  if (ended && ["running", "rerunRequested"].includes(change.oldValue)) window.runs++;
})).observe(document, {subtree: true, attributeOldValue: true, attributeFilter: ["data-test-script-state"]});
"""
IDLE = """runs => window.runs > runs
  && document.querySelector('[data-test-script-state="notRunning"] h2')
  && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
  && [...document.querySelectorAll('[data-testid="stPlotlyChart"]')]
    .every(chart => chart.querySelector('.main-svg'))"""

# Widgets and charts take their new values a frame or two after the run has ended.
DRAWN = (
    "new Promise(done => requestAnimationFrame(() => requestIdleCallback(() => requestAnimationFrame(done))))"
)


@contextmanager
def server(*words, script=None):
    """Yields the address, and the process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("emdi"), "app", *words, "--port", str(port)]
    if script:
        command = [sys.executable, "-m", "streamlit", "run", script, "--server.port", str(port)]
    process = subprocess.Popen(
        command, env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}, stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.terminate()
        process.wait(30)


class Visitor:
    """One browser, with its own cookies. Each action waits for the page to answer."""

    def __init__(self, browser, address, width=1280, **context):
        self.address, self.requests = address, []
        self.context = browser.new_context(
            viewport={"width": width, "height": 720}, **{"locale": "en-GB", **context}
        )
        self.context.add_init_script(COUNT_RUNS)
        self.context.set_default_timeout(30_000)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.main = self.page.get_by_test_id("stMain")

    @property
    def text(self):
        return self.main.inner_text().replace("\u2060", "")

    @contextmanager
    def answered(self):
        runs = self.page.evaluate("window.runs")
        yield
        self.page.wait_for_function(IDLE, arg=runs)
        self.page.evaluate(DRAWN)

    def act(self, action):
        with self.answered():
            action()

    def open(self, path=""):
        self.page.goto(path if path.startswith("http") else f"{self.address}/{path}")
        self.page.wait_for_function(IDLE, arg=0)
        return self

    def go(self, title):
        with self.answered():
            self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()

    def click(self, label):
        with self.answered():
            self.page.get_by_text(label, exact=True).locator("visible=true").last.click()

    def unfold(self, label):
        self.main.get_by_text(label).first.click()

    def slider(self, label):
        return self.page.get_by_role("slider", name=label)

    def slide(self, label, key):
        with self.answered():
            self.slider(label).press(key)

    def type(self, label, text):
        with self.answered():
            self.page.get_by_label(label).fill(text)
            self.page.keyboard.press("Enter")

    def pick(self, label, option):
        """Inside a form, where nothing is sent yet."""
        self.page.get_by_role("combobox", name=label).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def choose(self, label, option):
        with self.answered():
            self.pick(label, option)

    def upload(self, files, until):
        self.main.locator("input[type=file]").first.set_input_files(files)
        self.main.get_by_text(until).first.wait_for()
        self.page.wait_for_function(IDLE, arg=0)

    def click_point(self, chart, point):
        dot = self.page.locator(f".st-key-chart_{chart} .scatterlayer .point").nth(point)
        dot.scroll_into_view_if_needed()
        self.page.wait_for_timeout(400)  # a new chart takes a moment to fit its column
        box = dot.bounding_box()
        with self.answered():
            self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
            self.page.wait_for_timeout(150)  # Plotly clicks what it has had time to hover over
            self.page.mouse.down()
            self.page.mouse.up()

    def download(self, label):
        with self.page.expect_download() as waiting:
            self.main.get_by_role("button", name=label).first.click()
        return Path(waiting.value.path()).read_bytes()

    def curve(self, trace=-1):
        """The path that the first chart has drawn for one of its lines."""
        return (
            self.page.locator(".js-plotly-plot")
            .first.locator(".scatterlayer .js-line")
            .nth(trace)
            .get_attribute("d")
        )
