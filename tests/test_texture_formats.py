"""Cooked textures in others' readers, and their quality against libsquish's."""
import io
import math

import pytest

from support import mesa, program
from support.heavy import ASSIMP_MODELS, needs_assimp_models, needs_mesa, needs_npm, needs_pillow, needs_squish
from support.images import cook, cooked_levels, ktx2_in, noise, png, ramps
from support.npm import run_node

# The name after VK_FORMAT_, the colour model, the bytes and pixels of a block's side, and each sample's channel.
FORMATS = {
    "rgba8": ("R8G8B8A8_*", 1, 4, 1, [0, 1, 2, 15]), "r8": ("R8_*", 1, 1, 1, [0]), "rg8": ("R8G8_*", 1, 2, 1, [0, 1]),
    "r16": ("R16_*", 1, 2, 1, [0]), "rgba16f": ("R16G16B16A16_SFLOAT", 1, 8, 1, [0, 1, 2, 15]),
    "bc1": ("BC1_RGBA_*_BLOCK", 128, 8, 4, [1]), "bc3": ("BC3_*_BLOCK", 130, 16, 4, [15, 0]),
    "bc4": ("BC4_*_BLOCK", 131, 8, 4, [0]), "bc5": ("BC5_*_BLOCK", 132, 16, 4, [0, 1]),
    "bc7": ("BC7_*_BLOCK", 134, 16, 4, [0]), "astc_4x4": ("ASTC_4x4_*_BLOCK", 162, 16, 4, [0]),
    "astc_6x6": ("ASTC_6x6_*_BLOCK", 162, 16, 6, [0]), "astc_8x8": ("ASTC_8x8_*_BLOCK", 162, 16, 8, [0]),
}
NARROW = {"r8": "R", "r16": "R", "bc4": "R", "rg8": "RG", "bc5": "RG"}
READ_KTX = """
const ktx = await import("ktx-parse");
return args.map(path => {
    const bytes = new Uint8Array(fs.readFileSync(path)), file = ktx.read(bytes);
    const again = ktx.write(file, {keepWriter: true});
    return {...file, name: Object.keys(ktx).find(key => key.startsWith("VK_FORMAT_") && ktx[key] === file.vkFormat),
            levels: file.levels.map(level => level.levelData.length), same: Buffer.compare(again, bytes) === 0};
});
"""


