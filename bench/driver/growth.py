"""Jobs at their usual size, and at ten times that or more."""

import os
import shutil
from collections.abc import Callable, Iterator

from . import sites
from .figures import Figure, digits, duration, middle
from .loggers import find
from .programs import time_starts
from .workshop import ROOT, Failure, Result, Word, Workshop, numbers

NOBODY = 65534


def grown(what: str, small_ns: float, large_ns: float, memory: str = "") -> Figure:
    return Figure(what, f"{duration(small_ns)}, then {duration(large_ns)}", memory,
                  large_ns / small_ns)


def timed(what: str, small: Result, large: Result, prefix: str = "") -> Figure:
    memory = f"{digits(small[prefix + 'mib'])}, then {digits(large[prefix + 'mib'])} MiB"
    return grown(what, small[prefix + "seconds"] * 1e9, large[prefix + "seconds"] * 1e9, memory)


def tenfold(what: str, size: int, measure: Callable[[int], Result]) -> Figure:
    return timed(what.format(f"{size:,} then {size * 10:,}"), measure(size), measure(size * 10))


def records(shop: Workshop) -> Iterator[Figure]:
    """record and show at ten times the records"""
    small, large = (find(shop, "wakelog").to_file(calls) for calls in (3_000_000, 30_000_000))
    yield timed("`record`, 3 then 30 million records", small, large)
    yield timed("`show`, 3 then 30 million records", small, large, "decode_")


def many_sites(shop: Workshop) -> Iterator[Figure]:
    """start to exit, list and set at ten times the sites"""
    rounds = time_starts(shop, {"small": sites.program(shop, 1), "large": sites.program(shop, 10)})
    listed = len(shop.run(shop.wakelog, "list", "--json", sites.program(shop, 10)).splitlines())
    if listed < 10 * sites.PART_SITES:
        raise Failure(f"the large program has only {listed} sites")
    small, large = (
        {key: middle(rounds[name], key) for key in ("seconds", "mib")}
        for name in ("small", "large")
    )
    yield timed("start to exit, 3,000 then 30,000 sites", small, large)

    table = shop.run(ROOT / "bench/many-sites", shop.wakelog.parent, 10_000, 100_000)
    few, many = ([float(cell) * 1e9 for cell in row.split()] for row in table.splitlines()[1:])
    for column, command in enumerate(["`list`", "`set` of every site", "`set` of one site"], 1):
        yield grown(f"{command}, 10,000 then 100,000 sites", few[column], many[column])


def rules(shop: Workshop) -> Iterator[Figure]:
    """ten times the rules, with ten times the sites"""
    program = shop.program("growth")

    def set_format_rules(count: int) -> Result:
        path = shop.write("rules", (f'format "site {n}," +r' for n in range(count)))
        with shop.running(program, "formats-stay", count) as running:
            return shop.stopwatch(shop.wakelog, "set", running.pid, f"@{path}")

    def make_formats(count: int) -> Result:
        path = shop.write("rules", (f"func handler_{n} +p" for n in range(count)))
        variables = {"WAKELOG": f"@{path}"}
        return shop.stopwatch(program, "formats", count, times=3, variables=variables)

    shop.clear()
    yield tenfold("`set`, {} sites and `format` rules", 800, set_format_rules)
    yield tenfold("{} new `wake_vlog` formats and rules", 800, make_formats)
    yield tenfold(
        "{} calls of `wake_control`", 500, lambda n: shop.stopwatch(program, "control", n, times=3)
    )


def reading(shop: Workshop) -> Iterator[Figure]:
    """show at ten times the rotated files, and at ten times the depth"""

    def show_rotated(count: int) -> tuple[int, Result]:
        shop.clear()
        program = sites.costs_program(shop), "noise", count
        shop.run(shop.wakelog, "record", "-o", "log.wakez", "--rotate", "256K", "--", *program)
        files = sorted(shop.files.iterdir())
        return len(files), shop.stopwatch(shop.wakelog, "show", "-n", 5, *files, times=3)

    def show_tree(depth: int) -> Result:
        shop.clear()
        command = shop.wakelog, "record", "-o", "log.wakez", "--", shop.program("growth")
        shop.run(*command, "depth", depth, variables={"WAKELOG": "+r"})
        return shop.stopwatch(shop.wakelog, "show", "--tree", "./log.wakez", times=3)

    (few, small), (many, large) = show_rotated(300_000), show_rotated(3_000_000)
    yield timed(f"`show -n 5`, {few} then {many} rotated files of 3,000 sites", small, large)
    yield tenfold("`show --tree`, 200,000 records at a depth of {}", 400, show_tree)


def in_crowd(shop: Workshop, writers: int) -> Result:
    """Never as root, whose children each get a trace of their own."""
    shop.clear()
    library = shop.program("wakelog/libwakelog.so")
    for path in shop.program("crowd"), *library.parent.glob(f"{library.name}.*"):
        shutil.copy(path, shop.traces)
    folder = shop.traces / "own"
    folder.mkdir(mode=0o700)
    user: list[Word] = []
    if os.geteuid() == 0:
        user = ["setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"]
        os.chown(folder, NOBODY, NOBODY)
        shop.traces.chmod(0o711)
    variables = {"WAKELOG_DIR": str(folder), "LD_LIBRARY_PATH": str(shop.traces)}
    return numbers(shop.run(*user, shop.traces / "crowd", "crowd", writers, variables=variables))


def crowd(shop: Workshop) -> Iterator[Figure]:
    """a call, a thread and a process among 10,000 writers, beside 100"""
    rounds = shop.interleave(
        {"few": lambda: in_crowd(shop, 100), "many": lambda: in_crowd(shop, 10_000)}, rounds=3
    )
    for key, what in (
        ("call", "a call"),
        ("thread", "a thread's start, record and end"),
        ("process", "a process's fork, record and exit"),
    ):
        few, many = middle(rounds["few"], key), middle(rounds["many"], key)
        yield grown(f"{what}, among 100 then 10,000 writers", few, many)


GROUPS = {
    "records": records,
    "sites": many_sites,
    "rules": rules,
    "reading": reading,
    "crowd": crowd,
}
