"""The program calls nothing whose result depends on the CPU or on the standard library's version."""

import collections
import os
import re
from collections.abc import Iterator

from linters.tree import Tree

# sqrt, floor, fmod, frexp and their like are exact, so they may be called.
INEXACT = re.compile(r"_*(ZGV\w+_)?c?(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow"
                     r"|cbrt|hypot|erfc?|[lt]gamma|[jy][01n])[fl]?(_r|_finite)?|c(abs|arg|sqrt)[fl]?")
# OpenVDB's headers bring these in, with virtual methods that rotate a map or ask whether it scales evenly.
EXEMPT = {"src/formats/volume/vdb_module.cpp": {"pow", "sin", "cos", "sincos"}}
# These are templates, which leave no symbol to find.
UNSPECIFIED = re.compile(r"\bstd::(ranges::)?(\w+_distribution|generate_canonical|shuffle|sample"
                         r"|random_device|default_random_engine|rand)\b")


def check(tree: Tree) -> Iterator[str]:
    objects = collections.defaultdict(list)
    for path in tree.cpp_files("src/", "cli/"):
        for number, line in enumerate(tree.text(path).splitlines(), 1):
            if found := UNSPECIFIED.search(line):
                yield f"{path}:{number}: {found[0]} differs between standard libraries"
        if path.endswith(".cpp"):
            command = tree.compile_commands[path]
            objects["build/" + command[command.index("-o") + 1]].append(path)
    for compiled, sources in objects.items():
        listed = tree.run("nm", "-u", "--format=just-symbols", compiled)
        if listed.returncode != 0:
            yield listed.stdout
        place = os.path.commonpath(sources)
        symbols = set(listed.stdout.split()) - EXEMPT.get(place, set())
        for symbol in filter(INEXACT.fullmatch, sorted(symbols)):
            yield f"{place}: calls libm's {symbol}, which differs between CPUs; use simd/maths.h"
