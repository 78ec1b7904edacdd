"""Picture files laid out by hand, so that a test controls every sample."""

import struct
import zlib

import numpy as np

EXR_TYPES = {"uint32": 0, "float16": 1, "float32": 2}


def exr(channels, display=None, attributes=()):
    """An uncompressed EXR, from a 2D array for each channel's name. `display` is two corners, and each
    of the `attributes` a name, a type and bytes."""
    names = sorted(channels)
    height, width = channels[names[0]].shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    listing = b"".join(name.encode() + struct.pack("<x4i", EXR_TYPES[channels[name].dtype.name], 0, 1, 1)
                       for name in names)
    header = b"\x76\x2f\x31\x01\2\0\0\0"
    for name, kind, value in [
            ("channels", "chlist", listing + b"\0"), ("compression", "compression", b"\0"),
            ("dataWindow", "box2i", window),
            ("displayWindow", "box2i", struct.pack("<4i", *display) if display else window),
            ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", struct.pack("<f", 1)),
            ("screenWindowCenter", "v2f", bytes(8)), ("screenWindowWidth", "float", struct.pack("<f", 1)),
            *attributes]:
        header += f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
    rows = [b"".join(channels[name][y].tobytes() for name in names) for y in range(height)]
    offsets = len(header) + 1 + 8 * height + (8 + len(rows[0])) * np.arange(height, dtype="<i8")
    return header + b"\0" + offsets.tobytes() + b"".join(
        struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows))


def png_of_rows(width, rows, bits, color_type, **extra_chunks):
    chunks = {"IHDR": struct.pack(">2I2B3x", width, len(rows), bits, color_type), **extra_chunks,
              "IDAT": zlib.compress(b"".join(b"\0" + row for row in rows)), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (name.encode() + data for name, data in chunks.items()))


def png(pixels):
    """From a uint8 or uint16 array of (y, x, channel)."""
    rows = [row.astype(row.dtype.newbyteorder(">")).tobytes() for row in pixels]
    return png_of_rows(pixels.shape[1], rows, 8 * pixels.itemsize, [0, 4, 2, 6][pixels.shape[2] - 1])
