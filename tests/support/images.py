"""Writes image files and reads cooked textures, with nothing but Python."""
import itertools
import random
import struct
import typing
import zlib

PNG_KINDS = {1: 0, 2: 4, 3: 2, 4: 6}


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_of(width, height, bits, kind, rows, *chunks):
    header = struct.pack(">IIBBBBB", width, height, bits, kind, 0, 0, 0)
    return b"".join([b"\x89PNG\r\n\x1a\n", png_chunk(b"IHDR", header), *chunks,
                     png_chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))), png_chunk(b"IEND", b"")])


def png(width, height, pixel, bits=8):
    """`pixel` is a tuple of one to four channels, or a function of x and y that gives one."""
    at = pixel if callable(pixel) else lambda x, y: pixel
    rows = [[value for x in range(width) for value in at(x, y)] for y in range(height)]
    return png_of(width, height, bits, PNG_KINDS[len(at(0, 0))],
                  [struct.pack(f">{len(row)}{'B' if bits == 8 else 'H'}", *row) for row in rows])


def dds(size, data, code=b"", dxgi=0, flags=4, bits=0, masks=(0, 0, 0, 0), caps=0, dx10=(3, 0, 1, 0)):
    header = struct.pack("<4s4I56xII4s5III12x", b"DDS ", 124, 0x1007, size[1], size[0], 32, flags,
                         b"DX10" if dxgi else code, bits, *masks, 0x1000, caps)
    return header + (struct.pack("<5I", dxgi, *dx10) if dxgi else b"") + data


class Level(typing.NamedTuple):
    width: int
    height: int
    data: bytes

    def pixels(self, layout="4B"):
        return list(struct.iter_unpack(f"<{layout}", self.data))


def ktx2_in(cooked):
    offset, size = struct.unpack_from("<II", cooked, 56)
    return cooked[offset:offset + size]


def levels_in(ktx2):
    width, height, _, _, _, count = struct.unpack_from("<6I", ktx2, 20)
    spans = [struct.unpack_from("<QQ", ktx2, 80 + 24 * index) for index in range(count)]
    return [Level(max(width >> index, 1), max(height >> index, 1), ktx2[offset:offset + size])
            for index, (offset, size) in enumerate(spans)]


def cooked_levels(project, asset):
    return levels_in(ktx2_in(project.cooked_file(asset).read_bytes()))


def cook(project, content, name="a.png", warning=None, **options):
    """Its levels, raw unless a format is given. `warning` is a word of the one that is expected."""
    project.write(f"assets/{name}", content)
    project.settings(rules=[{"match": "**", "texture": {"format": "rgba8", **options}}])
    said = [each["message"] for each in project.build().diagnostics]
    assert len(said) == bool(warning) and all(warning in each for each in said), said
    return cooked_levels(project, name)


def noise(seed, channels=3):
    """For png()."""
    numbers = random.Random(seed)
    return lambda x, y: tuple(numbers.randbytes(channels))


def ramps(x, y):
    return (3 * x % 256, 2 * y % 256, (x + y) % 256)


def hdr(width, height, pixel):
    """Radiance's flat form. `pixel` gives three mantissas and their exponent."""
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()
    return header + bytes(value for y in range(height) for x in range(width) for value in pixel(x, y))


def pack_bits(row):
    runs = [(value, len(list(run))) for value, run in itertools.groupby(row)]
    return b"".join(bytes([(1 - count) % 256, value]) for value, count in runs)


def psd(width, height, pixel, bits=8, mode=3, is_packed=False, resources=b"", layers=b""):
    count = len(pixel(0, 0))
    rows = [struct.pack(f">{width}{'B' if bits == 8 else 'H'}", *(pixel(x, y)[channel] for x in range(width)))
            for channel in range(count) for y in range(height)]
    if is_packed:
        rows = [*(struct.pack(">H", len(pack_bits(row))) for row in rows), *map(pack_bits, rows)]
    return b"".join([
        struct.pack(">4sH6xHIIHH4x", b"8BPS", 1, count, height, width, bits, mode),
        *(struct.pack(">I", len(each)) + each for each in (resources, layers)),
        bytes([0, is_packed]), *rows
    ])


def tga(width, height, pixel):
    """From the bottom up, as most programs save it."""
    header = struct.pack("<2xB9xHHBx", 2, width, height, 24)
    return header + bytes(value for y in reversed(range(height)) for x in range(width) for value in pixel(x, y)[::-1])


def bmp(width, height, pixel, is_top_down=False):
    rows = [bytes(value for x in range(width) for value in pixel(x, y)[::-1]) + bytes(width % 4) for y in range(height)]
    header = struct.pack("<2s8xIIiiHH24x", b"BM", 54, 40, width, -height if is_top_down else height, 1, 24)
    return header + b"".join(rows if is_top_down else reversed(rows))
