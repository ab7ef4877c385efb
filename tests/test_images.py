"""Reading image files: each format as people save it, and each way for one to be bad."""
import io
import random
import shutil
import struct

import pytest

from support import program
from support.heavy import ASSIMP_MODELS, needs_assimp_models, needs_pillow
from support.images import bmp, cook, cooked_levels, dds, hdr, png, png_chunk, png_of, psd, ramps, tga

WIDTH, HEIGHT = 7, 5
RAMPS = [(*ramps(x, y), 255) for y in range(HEIGHT) for x in range(WIDTH)]
BGRA = dict(flags=0x41, bits=32, masks=(0xff0000, 0xff00, 0xff, 0xff000000))
SAMPLES = {
    "a.png": png(WIDTH, HEIGHT, ramps),
    "deep.PNG": png(WIDTH, HEIGHT, lambda x, y: [257 * each for each in ramps(x, y)], bits=16),
    "a.Tga": tga(WIDTH, HEIGHT, ramps),
    "a.bmp": bmp(WIDTH, HEIGHT, ramps),
    "top_down.bmp": bmp(WIDTH, HEIGHT, ramps, is_top_down=True),
    "a.psd": psd(WIDTH, HEIGHT, ramps),
    "deep.psd": psd(WIDTH, HEIGHT, lambda x, y: [257 * each for each in ramps(x, y)], bits=16, is_packed=True),
    "a.packed.psd": psd(WIDTH, HEIGHT, ramps, is_packed=True),
    "a.dds": dds((WIDTH, HEIGHT), bytes(each for r, g, b, a in RAMPS for each in (b, g, r, a)), **BGRA),
    "dx10.dds": dds((WIDTH, HEIGHT), bytes(each for pixel in RAMPS for each in pixel), dxgi=29),
    "lies.jpg": png(WIDTH, HEIGHT, ramps),
    "lies_too.png": tga(WIDTH, HEIGHT, ramps),
}
SKY = hdr(4, 2, lambda x, y: (128, 64, 32, 120 + 3 * x + y))


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_pixels_from_the_top(bare, name):
    assert cook(bare, SAMPLES[name], name)[0].pixels() == RAMPS


@pytest.mark.parametrize("content, pixels", [
    (png(2, 1, lambda x, y: (9 + x,)), [(9, 9, 9, 255), (10, 10, 10, 255)]),
    (png(1, 1, (9, 100)), [(9, 9, 9, 100)]),
    (png_of(2, 1, 1, 0, [b"\x40"]), [(0, 0, 0, 255), (255, 255, 255, 255)]),
    (png_of(2, 1, 4, 3, [b"\x10"], png_chunk(b"PLTE", b"\1\2\3\4\5\6"), png_chunk(b"tRNS", b"\x80")),
     [(4, 5, 6, 255), (1, 2, 3, 128)]),
    (png(1, 1, (1, 2, 3)) + b"trailing bytes that a tool left", [(1, 2, 3, 255)]),
    (dds((1, 1), b"\x1f\xf8", flags=0x40, bits=16, masks=(0xf800, 0x7e0, 0x1f, 0)), [(255, 0, 255, 255)]),
    (dds((1, 1), b"\x09\x80", flags=0x20001, bits=16, masks=(0xff, 0, 0, 0xff00)), [(9, 9, 9, 128)]),
    (dds((1, 1), b"\x0a\x14\x1e\x33", dxgi=28, dx10=(3, 0, 1, 2)), [(50, 100, 150, 51)]),
    (psd(1, 1, lambda x, y: (9, 100), mode=1), [(9, 9, 9, 100)]),
    (psd(1, 1, lambda x, y: (214, 224, 234, 51, 7)), [(214, 224, 234, 51)]),
    (psd(1, 1, lambda x, y: (214, 224, 234, 51), layers=struct.pack(">Ih", 2, -1)), [(50, 100, 150, 51)]),
    (struct.pack("<2xB9xHHBB", 2, 2, 1, 32, 0x10) + b"\1\2\3\0\4\5\6\0", [(6, 5, 4, 255), (3, 2, 1, 255)]),
], ids=["grey", "grey-alpha", "one-bit", "palette", "trailer", "565", "luminance", "premultiplied", "grey-psd",
        "alpha-channel", "transparent-layers", "mirrored-tga"])
def test_other_kinds_of_pixels(bare, content, pixels):
    assert cook(bare, content)[0].pixels() == pixels


def test_sixteen_bits_survive_in_r16(bare):
    levels = cook(bare, png(2, 1, lambda x, y: (1001 + 2 * x,), bits=16), format="r16")
    assert [level.pixels("H") for level in levels] == [[(1001,), (1003,)], [(1002,)]]


