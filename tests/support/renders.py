"""Renders scenes given as Python data."""

import json

import numpy as np

from support.program import ProgramTest

CHANNELS = {"color": ["R", "G", "B"], "albedo": ["albedo.R", "albedo.G", "albedo.B"], "depth": ["Z"],
            "position": ["P.X", "P.Y", "P.Z"], "normal": ["N.X", "N.Y", "N.Z"],
            "direction": ["direction.X", "direction.Y", "direction.Z"], "motion": ["motion.U", "motion.V"],
            **{name: [f"{name}.{c}" for c in "RGBA"] for name in ("six_way_positive", "six_way_negative")}}


def planes(data, width, height):
    """An uncompressed float EXR as an array of (y, x) for each channel's name."""
    listing, names = data.split(b"channels\0chlist\0")[1][4:], []
    while listing[0]:
        name, listing = listing.split(b"\0", 1)
        names.append(name.decode())
        listing = listing[16:]
    rows = np.frombuffer(data[-4 * (width * len(names) + 2) * height:], "<f4").reshape(height, -1)
    return dict(zip(names, rows[:, 2:].reshape(height, -1, width).swapaxes(0, 1).astype(float)))


def facing(position, height, up=(0, 1, 0)):
    """An orthographic camera that looks at the origin."""
    return {"type": "orthographic", "position": list(position), "height": height, "up": list(up)}


class RenderTest(ProgramTest):
    def render(self, *passes, size=(32, 32), options=(), render=None, **scene):
        """An array of (y, x, channel), or of (y, x), for each pass; one sample unless `render` says."""
        output = {"path": "out.exr", "passes": passes, "precision": "float", "compression": "none"}
        scene = {"render": {"size": size, "samples": 1, **(render or {})}, "outputs": [output], **scene}
        self.run_program("render", self.write("scene.yaml", json.dumps(scene)), *options)
        found = planes(self.read("out.exr"), *size)
        arrays = [np.stack([found[name] for name in CHANNELS.get(one, [one])], axis=-1) for one in passes]
        arrays = [array[..., 0] if array.shape[-1] == 1 else array for array in arrays]
        return arrays if len(arrays) > 1 else arrays[0]
