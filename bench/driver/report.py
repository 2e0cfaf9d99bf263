"""The figures as Markdown, for the terminal and for docs/performance.md alike."""

import os
import platform
import re
import subprocess
from pathlib import Path

from .figures import Figure
from .peers import Peer
from .sites import COMPILE
from .workshop import Failure

BEGIN, END = "<!-- bench/run --write: begin -->\n", "<!-- bench/run --write: end -->\n"
VERDICTS = {True: "yes", False: "**no**", None: "not measured"}
PEER_COLUMNS = [
    "",
    "off, instructions",
    "burst median / p99, ns",
    "to a file, M/s",
    "bytes each",
    "decode, M lines/s",
    "lost on SIGKILL, median / worst",
]


def table(title: str, heading: list[str], rows: list[list[str]]) -> str:
    if not rows:
        return ""
    rows = [heading, ["---"] * len(heading), *rows]
    widths = [max(len(cell) for cell in column) for column in zip(*rows)]
    lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows)
    return f"\n## {title}\n\n{''.join(lines)}"


def peer_row(peer: Peer) -> list[str]:
    if peer.missing:
        return [peer.title, peer.missing] + [""] * (len(PEER_COLUMNS) - 2)
    return [
        peer.title,
        f"{peer.off:.0f}",
        f"{peer.p50:.1f} / {peer.p99:.0f}",
        f"{peer.rate:.1f}",
        f"{peer.bytes:.1f}",
        f"{peer.decode:.1f}" if peer.decode else "text",
        f"{peer.lost} / {peer.worst_lost}",
    ]


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    compiler = subprocess.check_output([COMPILE[0], "--version"], text=True).splitlines()[0]
    return (
        f"Measured on {model[1] if model else platform.machine()}, "
        f"{len(os.sched_getaffinity(0))} cores, Linux {platform.release().split('-')[0]}, "
        f"{' '.join(platform.libc_ver())}, {compiler}.\n"
    )


def render(figures: list[Figure], peers: list[Peer]) -> str:
    targets = [
        [f.what, f.measured, f.result, f.target, VERDICTS[f.met]] for f in figures if f.target
    ]
    others = [[f.what, f.measured] for f in figures if not f.target]
    return (
        machine()
        + table("Beside its peers", PEER_COLUMNS, [peer_row(peer) for peer in peers])
        + table("Targets", ["what", "measured", "result", "target", "met"], targets)
        + table("Other costs, and growth", ["what", "measured"], others)
    )


def replace_figures(page: Path, text: str) -> None:
    before, begin, rest = page.read_text().partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise Failure(f"{page} has lost the comments that mark the place of the figures")
    page.write_text(f"{before}{begin}{text}\n{end}{after}")
