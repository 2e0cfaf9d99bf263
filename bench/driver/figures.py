"""The figures about wakelog itself, in groups that can be measured alone."""

import functools
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from . import sites
from .loggers import PEERS, TextLogger, compare, find
from .workshop import ROOT, Comparison, Failure, Result, Rounds, Workshop

BURST_CALLS = 20
FIRST_LAP_CALLS = 200_000


@dataclass
class Figure:
    what: str
    measured: str
    result: str = ""
    target: str = ""
    met: bool | None = None


def middle(rounds: Rounds, key: str) -> float:
    return median(result[key] for result in rounds)


def ratio(ours: Rounds, key: str, theirs: Rounds, their_key: str | None = None) -> float:
    """The median of the ratios within each round, so that a slow spell hits both sides."""
    return median(a[key] / b[their_key or key] for a, b in zip(ours, theirs))


def at_most(what: str, measured: str, value: float, limit: float, unit: str = "×") -> Figure:
    return Figure(what, measured, f"{value:.2f}{unit}", f"at most {limit}{unit}", value <= limit)


def at_least(what: str, measured: str, value: float, limit: float) -> Figure:
    return Figure(what, measured, f"{value:.2f}×", f"at least {limit}×", value >= limit)


def repeat(shop: Workshop, key: str, measure: Callable[[TextLogger], Result]) -> Rounds:
    return compare(shop, [key], measure)[key]


def beside_counter(rounds: Rounds) -> str:
    return f"{middle(rounds, 'call'):.1f} ns; the counter alone {middle(rounds, 'counter'):.1f} ns"


def time_bursts(logger: TextLogger, mode: str = "bursts", warm_up: int | None = None) -> Result:
    return logger.measure(mode, 3000, BURST_CALLS, warm_up)


@functools.cache
def burst_rounds(shop: Workshop) -> Comparison:
    return compare(shop, PEERS if shop.with_peers else ["wakelog", "quill"], time_bursts)


@functools.cache
def file_rounds(shop: Workshop) -> Comparison:
    def write_and_show(logger: TextLogger) -> Result:
        result = logger.to_file()
        if logger.name == "wakelog" and (decoded := logger.decode("lines")):
            result["decode_to_file"] = logger.stream_calls / decoded["seconds"]
        return result

    keys = PEERS if shop.with_peers else ["wakelog", "fprintf"]
    return compare(shop, keys, write_and_show, rounds=3)


def beside_quill(what: str, rounds: Comparison, key: str, limit: float) -> Figure:
    ours = f"{middle(rounds['wakelog'], key):.1f} ns"
    if "quill" not in rounds:
        return Figure(what, f"{ours}; Quill is not installed", target=f"at most {limit}×")
    measured = f"{ours}; Quill {middle(rounds['quill'], key):.1f} ns"
    return at_most(what, measured, ratio(rounds["wakelog"], key, rounds["quill"]), limit)


def steady(shop: Workshop) -> Iterator[Figure]:
    """a record in a tight loop, beside the bare cycle counter"""
    rounds = repeat(shop, "wakelog", lambda logger: logger.measure("steady", 200, 50_000))
    value = ratio(rounds, "call", rounds, "counter")
    yield at_most("record, steady loop", beside_counter(rounds), value, 1.25)


def bursts(shop: Workshop) -> Iterator[Figure]:
    """a record in bursts of 20, beside Quill"""
    integers = burst_rounds(shop)
    mixed = compare(shop, ["wakelog", "quill"], functools.partial(time_bursts, mode="mixed"))
    yield beside_quill("record, bursts of 20, median", integers, "p50", 0.8)
    yield beside_quill("the same with a 32-byte string and a double", mixed, "p50", 0.8)
    yield beside_quill("record, bursts of 20, p99", integers, "p99", 1)


def threads(shop: Workshop) -> Iterator[Figure]:
    """two threads at once, beside one"""
    rounds = repeat(shop, "wakelog", lambda logger: logger.measure("threads", 20, 500_000))
    measured = f"{middle(rounds, 'together'):.1f} ns; one thread {middle(rounds, 'alone'):.1f} ns"
    yield at_most("two threads at once", measured, ratio(rounds, "together", rounds, "alone"), 1.1)


def archive(shop: Workshop) -> Iterator[Figure]:
    """wakelog record and wakelog show, beside fprintf"""
    ours, theirs = file_rounds(shop)["wakelog"], file_rounds(shop)["fprintf"]

    def beside_fprintf(what: str, key: str, limit: float) -> Figure:
        rates = middle(ours, key) / 1e6, middle(theirs, "rate") / 1e6
        measured = f"{rates[0]:.1f} M/s; `fprintf` {rates[1]:.1f} M/s"
        return at_least(what, measured, ratio(ours, key, theirs, "rate"), limit)

    yield beside_fprintf("`record` to a file, whole process, no loss", "rate", 6)
    measured = f"`fprintf` {middle(theirs, 'bytes'):.0f} bytes"
    yield at_most("archive size, a record", measured, middle(ours, "bytes"), 4, " bytes")
    yield beside_fprintf("`show`, full lines, to /dev/null", "decode", 1.5)
    yield beside_fprintf("`show`, full lines, to a file", "decode_to_file", 1.5)


def time_starts(shop: Workshop, programs: dict[str, Path]) -> Comparison:
    sites.fill_trace_folder(shop)
    start = functools.partial(shop.stopwatch, times=100)
    rounds = shop.interleave({n: functools.partial(start, path) for n, path in programs.items()})
    logger = find(shop, "wakelog")
    logger.require_all(1, *logger.read_back())
    return rounds


