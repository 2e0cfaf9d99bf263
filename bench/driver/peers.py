"""The same columns for wakelog and each of its peers."""

import random
from dataclasses import dataclass
from statistics import median_high

from .calls import burst_rounds
from .figures import middle
from .loggers import PEERS, find
from .programs import file_rounds
from .workshop import Workshop

KILLS_EACH_ROUND = 3


@dataclass
class Peer:
    title: str
    missing: str | None = None
    off: float | None = None
    p50: float | None = None
    p99: float | None = None
    mixed: float | None = None
    rate: float | None = None
    bytes: float | None = None
    decode: float | None = None
    lost: int | None = None
    worst_lost: int | None = None


def measure_peer(shop: Workshop, key: str) -> Peer:
    logger = find(shop, key)
    if logger.missing:
        return Peer(logger.title, logger.missing)
    bursts, files = burst_rounds(shop, "integers")[key], file_rounds(shop)[key]
    moments = random.Random(1).sample(range(30_000, 90_000), KILLS_EACH_ROUND * shop.rounds)
    losses = [logger.lost_when_killed(microseconds) for microseconds in moments]
    return Peer(
        logger.title,
        off=logger.instructions_when_off(),
        p50=middle(bursts, "call"),
        p99=middle(bursts, "p99"),
        mixed=middle(burst_rounds(shop, "mixed")[key], "call"),
        rate=middle(files, "rate") / 1e6,
        bytes=middle(files, "bytes"),
        decode=middle(files, "decode") / 1e6 if "decode" in files[0] else None,
        lost=median_high(losses),
        worst_lost=max(losses),
    )


def measure_peers(shop: Workshop) -> list[Peer]:
    """the table of peers, with the messages that each loses when it is killed"""
    return [measure_peer(shop, key) for key in PEERS]
