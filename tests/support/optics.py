"""Detectors and beams, given as Python data."""

import json

import numpy as np

from support.renders import RenderTest

DOWN = {"type": "sun", "direction": [0, -1, 0]}
GLASS = {"type": "glass", "ior": 1.5}
MIRROR = {"type": "pbr", "color": 1, "metallic": 1, "roughness": 0}


def beam(position, direction, radius, **keys):
    return {"type": "beam", "position": list(position), "direction": list(direction), "radius": radius,
            **keys}


def centres(half, cells):
    """The x and the z of a square grid's cells, each as an array of (z, x)."""
    along = (np.arange(cells) + 0.5) * 2 * half / cells - half
    return np.meshgrid(along, along)


class OpticsTest(RenderTest):
    def detect(self, half, cells=4, detector=None, options=(), **scene):
        """The irradiance as an array of (z, x, channel), and the spot."""
        bake = {"type": "irradiance", "size": [cells, cells],
                "bounds": {"min": [-half] * 2, "max": [half] * 2},
                **(detector or {})}
        scene = {**scene, "bakes": {**scene.get("bakes", {}), "light": bake},
                 "outputs": [{"path": "light.npy", "bake": "light"},
                             {"path": "spot.json", "bake": "light.spot"}]}
        self.run_program("bake", self.write("scene.yaml", json.dumps(scene)), *options)
        return np.load(self.folder / "light.npy").astype(float), json.loads(self.read("spot.json"))

    def floor_light(self, half, cells, render=None, options=(), **scene):
        """The irradiance on a floor at y = 0, from a picture taken just above it, as an array of (z, x)."""
        floor = {"shape": "plane", "material": {"color": 1}}
        camera = {"type": "orthographic", "position": [0, 1e-3, 0], "up": [0, 0, -1], "height": 2 * half}
        scene = {**scene, "camera": camera, "objects": {"floor": floor, **scene.get("objects", {})}}
        settings = {"caustics": True, "bounces": 0, **(render or {})}
        return np.pi * self.render("color", size=(cells, cells), render=settings, options=options,
                                   **scene)[..., 1]

    def assert_matches(self, found, expected, where=...):
        error = np.abs(found / expected - 1)[where]
        self.assertLess(np.median(error), 0.01)
        self.assertLess(np.percentile(error, 99), 0.03)

    def assert_near(self, found, expected, share):
        self.assertAlmostEqual(found / expected, 1, delta=share)
