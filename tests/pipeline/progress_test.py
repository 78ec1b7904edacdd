"""Progress from within long stages. `scripts/bench progress` measures how honest the time left is."""

import os
import re
import subprocess

from support.program import ProgramTest

SECONDS = {"s": 1, "min": 60, "h": 3600}


class ProgressTest(ProgramTest):
    def start(self, name, scene, *options):
        return self.start_program("render", self.write(f"{name}.yaml", scene), "-j", "1", *options,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    def first_report(self, process):
        """The percentage done, and the seconds left."""
        line = process.stderr.readline()
        process.kill()
        found = re.fullmatch(r" ?(\d+)%, ([\d.]+) (s|min|h) left\n", line)
        self.assertTrue(found, line)
        return int(found[1]), float(found[2]) * SECONDS[found[3]]

    def test_work_of_hours_says_so_from_its_first_stage(self):
        heat = ("type: scalar, size: [700, 700], mode: ticks, ticks: 900000000, epsilon: 0, "
                "emitters: {e: {position: [350, 350], value: 1}}")
        scenes = {
            "ticks": f"bakes: {{b: {{{heat}}}}}",
            "smoke": "bakes: {b: {type: smoke, size: [512, 512], warmup: 4000, wind: [4000, 0]}}",
            "a wake": "bakes: {b: {type: flow, size: [200000, 2], flow: [1, 0]}}\n"
                      "outputs: [{path: b.npy, bake: b}]",
            "ticks before a quick picture": f"""
                bakes: {{b: {{{heat}}}}}
                camera: {{}}
                render: {{size: [8, 8]}}
                objects: {{floor: {{shape: plane}}}}
                outputs: [{{path: b.npy, bake: b}}, {{path: p.png}}]""",
            "a picture after a quick bake": """
                bakes: {b: {type: noise, size: [4, 4]}}
                camera: {}
                render: {size: [8000, 8000], samples: 512}
                objects: {floor: {shape: plane}}
                outputs: [{path: b.npy, bake: b}, {path: p.png}]"""}
        for name, process in [(name, self.start(name, scene)) for name, scene in scenes.items()]:
            with self.subTest(name):
                percent, seconds = self.first_report(process)
                self.assertLessEqual(percent, 1)
                self.assertGreater(seconds, 200)

    def test_writing_counts_the_share_that_is_written(self):
        os.mkfifo(self.folder / "slow.npy")
        process = self.start("s", "bakes: {b: {type: noise, size: [128, 128, 128]}}\n"
                             f"outputs: [{{path: {self.folder}/slow.npy, bake: b}}]")
        with open(self.folder / "slow.npy", "rb") as pipe:
            pipe.read(2 * 128 ** 3)  # of 4 bytes a cell
            percent, _ = self.first_report(process)
        self.assertTrue(40 < percent < 100, percent)

    def test_a_failure_stops_a_long_bake_of_another_scene(self):
        self.write("a.yaml", """
            bakes: {b: {type: scalar, size: [700, 700], mode: ticks, ticks: 900000000, epsilon: 0,
                        emitters: {e: {position: [9, 9], value: 1}}}}""")
        self.write("b.yaml", """
            bakes: {c: {type: scalar, size: [64, 64], mode: ticks, max_ticks: 3,
                        emitters: {e: {position: [9, 9], value: 1}}}}""")
        long, failing = self.run_json("bake", "a.yaml", "b.yaml", "-j", "2", code=3)["scenes"]
        self.assertEqual((long["skipped"], long["errors"]), (True, []))
        self.assertIn("did not settle", failing["errors"][0]["message"])
