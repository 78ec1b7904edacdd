"""Every linter passes a small clean checkout, and finds a fault that is put into it."""

import json
import os
import shutil
import sys
import unittest.mock

from support.program import ROOT, ProgramTest

sys.path.insert(0, str(ROOT / "scripts"))
from linters.__main__ import LINTERS  # noqa: E402
from linters.tree import Tree  # noqa: E402

TOOLS = ["git", "clang-format", "clang-tidy", "flake8", "mypy", "shellcheck"]


@unittest.skipUnless(all(map(shutil.which, TOOLS)), "needs `scripts/setup lint`")
class LintTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name in [".clang-format", ".clang-tidy", ".flake8", ".gitignore"]:
            shutil.copy(ROOT / name, self.folder)
        self.enterContext(unittest.mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "build")))
        self.write("src/core/number.h", "#pragma once\n\ninline int* nothing() { return nullptr; }\n")
        self.write("src/scene/view.h", '#include "core/number.h"\n')
        self.write("src/scene/view.cpp", '#include "scene/view.h"\n')
        self.write("cli/main.cpp", "int main() {}\n")
        self.write("scripts/tool.py", "COUNT: int = 1\n")
        self.write("scripts/build", """\
            #!/bin/sh
            cd build && c++ -c -I../src ../cli/main.cpp ../src/scene/view.cpp
            """)
        (self.folder / "scripts/build").chmod(0o755)
        self.write("build/compile_commands.json", json.dumps(
            [{"file": str(self.folder / f"{folder}/{stem}.cpp"), "command": f"c++ -o {stem}.o"}
             for folder, stem in [("cli", "main"), ("src/scene", "view")]]))

    def lint(self, linter):
        return "\n".join(LINTERS[linter](Tree(self.folder)))

    def assert_finds(self, linter, path, text, finding):
        self.assertEqual(self.lint(linter), "")
        before = self.read(path)
        self.write(path, text)
        self.assertIn(finding, self.lint(linter))
        self.write(path, before)

    def test_other_programs(self):
        self.assert_finds("format", "cli/main.cpp", "int main( ){}\n", "cli/main.cpp:1")
        self.assert_finds("shell", "scripts/build", "#!/bin/sh\nls $1\n", "SC2086")
        self.assert_finds("flake8", "scripts/tool.py", "import os\n", "F401")
        self.assert_finds("mypy", "scripts/tool.py", "def f(x): pass\n", "scripts/tool.py:1")

    def test_layers(self):
        self.assert_finds("layers", "src/core/number.h", '#include "scene/view.h"\n', "scene is not below")
        self.assert_finds("layers", "src/core/number.h", '#include "../scene/view.h"\n', "scene is not below")
        self.assert_finds("layers", "cli/main.cpp", "#include <yaml-cpp/yaml.h>\n", "home is scene")
        self.assert_finds("layers", "src/core/number.h", "#include <xxhash.h>\n", "out of its home")

    def test_libm(self):
        self.assert_finds("libm", "cli/main.cpp", "float f(float x) { return __builtin_sinf(x); }", "sinf")
        self.assert_finds("libm", "cli/main.cpp", "// std::normal_distribution\n", "normal_distribution")

    def test_tidy_looks_again_when_a_header_changes(self):
        self.assert_finds("tidy", "src/core/number.h", "inline int* f() { return 0; }\n", "use-nullptr")

    def test_tidy_parts_sources_that_clash(self):
        for name in ["a", "b"]:
            self.write(f"src/core/{name}.cpp", "enum { kSame };\n")
        self.assert_finds("tidy", "src/core/b.cpp", "enum { kSame };\nint* p = 0;\n", "src/core/b.cpp:2")
