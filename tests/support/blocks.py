"""Others' code for the BC formats: Pillow decodes, and libsquish encodes. The benchmarks use it too."""
import ctypes
import ctypes.util
import io
import math
import os

from PIL import Image, ImageChops, ImageStat

from support.images import dds

CODES = {"bc1": b"DXT1", "bc2": b"DXT3", "bc3": b"DXT5", "bc4": b"ATI1", "bc5": b"ATI2"}
DXGI_BC7 = 98
CHANNELS = {"bc1": "RGB", "bc4": "R", "bc5": "RG"}
SQUISH_FLAGS = {"bc1": 1, "bc3": 4, "bc4": 8, "bc5": 16}
# Photographs, a scanned map, painted skins and a normal map, from Debian's assimp-testmodels.
PICTURES = ["3DS/IMAGE1.jpg", "3DS/IMAGE2.jpg", "3DS/CWALL02.jpg", "OBJ/drkwood2.jpg", "IRRMesh/brownground_1-1.jpg",
            "LWO/LWO2/MappingModes/earthSpherical.jpg", "MS3D/jeep1.jpg", "IQM/Body.jpg", "SMD/holygrail.tga",
            "Collada/duckCM.tga", "glTF2/ClearCoat-glTF/PlasticWrap_normals.jpg"]


def size_of(name, size):
    return math.ceil(size[0] / 4) * math.ceil(size[1] / 4) * (8 if name in ("bc1", "bc4") else 16)


def as_dds(name, size, blocks):
    return dds(size, blocks, dxgi=DXGI_BC7) if name == "bc7" else dds(size, blocks, CODES[name])


def decode(name, size, blocks):
    """As RGBA. BC4 comes as grey."""
    return Image.open(io.BytesIO(as_dds(name, size, blocks))).convert("RGBA")


def squish(name, image):
    """With its default, the cluster fit, and on one thread."""
    os.environ["OMP_NUM_THREADS"] = "1"
    compress_image = ctypes.CDLL(ctypes.util.find_library("squish"))["_ZN6squish13CompressImageEPKhiiPviPf"]
    blocks = ctypes.create_string_buffer(size_of(name, image.size))
    compress_image(image.tobytes(), image.width, image.height, blocks, SQUISH_FLAGS[name], None)
    return blocks.raw


def psnr(image, other, channels="RGB"):
    squares = ImageStat.Stat(ImageChops.difference(image, other)).sum2
    error = sum(squares["RGBA".index(each)] for each in channels) / (len(channels) * image.width * image.height)
    return 10 * math.log10(255**2 / error) if error else math.inf


def picture(path, longest=4096):
    """Its middle, in whole blocks, and opaque."""
    image = Image.open(path).convert("RGB").convert("RGBA")
    width, height = (min(side, longest) // 4 * 4 for side in image.size)
    left, top = (image.width - width) // 2, (image.height - height) // 2
    return image.crop((left, top, left + width, top + height))


def with_alpha(image):
    """Its alpha is its own brightness, upside down and stretched, so that parts are clear and parts opaque."""
    result = image.copy()
    result.putalpha(image.convert("L").rotate(180).point(lambda value: 2 * value - 64))
    return result


def image_of(size, pixels):
    return Image.frombytes("RGBA", size, pixels)


def mosaic(paths):
    """4096 pixels a side."""
    result = Image.new("RGB", (4096, 4096))
    for index in range(64):
        result.paste(picture(paths[index % len(paths)], 512).resize((512, 512)), (index % 8 * 512, index // 8 * 512))
    return result
