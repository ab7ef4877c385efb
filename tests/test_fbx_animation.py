"""FBX curves, layers and shapes, as plain tracks."""
import bisect
import math

import pytest

from support import program
from support.fbx import Fbx, Long, prop, properties
from support.samples import FBX_SECOND, STEPPED, add_fbx_layer, add_fbx_shape

POSITION, ROTATION, SCALE = range(3)


class Take:
    def __init__(self, seconds=4):
        self.scene = Fbx()
        self.node = self.scene.model("n")
        self.stack = self.scene.add("AnimationStack", "take", "",
                                    properties([prop("LocalStop", "KTime", Long(seconds * FBX_SECOND))]))

    def layer(self, driven, keys, *settings, **options):
        add_fbx_layer(self.scene, self.stack, self.node, driven, keys, *settings, **options)
        return self

    def x_at(self, project, target, time):
        tracks = program.probe(project.write("a.fbx", self.scene.binary()))["clips"][0]["tracks"]
        track = next(each for each in tracks if each["target"] == target)
        times, xs = track["times"], track["values"][::4 if target == ROTATION else 3]
        after = bisect.bisect(times, time)
        if after == len(times):
            return xs[-1]
        along = (time - times[after - 1]) / (times[after] - times[after - 1])
        return xs[after - 1] + (xs[after] - xs[after - 1]) * along


@pytest.mark.parametrize("mode, expected", [(None, 8), ("R", 2), ("M", 6), ("A", 26), ("K", 26)])
def test_a_curve_goes_on_past_its_last_key_as_the_file_says(bare, mode, expected):
    take = Take().layer("Lcl Translation", {0: 0, 1: 8}, after=mode)
    assert take.x_at(bare, POSITION, 3.25) == pytest.approx(expected, abs=1e-3)


def test_a_stepped_key_holds_until_the_next(bare):
    take = Take().layer("Lcl Translation", {0: 0, 1: 8}, flags=STEPPED)
    assert (take.x_at(bare, POSITION, 0.995), take.x_at(bare, POSITION, 1)) == (0, 8)


@pytest.mark.parametrize("settings, expected", [
    ([], 6), ([prop("ScaleAccumulationMode", "enum", 1)], 5),
    ([prop("ScaleAccumulationMode", "enum", 1), prop("BlendMode", "enum", 1), prop("Weight", "Number", 50.0)], 2.5),
], ids=["multiplied", "added", "half-override"])
def test_layers_combine_scales_as_the_file_says(bare, settings, expected):
    take = Take().layer("Lcl Scaling", {0: 2}).layer("Lcl Scaling", {0: 3}, *settings)
    assert take.x_at(bare, SCALE, 0) == pytest.approx(expected)


@pytest.mark.parametrize("by_channel, degrees", [(0, 20 - 45), (1, 20 + 135)])
def test_half_a_layer_is_half_its_angles_or_half_the_shortest_turn(bare, by_channel, degrees):
    take = Take().layer("Lcl Rotation", {0: 20}).layer(
        "Lcl Rotation", {0: 270}, prop("Weight", "Number", 50.0), prop("RotationAccumulationMode", "enum", by_channel))
    assert take.x_at(bare, ROTATION, 0) == pytest.approx(math.sin(math.radians(degrees / 2)), abs=1e-5)


def test_a_take_of_many_days_is_read(bare):
    take = Take(10**7).layer("Lcl Translation", {0: 0, 10**7: 8})
    assert take.x_at(bare, POSITION, 10**7 / 2) == pytest.approx(4)


def test_a_blender_shape_key_keeps_its_vertex_groups_weights(bare):
    scene = Fbx(creator="Blender (stable FBX IO) - 3.4.1 - 4.37.1")
    mesh = scene.mesh("m")
    scene.model("n", holds=[mesh])
    add_fbx_shape(scene, mesh, full_weight=25)
    assert program.probe(bare.write("a.fbx", scene.binary()))["meshes"][0]["shapes"][0]["offsets"] == [0, 0, 0.75]