def test_hdr_keeps_its_range(bare):
    levels = cook(bare, SKY, "sky.hdr", format="auto")
    expected = [(2.0**power, 2.0**(power - 1), 2.0**(power - 2), 1) for y in range(2)
                for power in range(y - 9, y + 1, 3)]
    assert levels[0].pixels("4e") == expected
    assert levels[-1].pixels("4e")[0][0] == pytest.approx(sum(pixel[0] for pixel in expected) / 8, rel=1e-3)
    assert bare.run("dump", "sky.hdr")["texture"]["srgb"] is False
    assert cook(bare, SKY, "sky.hdr", warning="nothing above 1")[0].pixels()[-1] == (255, 255, 188, 255)


def test_floats_that_are_no_numbers_do_not_spread(bare):
    content = dds((2, 1), struct.pack("<8f", float("nan"), float("inf"), 3, 1, 2, 0, 5, 1), dxgi=2)
    assert [level.pixels("4e") for level in cook(bare, content, "a.dds", format="auto")] == [
        [(0, 65504, 3, 1), (2, 0, 5, 1)], [(1, 32752, 4, 1)]]


@needs_pillow
@pytest.mark.parametrize("name", ["bc1", "bc2", "bc3", "bc4", "bc5", "bc7"])
def test_any_blocks_decode_as_in_pillow(bare, name):
    """Random BC7 blocks have every partition. Only that format says how to round."""
    from support import blocks
    size, numbers = (254, 255), random.Random(1)
    data = bytearray(numbers.randbytes(blocks.size_of(name, size)))
    for at in range(0, len(data) if name == "bc7" else 0, 16):
        data[at] = (data[at] | 1) << at // 16 % 8 & 255
    ours = cook(bare, blocks.as_dds(name, size, bytes(data)), "a.dds", mips=False)[0].data
    theirs = blocks.decode(name, size, bytes(data)).tobytes()
    assert len(ours) == len(theirs) and max(abs(a - b) for a, b in zip(ours, theirs)) == (name != "bc7")


def saved_by_pillow(mode, format, **options):
    from PIL import Image
    file = io.BytesIO()
    Image.open(io.BytesIO(png(40, 24, ramps))).convert(mode).save(file, format, **options)
    return file.getvalue()


def assert_like_pillow(level, content):
    from PIL import Image
    from support import blocks
    theirs = Image.open(io.BytesIO(content)).convert("RGBA")
    assert blocks.psnr(Image.frombytes("RGBA", level[:2], level.data), theirs, "RGBA") > 40


@needs_pillow
@pytest.mark.parametrize("mode, format, options", [
    ("RGB", "JPEG", {}), ("RGB", "JPEG", {"progressive": True}), ("L", "JPEG", {}), ("CMYK", "JPEG", {}),
    ("RGBA", "TGA", {"compression": "tga_rle"}), ("P", "TGA", {}), ("L", "TGA", {"orientation": 1}), ("P", "BMP", {}),
    ("1", "BMP", {}), ("RGBA", "DDS", {}), ("RGB", "DDS", {})])
def test_what_pillow_saves(bare, mode, format, options):
    content = saved_by_pillow(mode, format, **options)
    assert_like_pillow(cook(bare, content, f"a.{format}")[0], content)


@needs_pillow
@needs_assimp_models
def test_real_images_read_as_in_pillow(bare):
    paths = [
        path for path in sorted(ASSIMP_MODELS.rglob("*")) if path.suffix.lower() in (".png", ".jpg", ".tga", ".bmp")
    ]
    contents = {f"{index}{path.suffix}": path.read_bytes() for index, path in enumerate(paths)
                if path.stat().st_size < 200000}
    for name, content in contents.items():
        bare.write(f"assets/{name}", content)
    bare.settings(rules=[{"match": "*", "texture": {"format": "rgba8", "mips": False}}])
    assert bare.build()["built"] > len(contents) > 50
    for name, content in contents.items():
        assert_like_pillow(cooked_levels(bare, name)[0], content)


def with_a_changed_byte(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1:]


