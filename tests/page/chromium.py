"""The system's own Chromium, kept from calling home."""

import shutil

PATH = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)


def launch(playwright):
    return playwright.chromium.launch(executable_path=PATH, args=FLAGS)
