"""Levels of detail, simplified and authored."""
import collections

import pytest

from support import game, heavy
from support.exports import glb, node, prop
from support.gltf import Gltf
from support.meshes import (cook, corners, cuboid, faces_along_its_normals, flat, grid, hill, one_mesh, primitive,
                            read_mesh)

SIDE = 32
TRIANGLES = 2 * SIDE * SIDE


def hills(*settings, is_flat=False):
    """A node for each, with one mesh. It is 4 m wide, and its halves have different materials."""
    scene = Gltf()
    points, uvs, indices = grid(SIDE, hill)
    attributes = {"TEXCOORD_0": uvs, **({} if is_flat else {"NORMAL": [(0, 1, 0)] * len(points)})}
    halves = {"grass": indices[:len(indices) // 2], "rock": indices[len(indices) // 2:]}
    mesh = scene.mesh("m", *(primitive(scene, points, half, attributes, material=scene.add("materials", name=name))
                             for name, half in halves.items()))
    for index, each in enumerate(settings):
        scene.node(f"n{index}", mesh=mesh, extras={f"precast.{key}": value for key, value in each.items()})
    return scene.glb()


def levels(project, address="n0", asset="a.glb"):
    return [tuple(each.values()) for each in project.component(asset, address, "Lod")["levels"]]


def triangle_count(project, asset):
    return project.run("dump", asset).succeeds()["mesh"]["triangles"]


@pytest.mark.parametrize("is_flat", [False, True])
def test_levels_reach_their_ratios_without_cracks(bare, is_flat):
    bare.write("assets/a.glb", hills({"lod_ratios": "0.25, 0.1"}, is_flat=is_flat))
    assert not bare.build().warnings
    assert levels(bare) == [("n0", None, 0), ("n0", "a.glb#mesh/m~~keep0.25", 32), ("n0", "a.glb#mesh/m~~keep0.1", 51)]
    for ratio in (0.25, 0.1):
        mesh = read_mesh(bare, f"a.glb#mesh/m~~keep{ratio}")
        assert 0.9 * ratio <= len(mesh["indices"]) / TRIANGLES <= ratio + 0.001
        assert not is_flat or faces_along_its_normals(mesh)
        assert flat(mesh["position"]) == pytest.approx(flat(hill(*uv) for uv in mesh["uv"]), abs=1e-6)
        triangles = corners(mesh, "position")
        edges = collections.Counter(frozenset((each[i], each[i - 1])) for each in triangles for i in range(3))
        assert all(count == 2 or all({x, z} & {0, 4} for x, _, z in edge) for edge, count in edges.items())
        (_, grass), _ = mesh["parts"]
        assert max(z for _, _, z in flat(triangles[:grass])) == min(z for _, _, z in flat(triangles[grass:])) == 2


def test_a_level_stays_within_its_error(bare):
    bare.write("assets/a.glb", hills({"lod_errors": [0.001, 0.01]}))
    assert [each[2] for each in levels(bare)] == [0, 4, 40]
    counts = [TRIANGLES]
    for error in (0.001, 0.01):
        triangles = corners(read_mesh(bare, f"a.glb#mesh/m~~error{error}"), "position")
        middles = [[sum(axis) / 3 for axis in zip(*each)] for each in triangles]
        # The library measures against planes, which comes within a small factor of the true distance.
        assert max(abs(y - hill(x / 4, z / 4)[1]) for x, y, z in middles) < 3 * error * 4
        counts.append(len(triangles))
    assert counts[0] > 2 * counts[1] > 4 * counts[2]


def test_optimize_changes_a_shared_mesh_only_if_its_nodes_agree(bare):
    bare.write("assets/a.glb", hills({"optimize": 0.5, "lod_ratios": 0.5}, {"optimize": 0.5}))
    assert triangle_count(bare, "a.glb#mesh/m") == pytest.approx(TRIANGLES / 2, rel=0.02)
    assert triangle_count(bare, levels(bare)[1][1]) == pytest.approx(TRIANGLES / 4, rel=0.02)
    bare.write("assets/b.glb", hills({"optimize": 0.5}, {}))
    drawn = [bare.component("b.glb", each, "Mesh")["asset"] for each in ("n0", "n1")]
    assert [triangle_count(bare, each) for each in drawn] == pytest.approx([TRIANGLES / 2, TRIANGLES], rel=0.02)


def test_a_designers_material_holds_at_every_level(project):
    project.write("assets/a.glb", hills({"lod_ratios": [0.5], "lod_distances": [30], "optimize": 0.8}, {}))
    project.data("snow", type="Material")
    level = project.prefab("level", entities={"hill": {"prefab": "a.glb", "overrides": {
        "n0": {"components": {"Mesh.materials.rock": "snow.asset.json"}}}}})
    game.compile_and_run(project, level, """
        pc_entity hill = pc_instance_find(context, instance, "hill/n0");
        const pc_lod_level *far = &PC_GET(world, hill, Lod)->levels.items[1];
        const pc_material_slot *rock = &PC_GET(world, hill, Mesh)->materials.items[1];
        CHECK(far->entity == hill && far->threshold == 30 && rock->material == pc_asset_from_name("snow.asset.json"));
        CHECK(strcmp(pc_get_mesh(context, far->mesh)->parts[1].slot.data, rock->slot.data) == 0);""")


def test_rules_manifests_and_scripts_ask_for_levels(bare):
    bare.write("assets/a.glb", hills({}, {}, {}))
    bare.write("assets/a.glb.manifest.json", {"precast": 1, "nodes": {"n1": {"lod_ratios": []}}})
    bare.script("""
        manifest.set(scene.find("n2"), lod_ratios=(0.3, 0.2), lod_distances=[5, 6])
        group = manifest.mesh_group("g", [scene.find("n0"), scene.find("n1")])
        manifest.prefab("far").add(scene.find("n2"), key="e").component("Mesh").patch({"asset": group})""",
                manifest={"nodes": {"*": {"lod_ratios": [0.5]}}})
    assert "Lod" not in bare.dump("a.glb")["n1"]["components"]
    assert levels(bare, "n2")[2] == ("n2", "a.glb#mesh/m~~keep0.2", 6)
    assert levels(bare)[1][1] == levels(bare, "e", "a.glb#prefab/far")[1][1] == "a.glb#mesh/g~~keep0.5"
    assert 0 < triangle_count(bare, "a.glb#mesh/g~~keep0.5") <= 2 * TRIANGLES


def test_a_small_mesh_never_vanishes_and_a_stubborn_one_says_so(bare):
    mesh, warnings = cook(bare, one_mesh(*cuboid((0, 0, 0), (1, 1, 1)), **{"precast.lod_errors": 1}), "mesh/m~~error1")
    assert mesh["indices"] and not warnings
    points, _, indices = grid(SIDE, hill)
    islands = {"TEXCOORD_0": [(i, i % 3) for i in range(len(indices))]}
    _, warnings = cook(bare, one_mesh([points[i] for i in indices], None, islands, **{"precast.optimize": 0.1}))
    assert len(warnings) == 1 and "a.glb#mesh/m keeps" in warnings[0]


def level(name, number, *children, **more):
    return prop(name, 0, *children, **{"precast.lod": number}, **more)


def active(project, asset="a.glb"):
    return [address for address, entity in project.dump(asset).items() if entity["active"] and address != "."]


def test_authored_levels_are_their_parents_and_only_the_finest_is_active(bare):
    bare.write(
        "assets/a.glb",
        glb(
            node("tree", (0, 0, 0), level("far", 2, **{"precast.lod_distance": 6}),
                 prop("near", 0, **{"o3de.render.lod": 0}), level("middle", 1)),
            level("rock", 0, level("rough", 1), **{"precast.lod_ratios": 0.5}), level("bush", 0, level("rough", 1))))
    assert not bare.build().warnings and active(bare) == ["tree", "tree/near", "rock", "bush"]
    assert levels(bare, "tree") == [("tree/near", None, 0), ("tree/middle", None, 3), ("tree/far", None, 6)]
    assert levels(bare, "rock") == [("rock", None, 0), ("rock/rough", None, 8)]
    assert bare.run("script", "a.glb")["manifest"]["prefab"]["entities"]["tree/far"]["active"] is False


def test_levels_at_the_top_are_the_roots_in_each_prefab_that_has_them(bare):
    bare.write("assets/a.glb", glb(prop("a_LOD0", 0), prop("a_LOD1", 0)))
    bare.write("assets/a.glb.manifest.json", {
        "precast": 1, "names": {f"*_LOD{i}": {"precast.lod": i} for i in range(2)}, "import": {"scale": 2},
        "prefabs": {"rough": {"entities": {"a_LOD1": {"node": True}}}}})
    assert not bare.build().warnings and levels(bare, ".") == [("a_LOD0", None, 0), ("a_LOD1", None, 16)]
    assert active(bare, "a.glb#prefab/rough") == ["a_LOD1"]


def test_a_gap_is_a_warning_and_the_levels_close_up(bare):
    bare.write("assets/a.glb", glb(node("tree", (0, 0, 0), level("a", 0), level("b", 2)), level("alone", 1)))
    messages = [each["message"] for each in bare.build().warnings if each["code"] == "lod-incomplete"]
    assert '"tree/b" is level 2' in messages[0] and "level 1" in messages[0] and "always drawn" in messages[1]
    assert len(levels(bare, "tree")) == 2 and "alone" in active(bare)


@pytest.mark.parametrize("nodes, code, words",
                         [([level("a", 0), level("b", 1), level("c", 1)], "bad-lod", ['"b" and "c"', "level 1", "fix"]),
                          ([level("a", 0), *(level(f"l{i}", i, **{"precast.lod_distance": 9 - i})
                                             for i in (1, 2))], "bad-lod", ["rising", "8", "7"]),
                          ([prop("a", 0, **{
                              "precast.lod_ratios": [0.5],
                              "precast.lod_distances": "5; 9"
                          })], "bad-lod", ['"a"', "has 2"]),
                          ([prop("a", 0, **{"precast.lod_ratios": "0.2, 0.5"})], "out-of-range", ['"a"', "falling"]),
                          ([prop("a", 0, **{"precast.lod_errors": 50})], "out-of-range", ['"a"', "between 0 and 1"]),
                          ([prop("a", 0, **{"precast.lod_ratios": "half"})], "wrong-type", ['"a"', "half"])])
def test_wrong_levels_are_refused_by_name(bare, nodes, code, words):
    bare.write("assets/a.glb", glb(*nodes))
    bare.run("build").error(code, *words)


@heavy.needs_corpus
@pytest.mark.parametrize("path", heavy.files(heavy.CORPUS / "fbx", "*lod_group*.fbx"))
def test_an_fbx_lod_group_draws_one_level(bare, path):
    bare.write("assets/a.fbx", path.read_bytes())
    entities = bare.dump("a.fbx")
    lods = [each["components"]["Lod"] for each in entities.values() if "Lod" in each["components"]]
    assert lods
    for lod in lods:
        thresholds = [each["threshold"] for each in lod["levels"]]
        assert thresholds == sorted(set(thresholds), reverse=lod["by_screen_size"])
        assert [entities[each["entity"]]["active"]
                for each in lod["levels"]] == [True] + [False] * (len(thresholds) - 1)


def test_a_designers_mesh_that_new_levels_would_replace_is_a_warning(bare):
    def hill_with(**components):
        return bare.prefab("hill", prefab="a.glb", overrides={"n0": {"components": components}})
    bare.write("assets/a.glb", hills({}))
    bare.write("assets/b.glb", hills({}))
    bare.prefab("level", entities={key: {"prefab": hill_with(**{"Mesh.asset": "b.glb#mesh/m"})} for key in "xy"})
    assert bare.build().diagnostics == []
    bare.write("assets/a.glb", hills({"lod_ratios": [0.5]}))
    warning, = bare.build().diagnostics
    assert (warning["code"], warning["line"]) == (
        "override-ineffective", bare.line_of("assets/hill.prefab.json", "b.glb"))
    for settled in ({"Mesh.asset": "b.glb#mesh/m", "Lod": None}, {"Mesh.asset": "a.glb#mesh/m"}, {"Mesh": None}):
        hill_with(**settled)
        assert bare.build().diagnostics == []


@pytest.mark.parametrize("before, components, after, code", [
    ({"collider": "box"}, {"Collider.size": [1, 2, 3]}, {"collider": "hull"}, "override-ineffective"),
    ({"collider": "box"}, {"Collider.size.y": 2}, {"collider": "sphere"}, "override-ineffective"),
    ({"collider": "hull"}, {"Collider.surface": "ice"}, {"collider": "mesh"}, "override-ineffective"),
    ({"collider": "sphere"}, {"Collider": {"radius": 2}}, {}, "override-ineffective"),
    ({"collider": "box"}, {"Collider": {"shape": "PC_SHAPE_BOX", "size": [1, 2, 3]}}, {"collider": "hull"}, None),
    ({}, {"Mesh.materials.rock": "a.glb#material/grass"}, {"collision_only": True}, "override-orphaned"),
    ({}, {"Mesh": {"materials": {"rock": "a.glb#material/grass"}}}, {"collision_only": True}, "override-orphaned"),
])
def test_an_override_that_new_settings_leave_without_effect_is_reported(bare, before, components, after, code):
    bare.write("assets/a.glb", hills(before))
    bare.prefab("hill", prefab="a.glb", overrides={"n0": {"components": components}})
    assert bare.build().diagnostics == []
    bare.write("assets/a.glb", hills(after))
    assert [(each["code"], each["file"]) for each in bare.run("build").diagnostics] == (
        [(code, "assets/hill.prefab.json")] if code else [])
