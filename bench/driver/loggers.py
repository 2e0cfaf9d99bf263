"""How each logger is run, and how its messages are read back and counted."""

import contextlib
import functools
import json
import os
import shutil
import signal
import struct
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence

from .workshop import Comparison, Failure, Missing, Result, Variables, Word, Workshop, numbers

# Enough to go round a trace of the default size.
LAP_CALLS = 600_000
SECOND_THREAD_CALLS = 100  # as in probe.c


class TextLogger:
    """Writes lines to the file "log"."""

    warm_up = 10_000
    within: Sequence[str] = ()
    variables: Variables = {}
    missing: str | None = None

    def __init__(self, shop: Workshop, name: str, title: str, stream_calls: int) -> None:
        self.shop, self.name, self.stream_calls = shop, name, stream_calls
        self.title = f"{title} {shop.versions.get(name, '')}".strip()

    def prepare(self) -> None:
        if self.name not in self.shop.probes:
            raise Missing("not installed")

    @contextlib.contextmanager
    def session(self) -> Iterator[None]:
        """Messages are ready to be read when it ends."""
        self.shop.clear()
        yield

    def probe(self, mode: str, message: str, warm_up: int, samples: int, size: int) -> list[Word]:
        program = self.shop.program(f"probe_{self.name}")
        return [program, mode, message, "log", warm_up, samples, size]

    def read_back(self) -> tuple[int, int]:
        """The number of whole messages, and the number that the logger says it overwrote."""
        return self.count("cat log"), 0

    def count(self, reader: str, *arguments: Word) -> int:
        counter = self.shop.program("count")
        counts = numbers(self.shop.shell(f'{reader} | "$1"', counter, *arguments))
        if counts["wrong"]:
            raise Failure(f"{self.title}: {counts['wrong']:.0f} messages came back wrong")
        return int(counts["whole"])

    def require_all(self, calls: float, whole: int, overwritten: int = 0) -> None:
        if whole + overwritten != calls or (calls and not whole):
            raise Failure(
                f"{self.title}: {calls:.0f} calls, but {whole} messages came back "
                f"and {overwritten} were counted as overwritten"
            )

    def run_probe(self, *command: Word) -> Result:
        with self.session():
            return numbers(self.shop.run(*self.within, *command, variables=self.variables))

    def measure(
        self, mode: str, samples: int, size: int, message: str = "integers", fresh: bool = False
    ) -> Result:
        warm_up = 0 if fresh else self.warm_up
        result = self.run_probe(*self.probe(mode, message, warm_up, samples, size))
        self.require_all(result["calls"], *self.read_back())
        return result

    def instructions_when_off(self) -> float:
        return self.run_probe(*self.probe("instructions", "off", 100, 1, 1))["instructions"]

    def lost_when_killed(self, microseconds: int) -> int:
        command = self.probe("killed", "integers", 0, microseconds, 20)
        with self.session():
            self.shop.run(*self.within, *command, status=-signal.SIGKILL, variables=self.variables)
        completed: int = struct.unpack("i", (self.shop.files / "completed").read_bytes())[0]
        # The call that was under way may have left its message too.
        return max(0, completed - self.read_back()[0])

    def write_stream(self, *command: Word) -> Result:
        return self.shop.stopwatch(*command, within=self.within, variables=self.variables)

    def to_file(self, calls: int | None = None) -> Result:
        """Times a whole process that leaves every message in a file."""
        calls = calls or self.stream_calls
        with self.session():
            result = self.write_stream(*self.probe("stream", "integers", 0, 1, calls))
        calls += SECOND_THREAD_CALLS
        self.require_all(calls, self.count_stream())
        size = sum(path.stat().st_size for path in self.shop.files.rglob("*") if path.is_file())
        result.update(rate=calls / result["seconds"], bytes=size / calls)
        if decoded := self.decode():
            result.update(decode=calls / decoded["seconds"])
            result.update(decode_seconds=decoded["seconds"], decode_mib=decoded["mib"])
        return result

    def count_stream(self) -> int:
        return self.read_back()[0]

    def decode(self, output: str = os.devnull) -> Result | None:
        """Times turning the file into full lines, if it is not text already."""
        return None


class Wakelog(TextLogger):
    warm_up = LAP_CALLS

    def read_back(self) -> tuple[int, int]:
        wakelog = self.shop.wakelog
        notices = self.shop.shell('"$1" show --json | grep -vF \'"format":\'', wakelog)
        events = map(json.loads, notices.splitlines())
        overwritten = sum(event["count"] for event in events if event["kind"] == "lost")
        return self.count('"$2" show --bare', wakelog), overwritten

    def write_stream(self, *command: Word) -> Result:
        return super().write_stream(self.shop.wakelog, "record", "-o", "log.wakez", "--", *command)

    def count_stream(self) -> int:
        return self.count('"$2" show --bare ./log.wakez', self.shop.wakelog)

    def decode(self, output: str = os.devnull) -> Result | None:
        return self.shop.stopwatch(self.shop.wakelog, "show", "./log.wakez", output=output)


