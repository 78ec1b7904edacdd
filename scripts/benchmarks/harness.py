"""What every job uses: building, installing and timing."""

import dataclasses
import importlib
import os
import pathlib
import pkgutil
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SCENES = HERE / "scenes"
PROGRAM = pathlib.Path(os.environ.get("FIELDBAKE", ROOT / "build" / "fieldbake")).resolve()

Argument = str | int | float | pathlib.Path


class Failure(Exception):
    """A job could not be measured."""


@dataclasses.dataclass(frozen=True)
class Usage:
    """What a whole process took."""

    user: float  # seconds of CPU, over all threads
    wall: float  # seconds
    memory: int  # peak resident bytes
    output: str = ""

    def scaled(self, factor: float) -> "Usage":
        """The times for `factor` times the work, for a peer too slow to be given all of it."""
        return dataclasses.replace(self, user=self.user * factor, wall=self.wall * factor)


@dataclasses.dataclass(frozen=True)
class Row:
    """One comparison. The ratio is the peer's time over fieldbake's, so that more is better."""

    work: str
    peer: str
    ours: Usage
    theirs: Usage
    clock: Literal["user", "wall"] = "user"
    note: str = ""  # where the work is not equal


@dataclasses.dataclass(frozen=True)
class Bench:
    """A job's empty folder, in which all of its commands run."""

    folder: pathlib.Path
    runs: int

    def run(self, *command: Argument, code: int = 0) -> str:
        """Runs a command once, and returns its standard output."""
        return run(command, self.folder, code)

    def time(self, *command: Argument, code: int = 0, runs: int | None = None) -> Usage:
        """The least of each figure over several runs."""
        tries = [self._time_once(command, code) for _ in range(runs or self.runs)]
        return Usage(min(one.user for one in tries), min(one.wall for one in tries),
                     min(one.memory for one in tries), tries[-1].output)

    def fieldbake(self, *arguments: Argument, threads: int = 1, code: int = 0,
                  runs: int | None = None) -> Usage:
        """Times a fieldbake command that reads scenes."""
        return self.time(PROGRAM, *arguments, "--threads", threads, code=code, runs=runs)

    def compile(self, source: str, *flags: str) -> pathlib.Path:
        """Builds a file of baselines/ for this very CPU, and returns the program."""
        program = self.folder / pathlib.Path(source).stem
        self.run(os.environ.get("CXX", "g++"), "-std=gnu++20", "-O3", "-march=native",
                 HERE / "baselines" / source, "-o", program, *flags)
        return program

    def python_peer(self, module: str, tolerance: float) -> tuple[Usage, float]:
        """Runs a module of baselines/, which prints its times and then how far it is from our result."""
        usage = self.time("env", f"PYTHONPATH={HERE.parent}", "/usr/bin/python3", "-B", "-m",
                          f"benchmarks.baselines.{module}", runs=1)
        user, wall, error = map(float, usage.output.split())
        if not error <= tolerance:
            raise Failure(f"the two results differ by {error:g}")
        return dataclasses.replace(usage, user=user, wall=wall), error

    def _time_once(self, command: Sequence[Argument], code: int) -> Usage:
        # A child's peak memory starts at its parent's, so the small GNU time stands between.
        peak = self.folder / "peak-memory"
        user, wall = children_user_time(), time.perf_counter()
        output = self.run("/usr/bin/time", "--quiet", "--format=%M", f"--output={peak}", *command, code=code)
        wall, user = time.perf_counter() - wall, children_user_time() - user
        return Usage(user, wall, int(peak.read_text()) * 1024, output)


@dataclasses.dataclass(frozen=True)
class Job:
    summary: str
    packages: Sequence[str]
    measure: Callable[[Bench], Iterable[Row]]


def find_jobs() -> dict[str, Job]:
    names = sorted(module.name for module in pkgutil.iter_modules([str(HERE)]))
    modules = {name: importlib.import_module(f"benchmarks.{name}") for name in names}
    return {name: Job((module.__doc__ or "").split("\n")[0], module.PACKAGES, module.measure)
            for name, module in modules.items() if hasattr(module, "measure")}


def children_user_time() -> float:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime


def run(command: Sequence[Argument], folder: pathlib.Path = ROOT, code: int = 0) -> str:
    words = [str(word) for word in command]
    # The user's cache would leave later runs nothing to do, and its size limit would trim a job's own.
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("FIELDBAKE_CACHE")}
    try:
        done = subprocess.run(words, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != code:
        raise Failure(f"{shlex.join(words)} exited with {done.returncode}\n{done.stderr[-2000:]}")
    return done.stdout


def build_fieldbake() -> str:
    """Returns its version. A program named by FIELDBAKE is taken as it is."""
    program = PROGRAM if "FIELDBAKE" in os.environ else ROOT / "scripts" / "run"
    return run([program, "--version"]).splitlines()[0]


def install(packages: Sequence[str]) -> None:
    """Installs whichever of these Debian packages, and of the harness's own, are missing."""
    statuses = run(["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n"]).splitlines()
    missing = [name for name in ["time", *packages] if f"{name} installed" not in statuses]
    if missing:
        print(f"installing {' '.join(missing)}", file=sys.stderr)
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        if os.geteuid() != 0:
            apt.insert(0, "sudo")
        run([*apt, "update"])
        run([*apt, "install", "--yes", "--no-install-recommends", *missing])