def startup(shop: Workshop) -> Iterator[Figure]:
    """start to exit with 3,000 sites and a full trace folder, beside an empty program"""
    rounds = time_starts(shop, {"ours": sites.program(shop, 1), "empty": sites.empty_program(shop)})
    ours, empty = (middle(rounds[name], "seconds") * 1e6 for name in ("ours", "empty"))
    yield at_most(
        "start to exit, 3,000 sites, a full trace folder",
        f"{ours:.0f} µs; an empty program {empty:.0f} µs",
        ratio(rounds["ours"], "seconds", rounds["empty"]),
        3,
    )


def size(shop: Workshop) -> Iterator[Figure]:
    """the code of a site"""
    code, data = sites.bytes_per_site(shop)
    measured = f"its description and strings take {data:.0f} bytes more"
    yield at_most("code for a site of three integers", measured, code, 80, " bytes")


def first_lap(shop: Workshop) -> Iterator[Figure]:
    """a fresh trace, whose pages are yet to be committed"""
    loop = repeat(
        shop, "wakelog", lambda logger: logger.measure("steady", 1, FIRST_LAP_CALLS, warm_up=0)
    )
    yield Figure("first lap of a fresh trace, tight loop", beside_counter(loop))
    rounds = repeat(shop, "wakelog", functools.partial(time_bursts, warm_up=0))
    measured = f"median {middle(rounds, 'p50'):.1f} ns, p99 {middle(rounds, 'p99'):.1f} ns"
    yield Figure("first lap of a fresh trace, bursts of 20", measured)


def vlog(shop: Workshop) -> Iterator[Figure]:
    """wake_vlog, the way of log callbacks"""
    rounds = repeat(shop, "vlog", lambda logger: logger.measure("steady", 50, 50_000))
    yield Figure("`wake_vlog`, steady loop", beside_counter(rounds))


def printing(shop: Workshop) -> Iterator[Figure]:
    """a site with the flag p, beside fprintf and fflush"""
    rounds = compare(shop, ["print", "fflush"], lambda logger: logger.measure("steady", 20, 5000))
    ours, theirs = (middle(rounds[key], "call") for key in ("print", "fflush"))
    yield Figure("`p`, to a file", f"{ours:.0f} ns; `fprintf` and `fflush` {theirs:.0f} ns")


def opensm(shop: Workshop) -> Iterator[Figure]:
    """archive size for OpenSM at full verbosity, whose arguments are less regular"""
    what = "archive size, OpenSM on 360 nodes"
    if not all(shutil.which(name, path="/usr/bin:/usr/sbin") for name in ("opensm", "ibsim")):
        yield Figure(what, "opensm or ibsim-utils is not installed")
        return
    shop.clear()
    build = shop.program("wakelog/libwakelog.so").parent
    command = shop.wakelog, "record", "-o", "log.wakez", "--", ROOT / "examples/opensm/run"
    said = shop.run(*command, variables={"WAKELOG_BUILD": str(build)})
    checked = re.search(r"All (\d+) records", said)
    if not checked:
        raise Failure(f"the OpenSM example did not count its records:\n{said}")
    count = '"$1" show ./log.wakez | grep -c "^[0-9]"; "$1" show --bare ./log.wakez | wc -c'
    records, text = map(int, shop.shell(count, shop.wakelog).split())
    find(shop, "wakelog").require_all(int(checked[1]), records)
    each = (shop.files / "log.wakez").stat().st_size / records
    measured = f"{each:.1f} bytes a record; the bare messages take {text / records:.0f}"
    yield Figure(f"{what}, {records:,} records", measured)


def growth(what: str, small: Result, large: Result, prefix: str = "") -> Figure:
    times, peaks = ((small[prefix + key], large[prefix + key]) for key in ("seconds", "mib"))
    return Figure(
        what,
        f"{times[0]:.3g} s, then {times[1]:.3g} s ({times[1] / times[0]:.1f}×); "
        f"peak memory {peaks[0]:.1f} MiB, then {peaks[1]:.1f} MiB",
    )


def scale(shop: Workshop) -> Iterator[Figure]:
    """time and memory at ten times the size"""
    logger = find(shop, "wakelog")
    small, large = (logger.to_file(logger.stream_calls * factor) for factor in (1, 10))
    counts = f"{logger.stream_calls // 10**6} then {logger.stream_calls // 10**5} million records"
    yield growth(f"`record`, {counts}", small, large)
    yield growth(f"`show`, {counts}", small, large, "decode_")

    rounds = time_starts(shop, {"small": sites.program(shop, 1), "large": sites.program(shop, 10)})
    listed = len(shop.run(shop.wakelog, "list", "--json", sites.program(shop, 10)).splitlines())
    if listed < 10 * sites.PART_SITES:
        raise Failure(f"the large program has only {listed} sites")
    small, large = (
        {key: middle(rounds[name], key) for key in ("seconds", "mib")}
        for name in ("small", "large")
    )
    yield growth("start to exit, 3,000 then 30,000 sites", small, large)


def switching(shop: Workshop) -> Iterator[Figure]:
    """list and set on a running program with 10,000 and 100,000 sites"""
    shop.program("wakelog/libwakelog.so")
    table = shop.run(ROOT / "bench/many-sites", shop.wakelog.parent, 10_000, 100_000)
    small, large = (line.split() for line in table.splitlines()[1:])
    for column, command in enumerate(["`list`", "`set` of every site", "`set` of one site"], 1):
        yield Figure(
            f"{command}, 10,000 then 100,000 sites", f"{small[column]} s, then {large[column]} s"
        )


GROUPS = {
    "steady": steady,
    "bursts": bursts,
    "threads": threads,
    "archive": archive,
    "startup": startup,
    "size": size,
    "first-lap": first_lap,
    "vlog": vlog,
    "print": printing,
    "opensm": opensm,
    "scale": scale,
    "switching": switching,
}
