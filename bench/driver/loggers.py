"""How each logger is run, and how its messages are read back and counted."""

import contextlib
import functools
import json
import shutil
import signal
import struct
import subprocess
import time

from .workshop import Failure, Missing, numbers

# Enough to go round a trace of the default size.
LAP_CALLS = 600_000


class TextLogger:
    """Writes lines to the file "log"."""

    warm_up = 0
    within = ()
    variables = {}

    def __init__(self, shop, name, title, stream_calls=1_000_000):
        self.shop, self.name, self.stream_calls = shop, name, stream_calls
        self.title = f"{title} {shop.versions.get(name, '')}".strip()

    def prepare(self):
        if self.name not in self.shop.probes:
            raise Missing("not installed")

    @contextlib.contextmanager
    def session(self):
        """Messages are ready to be read when it ends."""
        self.shop.clear()
        yield

    def probe(self, mode, warm_up, samples, size):
        return [self.shop.program(f"probe_{self.name}"), mode, "log", warm_up, samples, size]

    def read_back(self):
        """The number of whole messages, and the number that the logger says it overwrote."""
        return self.count("cat log"), 0

    def count(self, reader, *arguments):
        counter = self.shop.program("count")
        counts = numbers(self.shop.shell(f'{reader} | "$1"', counter, *arguments))
        if counts["wrong"]:
            raise Failure(f"{self.title}: {counts['wrong']:.0f} messages came back wrong")
        return int(counts["whole"])

    def require_all(self, calls, whole, overwritten=0):
        if whole + overwritten != calls or (calls and not whole):
            raise Failure(
                f"{self.title}: {calls:.0f} calls, but {whole} messages came back "
                f"and {overwritten} were counted as overwritten"
            )

    def measure(self, mode, samples, size, warm_up=None):
        command = self.probe(mode, self.warm_up if warm_up is None else warm_up, samples, size)
        with self.session():
            result = numbers(self.shop.run(*self.within, *command, **self.variables))
        self.require_all(result["calls"], *self.read_back())
        return result

    def lost_when_killed(self, microseconds):
        command = self.probe("killed", 0, microseconds, 20)
        with self.session():
            self.shop.run(*self.within, *command, status=-signal.SIGKILL, **self.variables)
        (completed,) = struct.unpack("i", (self.shop.files / "completed").read_bytes())
        # The call that was under way may have left its message too.
        return max(0, completed - self.read_back()[0])

    def write_stream(self, *command):
        return self.shop.stopwatch(*command, within=self.within, **self.variables)

    def to_file(self, calls=None):
        """Times a whole process that leaves every message in a file."""
        calls = calls or self.stream_calls
        with self.session():
            result = self.write_stream(*self.probe("stream", 0, 1, calls))
        self.require_all(calls, self.count_stream())
        size = sum(path.stat().st_size for path in self.shop.files.rglob("*") if path.is_file())
        result.update(rate=calls / result["seconds"], bytes=size / calls)
        if decoded := self.decode():
            result.update(decode=calls / decoded["seconds"], decoding=decoded)
        return result

    def count_stream(self):
        return self.read_back()[0]

    def decode(self):
        """Times turning the file into full lines, if it is not text already."""
        return None


class Wakelog(TextLogger):
    warm_up = LAP_CALLS

    def read_back(self):
        wakelog = self.shop.wakelog
        notices = self.shop.shell('"$1" show --json | sed \'/"format":/d\'', wakelog)
        events = map(json.loads, notices.splitlines())
        overwritten = sum(event["count"] for event in events if event["kind"] == "lost")
        return self.count('"$2" show --bare', wakelog), overwritten

    def write_stream(self, *command):
        return super().write_stream(self.shop.wakelog, "record", "-o", "log.wakez", "--", *command)

    def count_stream(self):
        return self.count('"$2" show --bare ./log.wakez', self.shop.wakelog)

    def decode(self, output="/dev/null"):
        return self.shop.stopwatch(self.shop.wakelog, "show", "./log.wakez", output=output)


class PrintingWakelog(TextLogger):
    variables = {"WAKELOG": "+p", "WAKELOG_OUTPUT": "./log"}


class Lttng(TextLogger):
    """Its daemon runs in namespaces of its own, so that neither it nor the probe meets another."""

    variables = {"LTTNG_UST_ALLOW_BLOCKING": 1}
    DAEMON = (
        "mount -t tmpfs run /run && mount -t tmpfs shm /dev/shm && "
        "exec lttng-sessiond --quiet --no-kernel --group=root"
    )

    def prepare(self):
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
        self.within = ["nsenter", f"--target={daemon.pid}", "--user", "--mount", "--net"]
        self.within += ["--preserve-credentials", f"--wdns={self.shop.files}"]
        self._await(daemon)

    def _await(self, daemon):
        deadline = time.monotonic() + 20
        while daemon.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
            with contextlib.suppress(Failure):
                # Before the mounts are in place this would ask the machine's own daemon.
                self.shop.run("grep", "-qx", "lttng-sessiond", f"/proc/{daemon.pid}/comm")
                self._lttng("list")
                return
        raise Missing("no private session daemon: it needs user namespaces")

    def _lttng(self, *words):
        self.shop.run(*self.within, "lttng", "--no-sessiond", *words)

    @contextlib.contextmanager
    def session(self):
        self.shop.clear()
        self._lttng("create", "bench", f"--output={self.shop.files / 'log'}")
        self._lttng("enable-channel", "-u", "--subbuf-size=2M", "--blocking-timeout=inf", "main")
        self._lttng("enable-event", "-u", "-c", "main", "bench:integers,bench:mixed")
        self._lttng("start")
        yield
        self._lttng("destroy")

    def read_back(self):
        return self.count("babeltrace2 log | sed 's/ }$//' | tr -d '=,\"' | tr -s ' '"), 0

    def decode(self):
        return self.shop.stopwatch(shutil.which("babeltrace2"), "log")


KINDS = {
    "wakelog": (Wakelog, "wakelog", "wakelog", 10_000_000),
    "quill": (TextLogger, "quill", "Quill"),
    "lttng": (Lttng, "lttng", "LTTng-UST"),
    "spdlog": (TextLogger, "spdlog", "spdlog"),
    "fprintf": (TextLogger, "fprintf", "`fprintf`", 10_000_000),
    "fflush": (TextLogger, "fflush", "`fprintf` and `fflush`"),
    "vlog": (Wakelog, "vlog", "`wake_vlog`"),
    "print": (PrintingWakelog, "wakelog", "wakelog with `p`"),
}
PEERS = ["wakelog", "quill", "lttng", "spdlog", "fprintf", "fflush"]


@functools.cache
def find(shop, key):
    """The logger, whose `missing` says why it cannot run, or is None."""
    kind, *arguments = KINDS[key]
    logger = kind(shop, *arguments)
    logger.missing = None
    try:
        logger.prepare()
    except Missing as reason:
        logger.missing = str(reason)
    return logger


def compare(shop, keys, measure, rounds=None):
    """Interleaves measure(logger) for those of the loggers that can run."""
    loggers = {key: find(shop, key) for key in keys}
    return shop.interleave(
        {key: functools.partial(measure, l) for key, l in loggers.items() if not l.missing}, rounds
    )
