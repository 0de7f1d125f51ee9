"""Photographs every page, and fails on anything wider than the screen.

python -m tests.browser.screenshots FOLDER [demo|drill]
"""

import sys
from itertools import product
from pathlib import Path

from playwright.sync_api import sync_playwright

from emdi_app.dashboard.navigation import PAGES
from tests.browser.driver import CHROMIUM, QUIET, Visitor, server

TOO_WIDE = """() => [...document.querySelector('[data-testid="stMain"]')
  .querySelectorAll("p, td, h2, h5, button, .emdi-row span, .legend")]
  .filter(each => each.checkVisibility() && !each.closest("details:not([open])"))
  .filter(each => each.getBoundingClientRect().right > innerWidth
    || each.scrollWidth > each.clientWidth + 2 && each.clientWidth)
  .map(each => each.textContent.slice(0, 40))"""


def main(folder, data="drill"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    clipped = {}
    with sync_playwright() as playwright, server() as (address, _):
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        for language, theme, width in product(("en", "zh"), ("light", "dark"), (1280, 390)):
            visitor = Visitor(browser, address, width, color_scheme=theme)
            for page in PAGES:
                name = f"{page}_{language}_{theme}_{width}"
                visitor.page.set_viewport_size({"width": width, "height": 720})
                visitor.open(f"{'' if page == 'overview' else page}?data={data}&language={language}")
                visitor.page.set_viewport_size(
                    {"width": width, "height": visitor.main.evaluate("main => main.scrollHeight")}
                )
                visitor.page.wait_for_timeout(300)
                visitor.page.screenshot(path=f"{folder}/{name}.png")
                if found := visitor.page.evaluate(TOO_WIDE):
                    clipped[name] = found
            visitor.context.close()
    sys.exit("\n".join(f"{name}: {found}" for name, found in clipped.items()) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
