"""Goldens that release 0.1 wrote, from the scenes beside them, pass every later release. Never renew them."""

from support.program import ROOT, ProgramTest

HERE = ROOT / "tests/release_0_1"


class ReleaseTest(ProgramTest):
    def verify(self, scene, *options, code=0):
        return self.run_program("verify", HERE / scene, "--golden", HERE / "golden", *options, code=code)

    def test_pictures_match_within_their_noise_and_warn(self):
        for name in "black-hole", "colonnade", "fog-boxes":
            self.assertIn("--update", self.verify(f"{name}.yaml").stderr)
            self.verify(f"{name}.yaml", "--exact", code=1)

    def test_bakes_keep_their_bits(self):
        self.verify("wind-rocks.yaml", "--exact")

    def test_real_changes_still_fail(self):
        for scene, change in [("colonnade", "lights.sun.intensity=16.1"),
                              ("colonnade", "objects.p3.shadow=false"),
                              ("fog-boxes", "objects.near.position=[-1.25, 1, -8.5]")]:  # three pixels
            with self.subTest(change):
                self.verify(f"{scene}.yaml", "--set", change, code=1)
