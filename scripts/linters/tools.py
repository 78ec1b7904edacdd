"""The linters that are another program, run over a list of files."""

from collections.abc import Iterator

from linters.tree import Tree


def complaints(tree: Tree, command: str, files: list[str]) -> Iterator[str]:
    if files and (done := tree.run(*command.split(), *files)).returncode != 0:
        yield done.stdout.rstrip()


def clang_format(tree: Tree) -> Iterator[str]:
    for output in complaints(tree, "clang-format --dry-run --Werror --ferror-limit=1", tree.cpp_files()):
        yield output + "\n`clang-format -i FILE` mends these."


def shellcheck(tree: Tree) -> Iterator[str]:
    return complaints(tree, "shellcheck --format=gcc", tree.scripts("sh", ".sh"))


def flake8(tree: Tree) -> Iterator[str]:
    return complaints(tree, "flake8", tree.scripts("python", ".py"))


def mypy(tree: Tree) -> Iterator[str]:
    files = [path for path in tree.scripts("python", ".py") if not path.startswith("tests/")]
    return complaints(tree, "mypy --strict --scripts-are-modules", files)
