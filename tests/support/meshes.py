"""Small closed meshes, as OBJ text."""

import itertools

import numpy as np


def cube_faces(cuts):
    """The cube from -1 to 1 as quads, `cuts` along each edge: an array of (quad, corner, axis)."""
    ticks, quads = np.linspace(-1, 1, cuts + 1), []
    for axis, side, i, j in itertools.product(range(3), (-1, 1), range(cuts), range(cuts)):
        corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)][::side]
        quads.append([np.roll([side, ticks[a], ticks[b]], axis) for a, b in corners])
    return np.array(quads)


def ball_faces(cuts):
    """Likewise, pushed onto the unit sphere."""
    quads = cube_faces(cuts)
    return quads / np.linalg.norm(quads, axis=-1, keepdims=True)


def obj(faces, smooth=False):
    """With `smooth`, each corner's normal points away from the origin."""
    points, corners = np.unique(faces.reshape(-1, 3).round(9) + 0.0, axis=0, return_inverse=True)
    kinds, corner = (["v", "vn"], "{0}//{0}") if smooth else (["v"], "{0}")
    lines = [f"{kind} {x} {y} {z}" for kind in kinds for x, y, z in points]
    lines += ["f " + " ".join(map(corner.format, face)) for face in corners.reshape(len(faces), -1) + 1]
    return "\n".join(lines) + "\n"
