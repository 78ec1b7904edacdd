"""Every example in the README and docs/ works, and every link there leads somewhere.

Each page's examples run in order, in a folder with a copy of scenes/. A ```yaml block must pass `check`,
and is saved as NAME.yaml if its first line is `# NAME.yaml`. In a ```sh block, the lines that begin with
`fieldbake` or `scripts/run` must succeed. Other lines and other blocks are not run.
"""

import os
import re
import shutil
import subprocess
import textwrap

from support.program import PATIENCE, PROGRAM, ROOT, ProgramTest

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ExamplesTest(ProgramTest):
    def check_scene(self, text):
        named = re.match(r"# (\S+\.yaml)\n", text)
        self.run_program("check", self.write(named[1] if named else "example.yaml", text))

    def run_commands(self, text):
        environment = {**os.environ, "PATH": os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"],
                       "HOME": str(self.folder)}
        for line in re.findall(r"^(?:fieldbake|scripts/run)( .*)", text.replace("\\\n", " "), re.MULTILINE):
            # Without --watch, a command does the same work once and then ends.
            command = "fieldbake" + line.replace(" --watch", "")
            # The campfire takes a minute, and has a golden of its own.
            command = command.replace("render scenes/campfire.yaml", "check scenes/campfire.yaml")
            done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=self.folder, env=environment,
                                  stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE)
            self.assertEqual(done.returncode, 0, f"{command}\n{done.stderr}")

    def test_examples_work(self):
        self.assertTrue(PAGES)
        for page in PAGES:
            self.setUp()
            shutil.copytree(ROOT / "scenes", self.folder / "scenes")
            for language, text in BLOCK.findall(page.read_text()):
                with self.subTest(page=page.name, block=text[:80]):
                    if language == "yaml":
                        self.check_scene(textwrap.dedent(text))
                    elif language == "sh":
                        self.run_commands(textwrap.dedent(text))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", BLOCK.sub("", page.read_text())):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_in(target))
