"""Small scenes that the tests of commands and of the pipeline share."""

import numpy as np

from support.pictures import png

# Six tiles, a field, fog, a shadow, and a floor that takes its colour from two bakes and a mask.
YARD = """
vars: {seed: 1, eye: 1.5}
camera: {position: [0, $eye, 5], look_at: [0, 0.7, 0]}
render: {size: [70, 40], samples: 2, bounces: 1}
environment: {type: gradient, zenith: [0.2, 0.4, 0.9], horizon: 0.8, ground: 0.2}
lights: {sun: {type: sun, direction: [-1, -2, -1], intensity: 3}}
objects:
  floor: {shape: plane, size: [12, 12], material: {color: {bake: grain, ramp: {-1: 0.1, 1: 0.9}}}}
  ball: {shape: sphere, position: [{keys: {0: 0, 1: 6}}, 1, -2], material: {color: [0.9, 0.1, 0.1]}}
fields: {well: {type: radial, position: [1, 1, 1], amplitude: 0.4}}
fog: {density: 0.02, distance: 20, ambient: 0.3, froxels: [16, 9, 16]}
bakes:
  mask: {type: file, path: mask.png, bounds: {min: [-6, -6], max: [6, 6]}}
  grain: {type: noise, size: [16, 16], bounds: {min: [-6, -6], max: [6, 6]}, seed: $seed, modulate: mask}
  gusts: {type: curl, size: [8, 8], evolve: 2}
"""

# Three frames of every kind of output.
FILM = """
include: [yard.yaml]
frames: {range: 1-3, fps: 8}
outputs:
  - {path: "beauty.####.exr", passes: [color, depth], precision: float}
  - {path: "look/%02d.png"}
  - {path: book.exr, flipbook: true, columns: 3, precision: float}
  - {path: "gusts.#.npy", bake: gusts}
  - {path: gusts-book.npy, bake: gusts, flipbook: true, columns: 1}
"""


def write_examples(test, folder="."):
    """Writes yard.yaml, film.yaml and mask.png."""
    test.write(f"{folder}/mask.png", png(np.arange(100, 228, 8, dtype="u1").reshape(4, 4, 1)))
    test.write(f"{folder}/yard.yaml", YARD)
    test.write(f"{folder}/film.yaml", FILM)


def noise(outputs, size="[4, 4]"):
    """A scene of one bake, named n."""
    return (f"vars: {{seed: 1}}\nbakes: {{n: {{type: noise, size: {size}, seed: $seed}}}}\n"
            f"outputs: {outputs}\n")
