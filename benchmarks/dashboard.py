"""The dashboard in a real browser, beside a bare Streamlit page timed in the same run.

python -m benchmarks.dashboard [STUDY]
"""

import sys
import time
from collections.abc import Callable
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, QUIET, Visitor, server

MOVES = 15
# From the release of the mouse to the first frame after what is watched has changed.
STOPWATCH = """selector => {
  const read = () => [...document.querySelectorAll(selector)]
    .map(each => each.getAttribute("d") ?? each.textContent).join();
  const before = read();
  window.elapsed = new Promise((done, fail) => addEventListener("pointerup", () => {
    const start = performance.now();
    setTimeout(fail, 20000, "nothing changed");
    const watch = () => read() != before
      ? requestAnimationFrame(() => done(performance.now() - start))
      : requestAnimationFrame(watch);
    watch();
  }, {once: true, capture: true}));
}"""
CURVES, SENTENCES = ".scatterlayer .js-line", '[data-testid="stMarkdown"] p'


def slider_ms(visitor: Visitor, label: str, watched: str) -> float:
    times = []
    for move in range(MOVES):
        widget = visitor.page.get_by_test_id("stSlider").filter(has=visitor.slider(label))
        widget.scroll_into_view_if_needed()
        box, thumb = widget.bounding_box(), visitor.slider(label).locator("../..").bounding_box()
        place = (0.7 if move % 2 else 0.08) + move / 60
        visitor.page.evaluate(STOPWATCH, watched)
        middle = thumb["y"] + thumb["height"] / 2
        visitor.page.mouse.move(thumb["x"] + thumb["width"] / 2, middle)
        visitor.page.mouse.down()
        visitor.page.mouse.move(box["x"] + box["width"] * place, middle)
        visitor.page.mouse.up()
        times.append(visitor.page.evaluate("window.elapsed"))
        visitor.page.wait_for_timeout(600)
    return median(times)


def action_ms(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return 1000 * (time.perf_counter() - start)


def cold_start_ms(browser: object, study: list[str]) -> float:
    """From typing the command, in a browser that is open and has nothing cached."""
    visitor, start = Visitor(browser, ""), time.perf_counter()
    with server(*study) as (address, _):
        visitor.open(address)
        elapsed = time.perf_counter() - start
    visitor.context.close()
    return 1000 * elapsed


def measure(browser: object, study: list[str]) -> dict[str, float]:
    found = {"Cold start to the first chart": median(cold_start_ms(browser, study) for _ in range(3))}
    with server(*study) as (address, _):
        visitor = Visitor(browser, address).open()
        visitor.page.wait_for_timeout(5000)  # a reader's first look
        for page in (
            "Comparison",
            "Evidence",
            "Data",
            "Validation",
            "Method",
            "Weights",
            "Forecast",
            "Index",
        ):
            found[f"First visit to {page}"] = action_ms(lambda page=page: visitor.go(page))
        for name in "αβγ":
            found[f"{name} to redrawn chart"] = slider_ms(visitor, name, CURVES)
        visitor.go("Weights")
        found["β on the Weights page"] = slider_ms(visitor, "β", CURVES)
        visitor.go("Forecast")
        found["h to redrawn chart"] = slider_ms(visitor, "Horizon", CURVES)
        found["Significance to verdict"] = slider_ms(visitor, "Significance", SENTENCES)
        visitor.go("Comparison")
        found["Comparison at a new h"] = median(
            action_ms(lambda: visitor.slide("Horizon", "ArrowLeft")) for _ in range(3)
        )
        visitor.go("Evidence")
        days = []
        for day in range(10, 17):
            visitor.page.get_by_role("combobox", name="Click the chart").fill(f"2020-03-{day}")
            option = visitor.page.get_by_role("option", name=f"2020-03-{day}")
            option.wait_for()
            days.append(action_ms(lambda option=option: visitor.act(option.click)))
        found["A day's evidence"] = median(days)
        found["Overview at new weights"] = action_ms(lambda: visitor.go("Overview"))
        visitor.click("Replay a past day")
        found["Replay slider on the Overview"] = slider_ms(visitor, "Today", CURVES)
    visitor.context.close()
    return found


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with server(script="benchmarks/bare_page.py") as (address, _):
            visitor = Visitor(browser, address).open()
            floor = slider_ms(visitor, "α", CURVES)
            visitor.context.close()
        columns = {"Demo": measure(browser, [])}
        if sys.argv[1:]:
            columns["Study"] = measure(browser, sys.argv[1:])
    print(f"A bare Streamlit page redraws one line in {floor:.0f} ms.\n")
    print(
        "| Action |",
        " | ".join(f"{name}, ms | × bare" for name in columns),
        "|\n| --- |" + " --- | --- |" * len(columns),
    )
    for action in columns["Demo"]:
        print(
            f"| {action} |",
            " | ".join(f"{each[action]:,.0f} | {each[action] / floor:.1f}" for each in columns.values()),
            "|",
        )


if __name__ == "__main__":
    main()
