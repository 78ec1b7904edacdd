"""clang-tidy on every source, quickly.

Most of its time goes to the standard headers, so many sources share one translation unit. A source that has
passed is remembered by its content and that of its headers, so every checkout shares the results.
"""

import concurrent.futures
import glob
import hashlib
import os
import pathlib
import re
import tempfile
from collections.abc import Iterator

from linters.tree import INCLUDE_FOLDERS, Tree

SOURCES_A_UNIT = 24
BASELINE_FOLDERS = ["/usr/include/hypre", "/usr/include/*-linux-gnu/mpi"]
# The name that an unindented line declares, as clang-format lays code out.
DECLARED = re.compile(r"^(?!namespace|using namespace|template|[A-Z_]+\()(?=\w)"
                      r"[^=({;\n]*?(?<!::)\b(\w+)(?: final)?(?: : | =| ?[({;\[])", re.MULTILINE)
STANDS_ALONE = re.compile(r'^#(define|include "simd/dispatch.h")', re.MULTILINE)
SHARED_PREAMBLE = '#include "render/kernel.inl"'
FINDING = re.compile(r"^(?=\S.*:\d+:\d+: (?:error|warning): )", re.MULTILINE)
MISSING_HEADER = re.compile(r"'([^']+)' file not found")


def compiler_flags(tree: Tree) -> list[str]:
    command = tree.compile_commands["cli/main.cpp"]
    libraries = sorted({f"-isystem{path}" for words in tree.compile_commands.values()
                        for flag, path in zip(words, words[1:]) if flag == "-isystem"})
    libraries += [f"-isystem{path}" for folder in BASELINE_FOLDERS for path in glob.glob(folder)]
    # A kernel's text is the same for every instruction set, so one of them is enough.
    return ["-std=c++20", "-w", "-DHWY_COMPILE_ONLY_SCALAR", '-DFIELDBAKE_SOURCE="."',
            "-isystembuild/generated", *libraries,
            *(flag for flag in command if flag.startswith("-D") and flag != "-DNDEBUG"),
            *(f"-I{folder}" for folder in INCLUDE_FOLDERS)]


def pack(tree: Tree, sources: list[str]) -> list[list[str]]:
    """Puts sources together wherever their names do not clash, unless they set macros.

    Of the kernels, only the renderer's can share a unit.
    """
    units: list[tuple[list[str], set[str]]] = []
    alone = []
    kernels = [source for source in sources
               if source.startswith("src/") and SHARED_PREAMBLE in tree.text(source)]
    for source in sources:
        if source in kernels:
            continue
        if source.startswith("scripts/") or STANDS_ALONE.search(tree.text(source)):
            alone.append([source])
            continue
        names = set(DECLARED.findall(tree.text(source)))
        for members, taken in units:
            if len(members) < SOURCES_A_UNIT and not names & taken:
                members.append(source)
                taken.update(names)
                break
        else:
            units.append(([source], names))
    return ([kernels] if kernels else []) + [members for members, _ in units] + alone


class Tidy:
    def __init__(self, tree: Tree):
        self.tree = tree
        self.flags = compiler_flags(tree)
        caches = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache")
        self.cache = caches / "fieldbake-tidy"
        self.cache.mkdir(parents=True, exist_ok=True)
        self.setup = [tree.run("clang-tidy", "--version").stdout.split("Host CPU")[0], *self.flags,
                      tree.text(".clang-tidy"), pathlib.Path(__file__).read_text("utf-8")]

    def stamp(self, source: str) -> pathlib.Path:
        """The file that exists once this source has passed."""
        contents = [(path, self.tree.text(path)) for path in self.tree.closure(source)]
        return self.cache / hashlib.sha256(repr([self.setup, contents]).encode()).hexdigest()

    def lint(self, sources: list[str]) -> list[str]:
        stamps = [self.stamp(source) for source in sources]
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
            unit.writelines(f'#include "{self.tree.root / source}"\n' for source in sources)
            unit.flush()
            done = self.tree.run("clang-tidy", "--quiet", "--config-file=.clang-tidy", "--header-filter=.*",
                                 unit.name, "--", *self.flags)
        if done.returncode == 0:
            for stamp in stamps:
                stamp.touch()
            return []
        if "clang-diagnostic-error" in done.stdout and len(sources) > 1:
            # They may only have clashed with each other.
            return self.lint(sources[:len(sources) // 2]) + self.lint(sources[len(sources) // 2:])
        missing = MISSING_HEADER.search(done.stdout)
        if missing and sources[0].startswith("scripts/benchmarks/"):
            print(f"{sources[0]}: not linted, as {missing[1]} is not installed")
            return []
        output = done.stdout.replace(f"{self.tree.root}/", "")
        return [finding.rstrip() for finding in FINDING.split(output)[1:]] or [f"{sources}: {output}"]


def check(tree: Tree) -> Iterator[str]:
    tidy = Tidy(tree)
    sources = [path for path in tree.files if path.endswith(".cpp") and not tidy.stamp(path).exists()]
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for findings in pool.map(tidy.lint, pack(tree, sources)):
            yield from findings
