"""Heat maps, JUnit and the HTML page."""

import base64
import html
import json
import os
import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as xml

import numpy as np

from support.pictures import exr, png
from support.program import ProgramTest

NAME = '<b>&"x".exr'

# Runs in the page, after the page's own script, and leaves its findings in the title.
INSPECTION = """<script>addEventListener("load", () => {
  const slider = document.querySelector(".wipe input");
  slider.value = 25;
  slider.dispatchEvent(new Event("input"));
  document.title = JSON.stringify({
    headings: [...document.querySelectorAll("h2")].map(heading => heading.textContent),
    bold: document.querySelectorAll("b").length,
    widths: [...document.images].map(image => image.naturalWidth),
    clip: getComputedStyle(document.querySelector(".wipe img + img")).clipPath});
});</script>"""


class ReportsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        plane = np.full((6, 8), 0.5, np.float32)
        for name in f"g/{NAME}", "g/same.exr", "a/same.exr":
            self.write(name, exr(dict.fromkeys("RGB", plane)))
        plane[1, 2], plane[3, 4], plane[5, 6] = 0.51, 0.75, 1
        self.write(f"a/{NAME}", exr(dict.fromkeys("RGB", plane)))

    def test_a_heat_map_is_brighter_where_the_error_is_larger(self):
        self.run_program("diff", f"g/{NAME}", f"a/{NAME}", "--abs", 0.1, "--heatmap", "heat.png", code=1)
        heat = self.read_image("heat.png", "R,G,B").sum(axis=-1)
        self.assertEqual(np.count_nonzero(heat), 3)
        self.assertTrue(0 < heat[1, 2] < heat[3, 4] < heat[5, 6])

        self.run_program("diff", "g", "a", "--abs", 0.1, "--heatmap", "worst.png", code=1)
        self.assertEqual(self.read("worst.png"), self.read("heat.png"))
        self.run_program("diff", "g", "a", "--abs", 0.1, "--heatmap", "maps/", code=1)
        self.assertEqual(os.listdir(self.folder / "maps"), [f"{NAME}.png"])
        self.run_program("diff", "g/same.exr", "a/same.exr", "--heatmap", "heat.png")
        self.assertFalse(self.read_image("heat.png", "R").any())

    def test_a_report_never_overwrites_what_is_compared(self):
        before = self.read("g/same.exr")
        self.run_program("diff", "g", "a", "--html", "./g/same.exr", code=2)
        self.assertEqual(self.read("g/same.exr"), before)

    def test_junit_and_json_keep_any_name_as_text(self):
        for side in "g", "a":
            self.write(f"{side}/broken.png", "?")
        self.write(os.fsdecode(b"a/\x01\xe9\xef\xbf\xbf.exr"), "")
        self.assertEqual(len(self.run_json("diff", "g", "a", "--junit", "j.xml", code=2)["files"]), 4)
        suite = xml.parse(self.folder / "j.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["4", "2", "1"])
        self.assertEqual({case.get("name"): [child.tag for child in case] for case in suite},
                         {NAME: ["failure"], "same.exr": [], "broken.png": ["error"],
                          "\ufffdé\ufffd.exr": ["failure"]})

    def junit_cases(self):
        suite = xml.parse(self.folder / "j.xml").find("testsuite")
        self.assertEqual(int(suite.get("skipped")), len(suite.findall("*/skipped")))
        return {(suite.get("name"), case.get("classname"), case.get("name")): [child.tag for child in case]
                for case in suite}

    def test_junit_names_do_not_depend_on_where_the_files_are(self):
        self.run_program("diff", self.folder / "g/same.exr", self.folder / "a/same.exr", "--junit", "j.xml")
        alone = self.junit_cases()
        self.assertEqual(list(alone), [("fieldbake.diff", "fieldbake.diff", "same.exr")])
        self.run_program("diff", "./g", self.folder / "a", "--junit", "j.xml", code=1)
        self.assertLess(alone.keys(), self.junit_cases().keys())

    def test_a_scene_that_was_not_run_is_a_skipped_case(self):
        self.write("scenes/broken.yaml", "bakes: {n: {type: noise}}")
        self.write("scenes/sound.yaml", "bakes: {n: {type: noise, size: [2, 2]}}")
        report = self.run_json("verify", "scenes", "--junit", "j.xml", "--html", "r.html", code=2)
        self.assertEqual({key[1:]: tags for key, tags in self.junit_cases().items()},
                         {("fieldbake.verify", "broken"): ["error"],
                          ("fieldbake.verify", "sound"): ["skipped"]})
        self.assertEqual((len(report["files"]), report["skipped"]), (1, ["scenes/sound.yaml"]))
        self.assertIn("skipped<td>scenes/sound.yaml", self.read("r.html").decode())

    def test_the_page_shows_black_with_alpha_over_chequers(self):
        self.write("g.png", png(np.uint8([[[0, 0, 0, 255], [0, 0, 0, 0], [0, 0, 0, 0]]])))
        self.write("a.png", png(np.zeros((1, 4, 4), np.uint8)))
        self.run_program("diff", "g.png", "a.png", "--html", "report.html", code=1)
        golden = base64.b64decode(re.search(b'base64,([^"]*)', self.read("report.html"))[1])
        opaque, dark, light = self.read_image(self.write("shown.png", golden), "G").ravel()
        self.assertTrue(opaque == 0 and 0.5 < dark < light)

    @unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")
    def test_the_page_works_in_a_browser(self):
        self.run_program("diff", "g", "a", "--html", "report.html", code=1)
        page = self.read("report.html").decode()
        self.assertEqual(set(re.findall(r'(?:src|href)="(#|data:|)', page)), {"#", "data:"})
        self.write("inspected.html", (page + INSPECTION).encode())
        shown = subprocess.run(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
             "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder}/profile", "--dump-dom",
             (self.folder / "inspected.html").as_uri()],
            capture_output=True, text=True, check=True, timeout=120)
        found = json.loads(html.unescape(re.search("<title>(.*)</title>", shown.stdout)[1]))
        self.assertEqual(found, {"headings": [NAME], "bold": 0, "widths": [8] * 5,
                                 "clip": "inset(0px 0px 0px 25%)"})
