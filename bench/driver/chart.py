"""The table of peers as four bar charts in one SVG picture."""

from collections.abc import Iterator
from xml.sax.saxutils import escape

from .peers import Peer

PANELS = [
    ("A call, in bursts of 20, with two threads", "median ns; less is better", "p50"),
    ("To a file, with no loss", "million messages a second; more is better", "rate"),
    ("Size in the file", "bytes a message; less is better", "bytes"),
    ("Lost on SIGKILL", "messages, worst run; less is better", "worst_lost"),
]
PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH = 420, 140, 220
HEADING_HEIGHT, ROW_HEIGHT = 54, 22
OURS, THEIRS, INK, FAINT_INK = "#0969da", "#afb8c1", "#1f2328", "#59636e"


def text(x: float, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {attributes}>{escape(words)}</text>'


def panel(peers: list[Peer], title: str, unit: str, column: str) -> Iterator[str]:
    yield text(16, 24, title, 'font-size="15" font-weight="bold"')
    yield text(16, 42, unit, f'fill="{FAINT_INK}"')
    longest = max(getattr(peer, column) for peer in peers) or 1
    for row, peer in enumerate(peers):
        value, top = getattr(peer, column), HEADING_HEIGHT + row * ROW_HEIGHT
        width, colour = BAR_WIDTH * value / longest, OURS if peer.title == "wakelog" else THEIRS
        yield text(LABEL_WIDTH - 8, top + 13, peer.title.replace("`", ""), 'text-anchor="end"')
        yield f'<rect x="{LABEL_WIDTH}" y="{top}" width="{width:.1f}" height="16" fill="{colour}"/>'
        label = f"{value:.1f}" if isinstance(value, float) and value < 100 else f"{value:.0f}"
        yield text(LABEL_WIDTH + width + 6, top + 13, label)


def draw(peers: list[Peer]) -> str:
    peers = [peer for peer in peers if not peer.missing]
    panel_height = HEADING_HEIGHT + len(peers) * ROW_HEIGHT + 10
    width, height = 2 * PANEL_WIDTH, 2 * panel_height
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        "<title>wakelog beside its peers</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, description in enumerate(PANELS):
        x, y = index % 2 * PANEL_WIDTH, index // 2 * panel_height
        lines += [f'<g transform="translate({x} {y})">', *panel(peers, *description), "</g>"]
    return "\n".join([*lines, "</svg>\n"])
