"""A checkout's files, what they include, and how they are compiled. Paths are relative to its root."""

import functools
import json
import os
import pathlib
import re
import shlex
import subprocess
import tempfile

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
INCLUDE_FOLDERS = ["src", "tests"]


def sources_in(unit: str) -> list[str]:
    """CMake compiles many sources together, from a file that only includes them."""
    if not unit.endswith("_cxx.cxx"):
        return [unit]
    return [found[2] for found in INCLUDE.finditer(pathlib.Path(unit).read_text("utf-8"))]


class Tree:
    def __init__(self, root: pathlib.Path):
        self.root = root
        # To an empty repository every file that is not ignored is new, even where the tree has no .git.
        with tempfile.TemporaryDirectory() as empty:
            self.run("git", "init", "--bare", empty)
            listed = self.run("git", f"--git-dir={empty}", "--work-tree=.", "ls-files", "-z", "--others",
                              "--exclude-standard")
        if listed.returncode != 0:
            raise SystemExit(listed.stdout)
        self.files = sorted({path for path in listed.stdout.split("\0") if (root / path).is_file()})

    def run(self, *command: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(command, cwd=self.root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace")

    @functools.cache
    def text(self, path: str) -> str:
        return (self.root / path).read_text("utf-8", errors="replace")

    def cpp_files(self, *folders: str) -> list[str]:
        return [path for path in self.files
                if path.endswith((".cpp", ".h", ".inl")) and path.startswith(folders or "")]

    def scripts(self, language: str, extension: str) -> list[str]:
        def has_shebang(path: str) -> bool:
            return "." not in os.path.basename(path) and bool(re.match(f"#!.*{language}", self.text(path)))
        return [path for path in self.files if path.endswith(extension) or has_shebang(path)]

    @functools.cache
    def includes(self, path: str) -> list[tuple[int, str, bool]]:
        """Each include's line, its target, and whether that is one of the tree's own files."""
        includes = []
        for number, line in enumerate(self.text(path).splitlines(), 1):
            if found := INCLUDE.match(line):
                folders = ([os.path.dirname(path)] if found[1] == '"' else []) + INCLUDE_FOLDERS
                targets = (os.path.normpath(os.path.join(folder, found[2])) for folder in folders)
                own = next((target for target in targets if (self.root / target).is_file()), None)
                includes.append((number, own or found[2], own is not None))
        return includes

    def closure(self, path: str) -> list[str]:
        """The file, and all of the tree's files that it includes, however indirectly."""
        reached = [path]
        for file in reached:
            reached += sorted({target for _, target, own in self.includes(file) if own} - set(reached))
        return reached

    @functools.cached_property
    def compile_commands(self) -> dict[str, list[str]]:
        """The compiler's arguments for each source, once the program's objects are up to date."""
        built = self.run("scripts/build", "fieldbake")
        if built.returncode != 0:
            raise SystemExit(built.stdout)
        entries = json.loads(self.text("build/compile_commands.json"))
        return {os.path.relpath(source, self.root): shlex.split(entry["command"])
                for entry in entries for source in sources_in(entry["file"])}
