"""Bakes one field from arrays that are indexed [y, x] or [z, y, x]."""

import io
import json
import re

import numpy as np

from support.pictures import png_of_rows
from support.program import ProgramTest

TORCH = {"size": [16, 10], "emitters": {"torch": {"position": [8.5, 5.5], "value": 1}}}


def centre(index):
    return [float(at) + 0.5 for at in reversed(index)]


def png(samples, depth=8, palette=None):
    """From whole numbers, indexed [y, x] or [y, x, channel]."""
    height, width, channels = np.atleast_3d(samples).shape
    rows = np.asarray(samples).reshape(height, -1)
    rows = np.packbits(rows, axis=1) if depth == 1 else rows.astype(f">u{depth // 8}")
    kind, chunks = (3, {"PLTE": bytes(palette)}) if palette else ([0, 4, 2, 6][channels - 1], {})
    return png_of_rows(width, [row.tobytes() for row in rows], depth, kind, **chunks)


class FieldTest(ProgramTest):
    def write_scene(self, settings, parts=("",), bakes=None, **scene):
        """A scene whose bake `field` is scalar unless it says otherwise, with an output for each part."""
        frame = ".##" if "frames" in scene else ""
        refs = [f"field.{part}".rstrip(".") for part in parts]
        paths = [ref + frame + (".json" if ref.endswith("receptors") else ".npy") for ref in refs]
        self.write("scene.yaml", json.dumps({
            "bakes": {"field": {"type": "scalar", **settings}, **(bakes or {})},
            "outputs": [{"path": path, "bake": ref} for path, ref in zip(paths, refs)], **scene}, indent=1))
        return paths

    def load(self, path):
        return json.loads(self.read(path)) if path.endswith(".json") else np.load(self.folder / path)

    def bake(self, settings, parts=("",), **scene):
        """The one part, or a list of them. What the program said is left in `self.said`."""
        paths = self.write_scene(settings, parts, **scene)
        self.said = self.run_program("bake", "scene.yaml", "-v").stderr
        return self.load(paths[0]) if len(paths) == 1 else [self.load(path) for path in paths]

    def refused(self, settings, code=2, **scene):
        self.write_scene(settings, **scene)
        return self.run_program("bake", "scene.yaml", code=code).stderr

    def iterations(self):
        return int(re.search(r"(\d+) iterations", self.said)[1])

    def file_bake(self, name, array, **settings):
        data = io.BytesIO()
        np.save(data, np.asarray(array, np.float32))
        return {"type": "file", "path": self.write(f"{name}.input.npy", data.getvalue()), **settings}

    def regions(self, name, cells, **settings):
        """Regions that hold just these cells."""
        if cells.ndim == 2 and cells.any():
            return [{"image": self.write(f"{name}.png", png(cells, depth=1)), **settings}]
        return [{"position": centre(index), **settings} for index in np.argwhere(cells)]

    def level(self, walls, pins, absorbs=False):
        """The settings for these arrays."""
        return {"size": walls.shape[::-1],
                "walls": self.regions("walls", walls & ~np.asarray(absorbs))
                + self.regions("drains", walls & absorbs, absorb=True),
                "emitters": {f"e{number}": {"position": centre(index), "value": pins[tuple(index)]}
                             for number, index in enumerate(np.argwhere(pins))}}