BAD = {
    "empty": (b"", "image-damaged", "empty"),
    "text": (b"<html>404 Not Found</html>", "wrong-format", "no format"),
    "lfs": (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "lfs-pointer", "LFS"),
    "webp": (b"RIFF\0\0\0\0WEBPVP8 ", "wrong-format", "WebP"),
    "ktx2": (b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80), "wrong-format", "KTX2"),
    "tiff": (b"II*\0" + bytes(80), "wrong-format", "TIFF"),
    "checksum": (with_a_changed_byte(SAMPLES["a.png"], 60), "image-damaged", "checksum"),
    "no-pixels": (png_of(0, 4, 8, 2, []), "image-damaged", "no pixels"),
    "few-rows": (png_of(4, 4, 8, 0, [bytes(4)]), "image-damaged", "as PNG"),
    "long-png": (png_of(16385, 1, 8, 0, [bytes(16385)]), "limit-exceeded", "16385 x 1"),
    "vast-png": (png_of(2**30, 2**30, 8, 6, []), "limit-exceeded", "16384"),
    "deep-png": (png_of(16384, 10000, 16, 0, [bytes(100)]), "limit-exceeded", "1 GiB"),
    "vast-tga": (struct.pack("<2xB9xHHBx", 10, 65535, 65535, 32) + bytes(200), "limit-exceeded", "65535 x 65535"),
    "vast-hdr": (hdr(0, 0, None).replace(b" 0", b" 16000") + bytes(9), "limit-exceeded", "1 GiB"),
    "vast-dds": (dds((2**31, 4), b"", b"DXT1"), "limit-exceeded", "16384"),
    "cmyk-psd": (psd(1, 1, lambda x, y: (1, 2, 3, 4), mode=4), "wrong-format", "CMYK"),
    "layers-only": (psd(1, 1, ramps, resources=struct.pack(">4sH2xII2x", b"8BIM", 1057, 5,
                                                           1)), "wrong-format", "Compatibility"),
    "cube": (dds((4, 4), bytes(48), b"DXT1", caps=0xfe00), "wrong-format", "cube map"),
    "dx10-cube": (dds((4, 4), bytes(96), dxgi=98, dx10=(3, 4, 1, 0)), "wrong-format", "cube map"),
    "volume": (dds((4, 4), bytes(48), b"DXT1", caps=0x200000), "wrong-format", "volume"),
    "array": (dds((4, 4), bytes(32), dxgi=98, dx10=(3, 0, 2, 0)), "wrong-format", "array"),
    "bc6h": (dds((4, 4), bytes(16), dxgi=95), "wrong-format", "BC6H"),
    "yuv": (dds((4, 4), bytes(32), b"UYVY"), "wrong-format", "UYVY"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_image_fails_alone_and_says_why(bare, case):
    content, code, words = BAD[case]
    cook(bare, SAMPLES["a.png"], "bad.png")
    bare.write("assets/good.png", SAMPLES["a.png"])
    bare.write("assets/bad.png", content)
    for command in ("check", "build"):
        result = bare.run(command)
        assert result.error(code, words)["file"] == "assets/bad.png" and len(result.errors) == 1
    assert bare.cooked_file("good.png").exists() and not bare.cooked_file("bad.png").exists()


def samples_to_damage():
    yield from (content for name, content in SAMPLES.items() if name.startswith(("a.", "dx10")))
    yield SKY
    yield hdr(0, 0, None).replace(b"Y 0 +X 0", b"Y 2 +X 8") + (b"\2\2\0\x08" + b"\x88\x80" * 4) * 2


def test_an_image_that_is_cut_short_is_refused(bare):
    """The padding of a bitmap's last row holds nothing."""
    cuts = [content[:size] for content in samples_to_damage()
            for size in (*range(1, len(content) - 4, 9), len(content) - (4 if content.startswith(b"BM") else 1))]
    for index, content in enumerate(cuts):
        bare.write(f"assets/{index}.png", content)
    assert bare.run("build")["failed"] == len(cuts)


def test_changed_bytes_do_no_harm(bare):
    numbers = random.Random(2)
    for index, content in enumerate(list(samples_to_damage()) * 20):
        changed = bytearray(content)
        for _ in range(2):
            changed[numbers.randrange(len(content))] = numbers.randrange(256)
        bare.write(f"assets/{index}.png", bytes(changed))
    bare.settings(rules=[{"match": "*", "texture": {"max": 32}}])
    result = bare.run("build")
    assert result["built"] > 20 and result["failed"] > 20
    assert {each["code"] for each in result.errors} <= {"image-damaged", "wrong-format", "limit-exceeded"}
    assert not [each for each in result.errors if "the decoder ended" in each["message"] and
                ("as DDS" in each["message"] or "as PSD" in each["message"])]


def test_a_decoder_that_crashes_or_is_missing_fails_only_images(bare, tmp_path):
    (tmp_path / "moved/bin").mkdir(parents=True)
    moved = shutil.copy(program.built("bin/precast"), tmp_path / "moved/bin")
    bare.write("assets/a.png", SAMPLES["a.png"])
    bare.write("assets/b.dds", SAMPLES["a.dds"])
    bare.write("assets/c.psd", SAMPLES["a.psd"])
    bare.data("m", type="Material", values={})

    def run(*arguments):
        return program.Result(program.execute(moved, "--json", *arguments, cwd=bare.root))

    missing = run("build").diagnostics
    assert [(each["code"], "decode-image" in each["message"]) for each in missing] == [("part-unavailable", True)] * 3
    assert {part["name"]: part["usable"]
            for part in run("doctor")["parts"]}.items() >= {
                "images": False,
                "astc": False
            }.items()
    decoder = tmp_path / "moved/lib/precast/decode-image"
    decoder.parent.mkdir(parents=True)
    decoder.write_text("#!/bin/sh\nkill -SEGV $$\n")
    decoder.chmod(0o755)
    result = run("build")
    assert [(each["code"], "signal 11" in each["message"])
            for each in result.diagnostics] == [("image-damaged", True)] * 3
    assert result["failed"] == 3
    shutil.copy(program.built("lib/precast/decode-image"), decoder)
    assert run("build").succeeds()["built"] == 3
    bare.settings(rules=[{"match": "a.png", "texture": {"format": "astc_4x4"}}])
    run("build").error("part-unavailable", "ASTC", "libastcenc-dev")
