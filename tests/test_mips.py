"""What filtering keeps: light, the colour of what is visible, unit normals and the coverage of cut-outs."""
import math
import random

import pytest

from support.images import cook, noise, png


def to_linear(code):
    return code / 255 / 12.92 if code <= 10 else ((code / 255 + 0.055) / 1.055)**2.4


def to_srgb(value):
    return 255 * (12.92 * value if value <= 0.0031308 else 1.055 * value**(1 / 2.4) - 0.055)


def checker(first, second):
    return lambda x, y: second if (x + y) % 2 else first


@pytest.mark.parametrize("options, grey", [({}, 188), ({"linear": True}, 128)])
def test_colour_is_averaged_as_light_and_data_as_it_is(bare, options, grey):
    levels = cook(bare, png(16, 16, checker((0, 0, 0), (255, 255, 255))), **options)
    assert [set(level.pixels()) for level in levels[1:]] == [{(grey, grey, grey, 255)}] * 4


def test_every_srgb_code_is_decoded_and_encoded_by_the_standard(bare):
    """Each band of eight rows has one code, checkered with its opposite in green."""
    level = cook(bare, png(2, 2048, lambda x, y: (y // 8, 255 * ((x + y) % 2) ^ y // 8, 0)))[1]
    for code, (red, green, _, _) in enumerate(level.pixels()[2::4]):
        assert red == code and green == pytest.approx(to_srgb((to_linear(code) + to_linear(255 - code)) / 2), abs=0.8)


@pytest.mark.parametrize("width, height", [(1, 1), (3, 5), (1, 9), (37, 2), (100, 61)])
def test_odd_sizes_have_every_level_and_lose_no_light(bare, width, height):
    levels = cook(bare, png(width, height, noise(1)))
    assert [level[:2] for level in levels] == [(max(width >> index, 1), max(height >> index, 1))
                                               for index in range(max(width, height).bit_length())]
    mean = sum(to_linear(pixel[0]) for pixel in levels[0].pixels()) / (width * height)
    assert levels[-1].pixels()[0][0] == pytest.approx(to_srgb(mean), abs=1.5)


def test_what_is_transparent_lends_no_colour_but_keeps_its_own(bare):
    red_on_green = checker((255, 0, 0, 255), (0, 255, 0, 0))
    levels = cook(bare, png(32, 8, lambda x, y: red_on_green(x, y) if x < 16 else (0, 0, 200, 0)))
    assert levels[0].pixels()[1] == (0, 255, 0, 0)
    assert (levels[1].pixels()[4], levels[1].pixels()[12]) == ((255, 0, 0, 128), (0, 0, 200, 0))
    assert cook(bare, png(8, 8, red_on_green), linear=True)[1].pixels()[0] == (128, 128, 0, 128)


@pytest.mark.parametrize("wrap, first", [("repeat", 32), ("clamp", 0), ("mirror", 0)])
def test_the_wrap_says_what_lies_past_an_edge(bare, wrap, first):
    pixels = cook(bare, png(8, 8, lambda x, y: (255 * (x == 7), 255 * (y == 7), 0)), linear=True, wrap=wrap)[1].pixels()
    assert pixels[0][:2] == (first, first) and pixels[-1][:2] == (128 - first, 128 - first)


def test_normals_are_of_unit_length_on_every_level(bare):
    numbers = random.Random(3)
    levels = cook(bare, png(32, 32, lambda x, y: (*numbers.randbytes(2), numbers.randrange(140, 200))), normal_map=True)
    for level in levels:
        assert all(abs(math.hypot(*(each / 127.5 - 1 for each in pixel[:3])) - 1) < 0.01 for pixel in level.pixels())
    assert math.dist(levels[-1].pixels()[0], (128, 128, 255, 255)) < 16


@pytest.mark.parametrize("stored, options, expected", [
    ((128, 204, 230), {"flip_green": True}, (128, 51, 229)),
    ((128, 204, 0), {}, (128, 204, 229)),
    ((128, 127, 128), {}, (128, 128, 255)),
], ids=["flipped", "without-z", "without-direction"])
def test_odd_normal_maps(bare, stored, options, expected):
    for level in cook(bare, png(2, 2, stored), normal_map=True, **options):
        assert level.pixels()[0][:3] == pytest.approx(expected, abs=1)


def grass(x, y):
    """Thin blades, which fade away when they are only averaged."""
    wave = math.sin(x * 0.9 + 3 * math.sin(y * 0.07) + 2 * math.sin(x * 0.13)) + 0.3 * math.sin(x * y * 0.002)
    return (40, 160, 30, max(0, min(255, round(900 * (wave - 0.55)))))


def coverage(level, cutoff):
    return sum(pixel[3] / 255 >= cutoff for pixel in level.pixels()) / (level.width * level.height)


@pytest.mark.parametrize("cutoff", [0.3, 0.5, 0.9])
def test_a_cut_out_covers_as_much_on_every_level(bare, cutoff):
    plain = cook(bare, png(128, 128, grass))
    kept = cook(bare, png(128, 128, grass), alpha_cutoff=cutoff)
    wanted = coverage(plain[0], cutoff)
    assert kept[0] == plain[0] and abs(coverage(plain[4], cutoff) - wanted) > 0.05
    for level in kept[:-1]:
        assert coverage(level, cutoff) == pytest.approx(wanted, abs=0.01 + 1 / (level.width * level.height))
    assert coverage(cook(bare, png(128, 128, grass), alpha_cutoff=cutoff, max=24)[0],
                    cutoff) == pytest.approx(wanted, abs=0.01)


def test_keeping_coverage_leaves_the_solid_solid(bare):
    level = cook(bare, png(64, 64, lambda x, y: (9, 9, 9, 255 * (x % 4 < 3 or x < 24) * (x < 48))), alpha_cutoff=0.2)[1]
    assert (level.pixels()[4][3], level.pixels()[28][3]) == (255, 0)