class PrintingWakelog(TextLogger):
    variables = {"WAKELOG": "+p", "WAKELOG_OUTPUT": "./log"}


class Lttng(TextLogger):
    """Its daemon runs in namespaces of its own, so that neither it nor the probe meets another."""

    variables = {"LTTNG_UST_ALLOW_BLOCKING": "1"}
    DAEMON = (
        "mount -t tmpfs run /run && mount -t tmpfs shm /dev/shm && "
        "exec lttng-sessiond --quiet --no-kernel --group=root"
    )

    def prepare(self) -> None:
        super().prepare()
        if not all(map(shutil.which, ["lttng", "lttng-sessiond", "babeltrace2"])):
            raise Missing("lttng-tools or babeltrace2 is not installed")
        self.shop.environment["LTTNG_HOME"] = str(self.shop.private)
        daemon = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", "--net", "sh", "-c", self.DAEMON],
            env=self.shop.environment,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.shop.callback(daemon.wait)
        self.shop.callback(daemon.terminate)
        self.within = ["nsenter", f"--target={daemon.pid}", "--user", "--mount", "--net",
                       "--preserve-credentials", f"--wdns={self.shop.files}"]
        self._await(daemon)

    def _await(self, daemon: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + 20
        while daemon.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
            with contextlib.suppress(Failure):
                # Before the mounts are in place this would ask the machine's own daemon.
                self.shop.run("grep", "-qx", "lttng-sessiond", f"/proc/{daemon.pid}/comm")
                self._lttng("list")
                return
        raise Missing("no private session daemon: it needs user namespaces")

    def _lttng(self, *words: str) -> None:
        self.shop.run("timeout", 20, *self.within, "lttng", "--no-sessiond", *words)

    @contextlib.contextmanager
    def session(self) -> Iterator[None]:
        self.shop.clear()
        self._lttng("create", f"bench-{time.monotonic_ns()}", f"--output={self.shop.files / 'log'}")
        self._lttng("enable-channel", "-u", "--subbuf-size=2M", "--blocking-timeout=inf", "main")
        self._lttng("enable-event", "-u", "-c", "main", "bench:integers,bench:mixed")
        self._lttng("start")
        yield
        # It never ends after a kill in mid-record. What is then missing counts as lost.
        with contextlib.suppress(Failure):
            self._lttng("destroy")

    def read_back(self) -> tuple[int, int]:
        return self.count("babeltrace2 log | sed 's/ }$//' | tr -d '=,\"' | tr -s ' '"), 0

    def decode(self, output: str = os.devnull) -> Result | None:
        return self.shop.stopwatch(str(shutil.which("babeltrace2")), "log", output=output)


# The class, the probe, the title, and the calls that a run to a file makes.
KINDS: dict[str, tuple[type[TextLogger], str, str, int]] = {
    "wakelog": (Wakelog, "wakelog", "wakelog", 10_000_000),
    "quill": (TextLogger, "quill", "Quill", 5_000_000),
    "lttng": (Lttng, "lttng", "LTTng-UST", 2_000_000),
    "spdlog": (TextLogger, "spdlog", "spdlog", 5_000_000),
    "fprintf": (TextLogger, "fprintf", "`fprintf`", 5_000_000),
    "fflush": (TextLogger, "fflush", "`fprintf` and `fflush`", 300_000),
    "braces": (Wakelog, "braces", "a brace site", 1_000_000),
    "vlog": (Wakelog, "vlog", "`wake_vlog`", 1_000_000),
    "print": (PrintingWakelog, "wakelog", "wakelog with `p`", 1_000_000),
}
PEERS = ["wakelog", "quill", "lttng", "spdlog", "fprintf", "fflush"]


@functools.cache
def find(shop: Workshop, key: str) -> TextLogger:
    """The logger, whose `missing` says why it cannot run, or is None."""
    kind, name, title, stream_calls = KINDS[key]
    logger = kind(shop, name, title, stream_calls)
    try:
        logger.prepare()
    except Missing as reason:
        logger.missing = str(reason)
    return logger


def compare(
    shop: Workshop,
    keys: list[str],
    measure: Callable[[TextLogger], Result],
    rounds: int | None = None,
) -> Comparison:
    """Interleaves measure(logger) for those of the loggers that can run."""
    loggers = {key: find(shop, key) for key in keys}
    ready = {key: logger for key, logger in loggers.items() if not logger.missing}
    return shop.interleave({key: functools.partial(measure, ready[key]) for key in ready}, rounds)