def check_container(file, name, is_colour):
    vk_name, model, size, side, channels = FORMATS[name]
    is_float, bits = name == "rgba16f", 8 * size // len(channels)
    is_srgb = is_colour and name not in NARROW and not is_float
    assert file["name"] == "VK_FORMAT_" + vk_name.replace("*", "SRGB" if is_srgb else "UNORM")
    assert file["typeSize"] == (bits // 8 if side == 1 else 1)
    assert [file[key]
            for key in ("pixelWidth", "pixelHeight", "pixelDepth", "layerCount", "faceCount")] == [20, 12, 0, 0, 1]
    assert file["levels"] == [math.ceil(width / side) * math.ceil(height / side) * size
                              for width, height in ((20, 12), (10, 6), (5, 3), (2, 1), (1, 1))]
    assert file["keyValue"] == {"KTXorientation": "rd", "KTXwriter": "Precast"}
    descriptor, = file["dataFormatDescriptor"]
    assert [descriptor[key]
            for key in ("versionNumber", "colorModel", "transferFunction", "flags")] == [2, model, 1 + is_srgb, 0]
    assert (descriptor["texelBlockDimension"], descriptor["bytesPlane"]) == ([side - 1, side - 1, 0,
                                                                              0], [size] + [0] * 7)
    assert [(each["bitOffset"], each["bitLength"] + 1, each["channelType"]) for each in descriptor["samples"]] == [
        (index * bits, bits, channel | (0xc0 if is_float else 0x10 if is_srgb and channel == 15 else 0))
        for index, channel in enumerate(channels)]
    assert {(each["sampleLower"] % 2**32, each["sampleUpper"]) for each in descriptor["samples"]} == {
        (0xbf800000, 0x3f800000) if is_float else (0, 2**min(bits, 32) - 1)}


@needs_npm
def test_ktx_parse_reads_every_format_and_would_write_the_same_bytes(bare):
    cases = [(name, is_colour) for name in FORMATS for is_colour in (True, False)]
    for name, is_colour in cases:
        bare.write(f"assets/{name}.{is_colour}.png", png(20, 12, ramps))
    bare.settings(rules=[{"match": "*.False.png", "texture": {"linear": True}},
                         *({"match": f"{name}.*", "texture": {"format": name}} for name in FORMATS)])
    bare.build()
    paths = [bare.write(f"{name}.{is_colour}.ktx2", ktx2_in(bare.cooked_file(f"{name}.{is_colour}.png").read_bytes()))
             for name, is_colour in cases]
    for case, file in zip(cases, run_node(READ_KTX, *paths), strict=True):
        check_container(file, *case)
        assert file["same"], case


def image_of(level):
    from PIL import Image
    return Image.frombytes("RGBA", level[:2], level.data)


def waves(x, y):
    shade = 128 + 100 * math.sin(x / 9) * math.cos(y / 7)
    return round(shade), round(shade / 2 + y), 30 + x, round(255 - shade)


@needs_mesa
@needs_pillow
@pytest.mark.parametrize("name", mesa.COMPRESSED)
def test_mesa_takes_every_level(bare, name):
    from support.blocks import psnr
    content = png(100, 60, lambda x, y: waves(x, y)[:3 if name == "bc1" else 4])
    exact = cook(bare, content, linear=True)
    decoded = mesa.decode(name, cook(bare, content, linear=True, format=name))
    scores = [
        psnr(image_of(one), image_of(other), NARROW.get(name, "RGBA"))
        for one, other in zip(exact, decoded, strict=True)
    ]
    assert scores[0] > 35 and min(scores) > 21 and scores[-1] > 45, scores


def as_png(project, name):
    from PIL import Image
    program.output_of(program.built("unit/read_texture"), project.root / "cooked/v1/host", name,
                      project.root / "out.png")
    return Image.open(project.root / "out.png")


@needs_pillow
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_comes_back_as_a_png(bare, name):
    from support.blocks import psnr
    content = png(100, 60, lambda x, y: waves(x, y)[:3 if name == "bc1" else 4])
    exact = image_of(cook(bare, content)[0])
    cook(bare, content, format=name)
    image = as_png(bare, "a.png")
    assert image.mode == ("RGB" if name in NARROW or name == "bc1" else "RGBA")
    assert psnr(image.convert("RGBA"), exact, NARROW.get(name, "RGBA")) > (35 if name in mesa.COMPRESSED else 99)


@needs_pillow
def test_a_bc5_normal_map_gets_its_z_back(bare):
    from support.blocks import psnr
    content = png(64, 64, lambda x, y: (64 + 2 * x, 190 - 2 * y, 230))
    exact = image_of(cook(bare, content, normal_map=True)[0])
    cook(bare, content, normal_map=True, format="bc5")
    assert psnr(as_png(bare, "a.png").convert("RGBA"), exact, "B") > 48


def generated_pictures():
    from PIL import Image, ImageDraw
    lettering = Image.new("RGB", (128, 128), (250, 240, 200))
    for row in range(12):
        ImageDraw.Draw(lettering).text((row, 10 * row), "Precast 0123456789", (20 * row, 90, 255 - 20 * row))
    made = [png(128, 128, pixel) for pixel in (noise(5), lambda x, y: waves(x, y)[:3], lambda x, y: (2 * x, 2 * y, 90))]
    return [image.convert("RGBA") for image in (lettering, *(Image.open(io.BytesIO(each)) for each in made))]


def cooked_scores(project, images, name, channels, quality="normal"):
    """By Pillow's decoder."""
    from support import blocks
    for index, image in enumerate(images):
        image.save(project.root / f"assets/{index}.tga")
    project.settings(rules=[{"match": "*", "texture": {"format": name, "mips": False, "quality": quality}}])
    project.build()
    return [
        blocks.psnr(image, blocks.decode(name, image.size,
                                         cooked_levels(project, f"{index}.tga")[0].data), channels)
        for index, image in enumerate(images)
    ]


@pytest.fixture
def pictures():
    from support import blocks
    return [blocks.picture(ASSIMP_MODELS / path, 256) for path in blocks.PICTURES] + generated_pictures()


@needs_pillow
@needs_squish
@needs_assimp_models
@pytest.mark.parametrize("name, channels", [("bc1", "RGB"), ("bc3", "RGB"), ("bc3", "A"), ("bc4", "R"), ("bc5", "RG")])
def test_each_picture_is_within_half_a_decibel_of_libsquish(bare, pictures, name, channels):
    from support import blocks
    images = [blocks.with_alpha(image) if name == "bc3" else image for image in pictures]
    theirs = [
        blocks.psnr(image, blocks.decode(name, image.size, blocks.squish(name, image)), channels) for image in images
    ]
    ours = cooked_scores(bare, images, name, channels)
    assert [index for index in range(len(images)) if ours[index] < theirs[index] - 0.5] == [], (ours, theirs)


@needs_pillow
@needs_assimp_models
def test_bc7_is_four_decibels_above_bc1_and_effort_pays(bare, pictures):
    bc1 = cooked_scores(bare, pictures, "bc1", "RGB")
    fast, normal = (cooked_scores(bare, pictures, "bc7", "RGB", quality) for quality in ("fast", "normal"))
    assert [index for index in range(len(pictures)) if normal[index] < bc1[index] + 4] == [], (normal, bc1)
    assert sum(fast[:3]) < sum(normal[:3]) < sum(cooked_scores(bare, pictures[:3], "bc7", "RGB", "best"))
