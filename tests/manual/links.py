"""Usage: links.py PAGE...  Prints each link whose file or heading does not exist, and fails."""

import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """Those that GitHub makes of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (anchor and anchor not in anchors(target))


broken = [
    f"{page}: {link}"
    for page in map(Path, sys.argv[1:])
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page))
    if "://" not in link and is_broken(page, link)
]
sys.exit("\n".join(broken) or None)
