"""Retakes docs/page.png from a running service: `python -m tests.page.screenshot [URL]`."""

import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from tests.page import chromium

PHRASES = ("red tape", "kick the bucket", "red carpet", "climate change", "economic impact")
TARGET = Path(__file__).parents[2] / "docs" / "page.png"
WIDTH = 1120


def main(url="http://127.0.0.1:8000"):
    with sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(
            viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.25
        )
        page.goto(f"{url.rstrip('/')}/#phrases?{urlencode({'q': PHRASES}, doseq=True)}")
        verdict = page.locator(".verdict").bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": verdict["y"] + verdict["height"] + 14}
        page.screenshot(path=TARGET, full_page=True, clip=clip)


if __name__ == "__main__":
    main(*sys.argv[1:])
