"""A folder includes only from the rows below its own, and a library is included only in its home."""

import re
from collections.abc import Iterator

from linters.tree import Tree

ROWS = ["cli", "pipeline", "render", "scene trace", "light", "fog", "field camera bake", "geometry solve",
        "material diff", "schema", "formats", "core", "simd"]
DEPTH = {folder: depth for depth, row in enumerate(ROWS) for folder in row.split()}

# The first pattern that matches decides. fmt and nlohmann-json are common words, at home anywhere.
HOMES = {
    r"CLI/": "cli",
    r"(oneapi/)?tbb/flow_graph": "pipeline",
    r"(oneapi/)?tbb/task_arena": "core pipeline",
    r"(oneapi/)?tbb\b|xxh": "core",
    r"embree|rtcore": "geometry",
    r"yaml-cpp/": "scene",
    r"OpenEXR/|Imath|Imf|Iex|openvdb/|spng|stb|tiny|libdeflate|libexif|zlib": "formats",
    r"draco/|meshoptimizer|webp/": "formats",
    r"hwy/": "simd",
}
# Compiling a kernel for each instruction set takes Highway's headers into the kernel's own source.
KERNEL_HEADERS = ("src/simd/dispatch.h", "src/simd/one_lane.h")


def folder_of(path: str) -> str:
    return path.removeprefix("src/").split("/")[0]


def home_of(header: str) -> list[str]:
    return next((home.split() for pattern, home in HOMES.items() if re.match(pattern, header)), [])


def libraries_behind(tree: Tree, header: str) -> list[str]:
    return [target for path in tree.closure(header) if path not in KERNEL_HEADERS
            for _, target, is_own in tree.includes(path) if not is_own and home_of(target)]


def fault_in(tree: Tree, folder: str, target: str, is_own: bool) -> str | None:
    if not is_own:
        home = home_of(target)
        return f"that library's home is {' or '.join(home)}" if home and folder not in home else None
    other = folder_of(target)
    if other == folder:
        return None
    if DEPTH.get(other, -1) <= DEPTH[folder]:
        return f"{other} is not below it"
    libraries = libraries_behind(tree, target)
    return f"that takes {libraries[0]} out of its home" if libraries else None


def check(tree: Tree) -> Iterator[str]:
    for path in tree.cpp_files("src/", "cli/"):
        if folder_of(path) not in DEPTH:
            yield f"{path}: its folder has no row in scripts/linters/layers.py"
            continue
        for line, target, is_own in tree.includes(path):
            if fault := fault_in(tree, folder_of(path), target, is_own):
                yield f"{path}:{line}: {folder_of(path)} includes {target} here, but {fault}"
