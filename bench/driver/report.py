"""The figures as Markdown, for the terminal, docs/performance.md and the README."""

import os
import platform
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from .figures import Figure, digits
from .peers import Peer
from .sites import COMPILE
from .workshop import Failure

BEGIN, END = "<!-- bench/run --write: begin -->\n", "<!-- bench/run --write: end -->\n"

# Heading, the cell of a peer, and whether the README has it too.
PEER_COLUMNS: list[tuple[str, Callable[[Peer], str], bool]] = [
    ("off, instructions", lambda peer: f"{peer.off:.0f}", False),
    ("ns a call in bursts, median / p99", lambda peer: f"{peer.p50:.0f} / {peer.p99:.0f}", True),
    ("with text and a double", lambda peer: f"{peer.mixed:.0f}", True),
    ("to a file, M/s", lambda peer: f"{peer.rate:.1f}", True),
    ("bytes each", lambda peer: f"{peer.bytes:.1f}", True),
    ("decode, M lines/s", lambda peer: f"{peer.decode:.1f}" if peer.decode else "text", False),
    ("lost on SIGKILL, median / worst", lambda peer: f"{peer.lost} / {peer.worst_lost}", True),
]


def table(heading: list[str], rows: list[list[str]]) -> str:
    rows = [heading, ["---"] * len(heading), *rows]
    widths = [max(len(cell) for cell in column) for column in zip(*rows)]
    return "".join("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows)


def peer_table(peers: list[Peer], for_readme: bool = False) -> str:
    columns = [column for column in PEER_COLUMNS if column[2] or not for_readme]
    rows = [
        [peer.title, peer.missing] + [""] * (len(columns) - 1)
        if peer.missing
        else [peer.title] + [cell(peer) for _, cell, _ in columns]
        for peer in peers
    ]
    return table([""] + [heading for heading, _, _ in columns], rows)


def figure_table(figures: list[Figure], third_heading: str) -> str:
    def times(ratio: float | None) -> str:
        if ratio is None:
            return ""
        return f"{ratio:.3f}×" if ratio < 0.1 else f"{digits(ratio)}×"

    rows = [[f.what, f.measured, f.beside, times(f.ratio)] for f in figures]
    return table(["what", "wakelog", third_heading, "ratio"], rows)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    compiler = subprocess.check_output([COMPILE[0], "--version"], text=True).splitlines()[0]
    return (
        f"Measured on {model[1] if model else platform.machine()}, "
        f"{len(os.sched_getaffinity(0))} cores, Linux {platform.release().split('-')[0]}, "
        f"{' '.join(platform.libc_ver())}, {compiler}.\n"
    )


def render(sections: dict[str, list[Figure]], peers: list[Peer]) -> str:
    tables = {"Beside its peers": peer_table(peers)} if peers else {}
    for title, figures in sections.items():
        if figures:
            tables[title] = figure_table(figures, "peak memory" if title == "Growth" else "beside")
    return machine() + "".join(f"\n## {title}\n\n{text}" for title, text in tables.items())


def replace_figures(page: Path, text: str) -> None:
    before, begin, rest = page.read_text().partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise Failure(f"{page} has lost the comments that mark the place of the figures")
    page.write_text(f"{before}{begin}{text}\n{end}{after}")
