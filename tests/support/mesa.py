"""Uploads a texture's levels to Mesa's OpenGL with no display, and reads back what a shader would get."""
import ctypes
import functools
import os

from support.images import Level

TEXTURE_2D, RGBA, UNSIGNED_BYTE = 0x0DE1, 0x1908, 0x1401
SURFACELESS, OPENGL_API = 0x31DD, 0x30A2
# The linear forms, so that the bytes come back as they are stored.
COMPRESSED = {"bc1": 0x83F1, "bc3": 0x83F3, "bc4": 0x8DBB, "bc5": 0x8DBD, "bc7": 0x8E8C,
              "astc_4x4": 0x93B0, "astc_6x6": 0x93B4, "astc_8x8": 0x93B7}


@functools.cache
def context():
    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    egl = ctypes.CDLL("libEGL.so.1")
    for name in ("eglGetPlatformDisplay", "eglCreateContext", "eglGetProcAddress"):
        getattr(egl, name).restype = ctypes.c_void_p
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(SURFACELESS, None, None))
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(OPENGL_API)
    assert egl.eglMakeCurrent(display, None, None, ctypes.c_void_p(egl.eglCreateContext(display, None, None, None)))
    return egl


def call(name, *arguments):
    return ctypes.CFUNCTYPE(ctypes.c_int)(context().eglGetProcAddress(name.encode()))(*arguments)


def decode(name, levels):
    """As RGBA. OpenGL refuses a level whose size in bytes is wrong."""
    texture = ctypes.c_uint()
    call("glGenTextures", 1, ctypes.byref(texture))
    call("glBindTexture", TEXTURE_2D, texture)
    decoded = []
    for index, (width, height, data) in enumerate(levels):
        pixels = ctypes.create_string_buffer(4 * width * height)
        call("glCompressedTexImage2D", TEXTURE_2D, index, COMPRESSED[name], width, height, 0, len(data), data)
        call("glGetTexImage", TEXTURE_2D, index, RGBA, UNSIGNED_BYTE, pixels)
        assert call("glGetError") == 0
        decoded.append(Level(width, height, pixels.raw))
    return decoded
