"""Programs with thousands of sites, for start-up time and the size of a site."""

import functools
import os
import signal
from pathlib import Path

from .workshop import ROOT, Word, Workshop

PART_SITES = 3000
COMPILE = [os.environ.get("CC", "cc"), "-O2", f"-I{ROOT / 'include'}"]

# Deaths of this many records each, which together pass the room for ended traces.
DEATHS, DEATH_RECORDS = 66, 4096

MAIN = """
#include <signal.h>
#include <stdlib.h>
#include <wakelog.h>

int main(int argc, char **argv)
{
    for (int i = argc > 1 ? atoi(argv[1]) : 1; i > 0; i--)
        WAKE_INFO("port %d state %u lid %#x", i, i & 7, i & 0xffff);
    return argc > 1 ? raise(SIGKILL) : 0;
}
"""


def part_source() -> str:
    """Functions of ten sites. Calls stand between them, so that no two sites share their work."""
    lines = ['#define WAKE_MODULE "part_0"', "#include <wakelog.h>", "int next_port(void);"]
    for function in range(PART_SITES // 10):
        lines += [f"__attribute__((used)) static void sweep_{function}(void)", "{", "int i;"]
        for step in range(function * 10, function * 10 + 10):
            message = f"step {step}: port %d state %u lid %#x"
            lines += [f'i = next_port(); WAKE_DEBUG("{message}", i, i & 7, i & 0xffff);']
        lines += ["next_port();", "}"]
    return "\n".join(lines) + "\n"


def write(shop: Workshop, name: str, text: str) -> Path:
    return shop.write(name, [text])


@functools.cache
def part_assembly(shop: Workshop, *flags: str) -> str:
    return shop.run(*COMPILE, *flags, "-S", "-o", "-", write(shop, "part.c", part_source()))


@functools.cache
def part_object(shop: Workshop, number: int, *flags: str) -> Path:
    """Assembling a copy under another module's name is far quicker than compiling one."""
    text = part_assembly(shop, *flags).replace("part_0", f"part_{number}")
    output = shop.private / f"part_{number}{''.join(flags)}.o"
    shop.run(*COMPILE, "-c", "-o", output, write(shop, "part.s", text))
    return output


def link(shop: Workshop, name: str, *sources: Word) -> Path:
    folder = shop.program("wakelog/libwakelog.so").parent
    output = shop.private / name
    shop.run(*COMPILE, "-o", output, *sources, f"-L{folder}", f"-Wl,-rpath,{folder}", "-lwakelog")
    return output


@functools.cache
def costs_program(shop: Workshop) -> Path:
    """programs/costs.c, with one part of sites that never run"""
    sources = ROOT / "bench/programs/costs.c", ROOT / "bench/probe/instructions.c"
    flags = "-D_GNU_SOURCE", f"-I{ROOT / 'bench/probe'}"
    return link(shop, "costs", *flags, *sources, part_object(shop, 0))


@functools.cache
def program(shop: Workshop, parts: int) -> Path:
    """With an argument it records that many messages and is killed; else one, and exits."""
    main = write(shop, "main.c", MAIN + "int next_port(void) { return 0; }")
    return link(shop, f"sites_{parts}", main, *(part_object(shop, n) for n in range(parts)))


@functools.cache
def empty_program(shop: Workshop) -> Path:
    output = shop.private / "empty"
    shop.run(*COMPILE, "-o", output, write(shop, "empty.c", "int main(void) { return 0; }\n"))
    return output


def fill_trace_folder(shop: Workshop) -> None:
    """Leaves more dead traces than the folder has room for."""
    shop.clear()
    for _ in range(DEATHS):
        shop.run(program(shop, 1), DEATH_RECORDS, status=-signal.SIGKILL)


def section_bytes(shop: Workshop, path: Path) -> tuple[int, int]:
    """The bytes of code, and of everything else that is loaded."""
    code = data = 0
    lines = shop.run("objdump", "--section-headers", "--wide", path).splitlines()
    for line in (line for line in lines if "ALLOC" in line):
        size = int(line.split()[2], 16)
        code, data = (code + size, data) if "CODE" in line else (code, data + size)
    return code, data


def bytes_per_site(shop: Workshop) -> list[float]:
    with_sites = section_bytes(shop, part_object(shop, 0))
    without = section_bytes(shop, part_object(shop, 0, "-DWAKE_DISABLE"))
    return [(more - less) / PART_SITES for more, less in zip(with_sites, without)]
