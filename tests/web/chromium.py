"""Find the browser for the tests of the pages. Run as a script by root, it installs Debian's if need be."""

import os
import shutil
import subprocess
import sys

SETTING = "KG_CHROMIUM"
NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
MISSING = (
    "The tests of the pages need Chromium or Chrome. Install it (on Debian: sudo apt-get install chromium), "
    f"and if it is not on PATH, set {SETTING} to the program's path."
)


def find_chromium():
    names = [os.environ[SETTING]] if os.environ.get(SETTING) else NAMES
    return next(filter(None, map(shutil.which, names)), None)


def install_chromium():
    print("Installing Chromium, for the tests of the pages.", flush=True)
    for command in (["update"], ["install", "--yes", "--no-install-recommends", "chromium"]):
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "-qq", *command], env=environment, stdout=subprocess.DEVNULL, check=False)


def main():
    may_install = shutil.which("apt-get") and os.geteuid() == 0 and not os.environ.get(SETTING)
    if may_install and not find_chromium():
        install_chromium()
    if not find_chromium():
        sys.exit(MISSING)


if __name__ == "__main__":
    main()
