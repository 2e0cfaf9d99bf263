"""Whole programs: files, searches, start-up, and how long the command holds a program up."""

import functools
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from . import sites
from .figures import Figure, digits, duration, middle, ratio
from .loggers import PEERS, TextLogger, compare, find
from .workshop import ROOT, Comparison, Failure, Result, Word, Workshop, numbers

SEARCHED_RECORDS = 30_000_000


@functools.cache
def file_rounds(shop: Workshop) -> Comparison:
    def write_and_show(logger: TextLogger) -> Result:
        result = logger.to_file()
        if logger.name == "wakelog" and (decoded := logger.decode("lines")):
            result["decode_to_file"] = logger.stream_calls / decoded["seconds"]
        return result

    rounds = compare(shop, ["wakelog", "fprintf"], write_and_show, rounds=3)
    others = [key for key in PEERS if shop.with_peers and key not in rounds]
    return rounds | compare(shop, others, write_and_show, rounds=1)


def archive(shop: Workshop) -> Iterator[Figure]:
    """wakelog record and wakelog show, beside fprintf"""
    ours, theirs = file_rounds(shop)["wakelog"], file_rounds(shop)["fprintf"]
    twin = f"`fprintf` {digits(middle(theirs, 'rate') / 1e6)} M/s"
    for key, what in (
        ("rate", "`record` to a file, no loss"),
        ("decode", "`show`, full lines, to /dev/null"),
        ("decode_to_file", "`show`, full lines, to a file"),
    ):
        rate = f"{digits(middle(ours, key) / 1e6)} M/s"
        yield Figure(what, rate, twin, ratio(ours, key, theirs, "rate"))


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
    bare = f"its bare messages {text / records:.0f} bytes"
    yield Figure(f"{what}, {records:,} records", f"{each:.2f} bytes a record", bare)


def search(shop: Workshop) -> Iterator[Figure]:
    """one error in a large archive, beside reading it all"""
    shop.clear()
    program = sites.costs_program(shop), "error", SEARCHED_RECORDS
    shop.run(shop.wakelog, "record", "-o", "log.wakez", "--", *program)
    whole = shop.stopwatch(shop.wakelog, "show", "./log.wakez")["seconds"]
    size = f"{SEARCHED_RECORDS // 10**6} million records"
    for what, words, expected in (
        (f"`show --match` of one error in {size}", ["show", "--match", "level error"], "one error"),
        ("`postmortem` of that archive", ["postmortem"], f" {SEARCHED_RECORDS + 1} kept"),
    ):
        seconds = shop.stopwatch(shop.wakelog, *words, "./log.wakez", output="found")["seconds"]
        if expected not in (shop.files / "found").read_text():
            raise Failure(f"{what} did not print '{expected}'")
        yield Figure(
            what, duration(seconds * 1e9), f"reading all {duration(whole * 1e9)}", seconds / whole
        )


def time_starts(shop: Workshop, programs: dict[str, Path]) -> Comparison:
    sites.fill_trace_folder(shop)
    start = functools.partial(shop.stopwatch, times=50)
    rounds = shop.interleave({n: functools.partial(start, path) for n, path in programs.items()})
    logger = find(shop, "wakelog")
    logger.require_all(1, *logger.read_back())
    return rounds


def startup(shop: Workshop) -> Iterator[Figure]:
    """start to exit with 3,000 sites and a full trace folder, beside an empty program"""
    rounds = time_starts(shop, {"ours": sites.program(shop, 1), "empty": sites.empty_program(shop)})
    ours, empty = (duration(middle(rounds[name], "seconds") * 1e9) for name in ("ours", "empty"))
    slowdown = ratio(rounds["ours"], "seconds", rounds["empty"])
    yield Figure("start to exit, 3,000 sites", ours, f"an empty program {empty}", slowdown)


def worst_call(program: subprocess.Popen[str]) -> float:
    return numbers(program.communicate()[0])["worst"]


def expiry(shop: Workshop) -> Iterator[Figure]:
    """the worst call around the end of set --for"""
    shop.clear()
    rules = shop.write("rules", (f'format "step {n}:" +t' for n in range(1000)))
    command = sites.costs_program(shop), "tick", 1500
    with shop.running(*command, variables={"WAKELOG": f"@{rules}"}) as program:
        shop.run(shop.wakelog, "set", program.pid, "--for", "500ms", "func tick +r")
        worst = worst_call(program)
    ticks = shop.run(shop.wakelog, "show", "--bare", program.pid).split().count("tick")
    if not 0 < ticks <= 100:
        raise Failure(f"--for let {ticks} calls through")
    yield Figure("worst call around the end of `--for`", f"{duration(worst)} of CPU")


def longest_stall(shop: Workshop, is_recorded: bool) -> float:
    shop.clear()
    with shop.running(sites.costs_program(shop), "flood", 1500) as program:
        if is_recorded:
            record_slowly(shop, program)
        return worst_call(program)


def record_slowly(shop: Workshop, program: subprocess.Popen[str]) -> None:
    """Takes the archive at 1 MB a second, until the program ends."""
    words: list[Word] = [shop.wakelog, "record", "--force", "-o", "/dev/stdout", program.pid]
    taken = 0
    with subprocess.Popen(
        list(map(str, words)), env=shop.environment, stdout=subprocess.PIPE
    ) as recorder:
        while recorder.stdout and program.poll() is None:
            taken += len(recorder.stdout.read(100_000))
            time.sleep(0.1)
        recorder.kill()
    if taken < 200_000:
        raise Failure(f"the recorder wrote only {taken} bytes")


def stall(shop: Workshop) -> Iterator[Figure]:
    """the longest stall under record PID, with a slow archive"""
    recorded, alone = longest_stall(shop, True), longest_stall(shop, False)
    what = "longest stall under `record PID`, archive at 1 MB/s"
    yield Figure(what, duration(recorded), f"no recorder {duration(alone)}")


GROUPS = {
    "archive": archive,
    "opensm": opensm,
    "search": search,
    "startup": startup,
    "expiry": expiry,
    "stall": stall,
}
