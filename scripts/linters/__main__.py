"""Runs the linters named on the command line, or all of them."""

import pathlib
import sys
import time

from linters import layers, libm, tidy, tools
from linters.tree import Tree

LINTERS = {"format": tools.clang_format, "shell": tools.shellcheck, "flake8": tools.flake8,
           "mypy": tools.mypy, "layers": layers.check, "libm": libm.check, "tidy": tidy.check}


def main(names: list[str]) -> int:
    if not set(names) <= set(LINTERS):
        print(f"usage: scripts/lint [{'|'.join(LINTERS)}]...", file=sys.stderr)
        return 2
    tree = Tree(pathlib.Path(__file__).resolve().parents[2])
    failed = False
    for name in names or LINTERS:
        start = time.monotonic()
        findings = list(dict.fromkeys(LINTERS[name](tree)))
        verdict = f"{name}: {'FAILED' if findings else 'ok'} in {time.monotonic() - start:.0f} s"
        print(*findings, verdict, sep="\n", flush=True)
        failed |= bool(findings)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
