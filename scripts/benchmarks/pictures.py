"""Making pictures with POV-Ray, and reading anyone's, to check that two tools did the same work."""

import array

from benchmarks.harness import SCENES, Argument, Bench

Size = tuple[int, int]


def sized(size: Size) -> list[str]:
    return ["--set", f"render.size=[{size[0]}, {size[1]}]"]


def povray(scene: str, size: Size) -> list[Argument]:
    """The command that renders a file of scenes/ to povray.exr, on one thread."""
    return ["povray", f"+I{SCENES / scene}", f"+W{size[0]}", f"+H{size[1]}", "+FE", "+Opovray.exr",
            "-D", "-GA", "+WT1"]


def plane(bench: Bench, name: str, channel: str, size: Size) -> list[float]:
    """One channel of an image, row by row from the top."""
    bench.run("oiiotool", name, "--ch", f"Y={channel}", "-d", "float", "--scanline", "--compression", "none",
              "-o", "plane.exr")
    # A plain EXR ends with its rows, each after two words.
    stride = size[0] + 2
    words = array.array("f", (bench.folder / "plane.exr").read_bytes()[-4 * stride * size[1]:])
    return [word for place, word in enumerate(words) if place % stride >= 2]
