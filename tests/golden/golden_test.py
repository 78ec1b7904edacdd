"""Every shipped scene, made small by the file of its name here, gives exactly its golden.

After a change that is meant to alter them, look at the new pictures, and then run from the project's root:

    scripts/run verify tests/golden --update --prune
"""

from support.program import ROOT, ProgramTest


class GoldenTest(ProgramTest):
    def test_every_shipped_scene_has_a_small_version(self):
        self.assertEqual({path.name for path in ROOT.glob("scenes/*.yaml")},
                         {path.name for path in ROOT.glob("tests/golden/*.yaml")})

    def test_goldens_hold_on_the_fastest_and_the_plainest_instruction_set(self):
        for simd in ("auto", "scalar"):
            self.run_program("verify", ROOT / "tests/golden", "--golden", ROOT / "golden", "--prune",
                             "--simd", simd)
