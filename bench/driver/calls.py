"""What one call costs a thread, beside the floor and beside other loggers."""

import functools
import shutil
from collections.abc import Callable, Iterator

from . import sites
from .figures import Figure, duration, middle, ratio
from .loggers import LAP_CALLS, PEERS, TextLogger, compare, find
from .workshop import Comparison, Result, Rounds, Workshop, numbers

BURST_CALLS = 20
COUNTED_CALLS = 500_000
MESSAGES = {"integers": "three integers", "mixed": "mixed"}

# Cores count as near while their distance is within this many times the least that was seen.
NEAR = 1.5


def repeat(shop: Workshop, key: str, measure: Callable[[TextLogger], Result]) -> Rounds:
    return compare(shop, [key], measure)[key]


def beside_floor(what: str, rounds: Rounds, key: str = "call", floor: str = "floor") -> Figure:
    ours, least = duration(middle(rounds, key)), duration(middle(rounds, floor))
    return Figure(what, ours, f"the floor {least}", ratio(rounds, key, rounds, floor))


def on_near_cores(rounds: Rounds, others: Rounds) -> Rounds:
    """If none was near, the nearest."""
    least = min(result["distance"] for result in [*rounds, *others])
    near = [result for result in rounds if result["distance"] <= least * NEAR]
    return near or [min(rounds, key=lambda result: result["distance"])]


@functools.cache
def burst_rounds(shop: Workshop, message: str) -> Comparison:
    """The slower loggers run once, since no figure of theirs is close to another's."""
    samples = 800 if message == "integers" else 250

    def measure(logger: TextLogger) -> Result:
        return logger.measure("bursts", samples, BURST_CALLS, message)

    rounds = compare(shop, ["wakelog", "quill"], measure)
    if "quill" in rounds:
        rounds["quill"] = on_near_cores(rounds["quill"], rounds["wakelog"])
    others = [key for key in PEERS if shop.with_peers and key not in rounds]
    return rounds | compare(shop, others, measure, rounds=1)


def beside_quill(what: str, rounds: Comparison, key: str = "call") -> Iterator[Figure]:
    if "quill" in rounds:
        theirs = middle(rounds["quill"], key)
        yield Figure(what, "", f"Quill {duration(theirs)}", middle(rounds["wakelog"], key) / theirs)


def bursts(shop: Workshop) -> Iterator[Figure]:
    """a record in bursts of 20"""
    for message, words in MESSAGES.items():
        rounds = burst_rounds(shop, message)
        yield beside_floor(f"burst median, {words}", rounds["wakelog"])
        yield from beside_quill("", rounds)
        if message == "integers":
            yield beside_floor(f"burst p99, {words}", rounds["wakelog"], "p99", "floor_p99")
            yield from beside_quill("", rounds, "p99")
    runs = [run for m in MESSAGES for rounds in burst_rounds(shop, m).values() for run in rounds]
    distances = sorted(run["distance"] for run in runs)
    yield Figure(
        "distance between the two cores", f"{duration(distances[0])} to {duration(distances[-1])}"
    )


def steady(shop: Workshop) -> Iterator[Figure]:
    """a record in a tight loop"""
    for message, words in MESSAGES.items():
        rounds = repeat(shop, "wakelog", lambda it: it.measure("steady", 100, 50_000, message))
        yield beside_floor(f"steady loop, {words}", rounds)


def cold(shop: Workshop) -> Iterator[Figure]:
    """one record after the caches have been swept"""
    rounds = compare(shop, ["wakelog", "quill"], lambda logger: logger.measure("cold", 200, 1))
    yield beside_floor("a cold call", rounds["wakelog"])
    yield from beside_quill("", rounds)


def spaced(shop: Workshop) -> Iterator[Figure]:
    """records between short pieces of work"""
    rounds = repeat(shop, "wakelog", lambda logger: logger.measure("spaced", 50, 10_000))
    yield beside_floor(f"a call between {duration(middle(rounds, 'work'))} pieces of work", rounds)


