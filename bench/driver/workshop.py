"""Builds the probes, and runs commands in folders of the benchmark's own."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Word = str | int | Path
Variables = Mapping[str, str]
Result = dict[str, float]
Rounds = list[Result]
Comparison = dict[str, Rounds]


class Failure(Exception):
    """A command failed, or the messages read back were not those logged."""


class Missing(Exception):
    """Something that a figure needs is not on this machine."""


def numbers(text: str) -> Result:
    """Reads the NAME=VALUE words that the probes and tools print."""
    return {name: float(value) for name, value in (word.split("=") for word in text.split())}


class Workshop(contextlib.ExitStack):
    def __init__(self, build: Path, rounds: int, with_peers: bool) -> None:
        super().__init__()
        self.build, self.rounds, self.with_peers = build, rounds, with_peers
        self._built: set[str] = set()

        # Logs go to the disk that holds the build; traces to memory, as by default.
        build.mkdir(parents=True, exist_ok=True)
        self.private = self._temporary_folder(build)
        self.files = self.private / "files"
        self.files.mkdir()
        self.traces = self._temporary_folder("/dev/shm")
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("WAKELOG", "MTL_LOG", "LTTNG"))
        }
        self.environment.update(WAKELOG_DIR=str(self.traces), LC_ALL="C")

        self.run("cmake", f"-S{ROOT}/bench", f"-B{build}", "-GNinja", "-DCMAKE_BUILD_TYPE=Release")
        self.probes = (build / "probes.txt").read_text().split()
        lines = (build / "versions.txt").read_text().splitlines()
        self.versions = dict(line.split(" ") for line in lines)

    def _temporary_folder(self, parent: Path | str) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="wakelog-bench-", dir=parent)
        return Path(self.enter_context(folder))

    def run(self, *command: Word, status: int = 0, variables: Variables | None = None) -> str:
        """Returns what it printed. The variables are added to its environment."""
        words = [str(word) for word in command]
        result = subprocess.run(
            words,
            cwd=self.files,
            env={**self.environment, **(variables or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != status:
            raise Failure(
                f"{' '.join(words)} ended with {result.returncode}\n{result.stdout}{result.stderr}"
            )
        return result.stdout

    @contextlib.contextmanager
    def running(
        self, *command: Word, variables: Variables | None = None
    ) -> Iterator[subprocess.Popen[str]]:
        """A program that has printed its first line. Its input closes when the block ends."""
        with subprocess.Popen(
            [str(word) for word in command],
            cwd=self.files,
            env={**self.environment, **(variables or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as program:
            if not program.stdout or not program.stdout.readline():
                raise Failure(f"{command[0]} did not start")
            yield program

    def write(self, name: str, lines: Iterable[str]) -> Path:
        path = self.private / name
        path.write_text("".join(f"{line}\n" for line in lines))
        return path

    def shell(self, script: str, *arguments: Word) -> str:
        return self.run("bash", "-o", "pipefail", "-c", script, "bash", *arguments)

    def program(self, target: str, path: str | None = None) -> Path:
        """The path of a target, brought up to date."""
        if target not in self._built:
            self.run("cmake", "--build", self.build, "--target", target)
            self._built.add(target)
        return self.build / (path or target)

    @property
    def wakelog(self) -> Path:
        return self.program("wakelog_command", "wakelog/wakelog")

    def clear(self) -> None:
        for folder in self.files, self.traces:
            shutil.rmtree(folder)
            folder.mkdir(mode=0o700)

    def stopwatch(
        self,
        *command: Word,
        times: int = 1,
        output: str = os.devnull,
        within: Sequence[str] = (),
        variables: Variables | None = None,
    ) -> Result:
        stopwatch = self.program("stopwatch")
        return numbers(self.run(*within, stopwatch, times, output, *command, variables=variables))

    def interleave(
        self, measures: Mapping[str, Callable[[], Result]], rounds: int | None = None
    ) -> Comparison:
        """Calls each of {name: function} once a round, and gives {name: [results]}."""
        results: Comparison = {name: [] for name in measures}
        order = list(measures)
        for _ in range(min(self.rounds, rounds or self.rounds)):
            for name in order:
                results[name].append(measures[name]())
            order.reverse()
        return results
