"""The measurements as Markdown."""

import os
import pathlib
import platform
import re
from collections.abc import Sequence

from benchmarks.harness import Row


def figure(value: float) -> str:
    """Three significant digits, or a whole number where that has as many."""
    return f"{value:,.0f}" if round(value, 1) >= 100 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(seconds * 1000)} ms"


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
            f"{memory / 2**30:.0f} GiB, {platform.freedesktop_os_release()['PRETTY_NAME']}")


def cells(row: Row) -> list[str]:
    both = row.ours, row.theirs
    ours, theirs = (usage.user if row.clock == "user" else usage.wall for usage in both)
    ratio = figure(theirs / ours) if ours > 0 else "too quick to time"
    return [row.work, row.peer,
            " / ".join(duration(usage.user) for usage in both),
            " / ".join(duration(usage.wall) for usage in both),
            " / ".join(f"{figure(usage.memory / 2**20)} MiB" for usage in both),
            ratio + (" (wall)" if row.clock == "wall" else "")]


def markdown(rows: Sequence[Row], version: str, runs: int) -> str:
    heading = ["work", "peer", "user CPU", "wall time", "peak memory", "ratio"]
    table = [heading, ["---"] * len(heading), *map(cells, rows)]
    return "\n".join([
        f"{version} on {hardware()}. Whole processes, best of {runs}.",
        "Each pair is fieldbake / peer; the ratio is the peer's user CPU time over fieldbake's.",
        "",
        *(f"| {' | '.join(line)} |" for line in table),
        "",
        *(f"- {row.work}: {row.note}" for row in rows if row.note)])