def first_lap(shop: Workshop) -> Iterator[Figure]:
    """a fresh trace, whose pages are yet to be committed"""
    loop = repeat(shop, "wakelog", lambda it: it.measure("steady", 1, 200_000, fresh=True))
    yield beside_floor("first lap of a fresh trace, steady loop", loop)
    fresh = [find(shop, "wakelog").measure("bursts", 800, BURST_CALLS, fresh=True)]
    yield beside_floor("first lap, burst median", fresh)
    yield beside_floor("first lap, burst p99", fresh, "p99", "floor_p99")


def threads(shop: Workshop) -> Iterator[Figure]:
    """two threads at once, beside one"""
    rounds = repeat(shop, "wakelog", lambda logger: logger.measure("threads", 15, 300_000))
    together, alone = (duration(middle(rounds, key)) for key in ("together", "alone"))
    slowdown = ratio(rounds, "together", rounds, "alone")
    yield Figure("two threads at once", together, f"one thread {alone}", slowdown)


def vlog(shop: Workshop) -> Iterator[Figure]:
    """wake_vlog, the way of log callbacks"""
    rounds = repeat(shop, "vlog", lambda logger: logger.measure("steady", 30, 50_000))
    yield beside_floor("`wake_vlog`, steady loop", rounds)


def beside_twin(what: str, ours: Rounds, twin: str, theirs: Rounds) -> Figure:
    times = (duration(middle(rounds, "call")) for rounds in (ours, theirs))
    return Figure(what, next(times), f"{twin} {next(times)}", ratio(ours, "call", theirs))


def braces(shop: Workshop) -> Iterator[Figure]:
    """a brace site, beside its printf twin"""
    for message, words in MESSAGES.items():
        rounds = compare(
            shop, ["braces", "wakelog"], lambda it: it.measure("steady", 30, 50_000, message), 3
        )
        what = f"a brace site, steady loop, {words}"
        yield beside_twin(what, rounds["braces"], "its printf twin", rounds["wakelog"])


def printing(shop: Workshop) -> Iterator[Figure]:
    """a site with the flag p, beside fprintf and fflush"""
    rounds = compare(shop, ["print", "fflush"], lambda logger: logger.measure("steady", 20, 3000))
    twin = "`fprintf` and `fflush`"
    yield beside_twin("a printed line, to a file", rounds["print"], twin, rounds["fflush"])


def loop_instructions(shop: Workshop, message: str) -> float:
    """For one turn of the loop. Single-stepping is so slow that each call would renew its clock."""

    def count(calls: int) -> int:
        shop.clear()
        probe = find(shop, "wakelog").probe("stream", message, LAP_CALLS, 1, calls)
        shop.run("valgrind", "--tool=callgrind", "--callgrind-out-file=counts", *probe)
        return int((shop.files / "counts").read_text().rpartition("totals:")[2])

    return (count(COUNTED_CALLS + 1) - count(1)) / COUNTED_CALLS


def instructions(shop: Workshop) -> Iterator[Figure]:
    """the instructions of a record, and the code of a site"""
    off = find(shop, "wakelog").instructions_when_off()
    if shutil.which("valgrind"):
        loop = loop_instructions(shop, "off") - off
        for message, words in MESSAGES.items():
            count = loop_instructions(shop, message) - loop
            yield Figure(f"a record, {words}", f"{count:.0f} instructions")
    else:
        yield Figure("the instructions of a record", "valgrind is not installed")
    yield Figure("a site that is off", f"{off:.0f} instructions")
    code, data = sites.bytes_per_site(shop)
    yield Figure("a site of three integers", f"{code:.0f} bytes of code, {data:.0f} of data")


def tags(shop: Workshop) -> Iterator[Figure]:
    """setting a tag, and a call that a condition on a tag turns away"""
    shop.clear()
    result = numbers(shop.run(sites.costs_program(shop), "tags", 50_000))
    yield Figure("setting a tag", duration(result["tag"]))
    refusal = f"{duration(result['refusal'])}, {result['refusal_instructions']:.0f} instructions"
    yield Figure("a call that a tag's `if` turns away", refusal)


GROUPS = {
    "bursts": bursts,
    "steady": steady,
    "cold": cold,
    "spaced": spaced,
    "first-lap": first_lap,
    "threads": threads,
    "vlog": vlog,
    "braces": braces,
    "print": printing,
    "instructions": instructions,
    "tags": tags,
}
