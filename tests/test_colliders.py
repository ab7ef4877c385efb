"""Colliders that are fitted to nodes, and the hulls and collision meshes that they refer to."""
import collections
import math
import random

import pytest

from support import program
from support.exports import box, glb, node, prop
from support.gltf import Gltf
from support.meshes import cook, cross, cuboid, dot, flat, grid, hill, one_mesh, primitive, read_mesh

LEFT = {"game": {"space": {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}}}
BEAM = cuboid((1, 0, 0), (9, 3, 4))


def collider(project, address="n", asset="a.glb", *options):
    return project.dump(asset, *options)[address]["components"].get("Collider")


@pytest.mark.parametrize("shape, fields", [
    ("box", {"size": [8, 3, 4]}), ("sphere", {"radius": math.sqrt(89) / 2}),
    ("capsule", {"radius": 2.5, "height": 13, "axis": [1, 0, 0]})])
def test_a_primitive_holds_its_mesh(bare, shape, fields):
    bare.write("assets/a.glb", one_mesh(*BEAM, **{"precast.collider": shape, "o3de.physics.material": "wood"}))
    # Before any build, and so without stored geometry.
    assert "[5, 1.5, 2]" in bare.run_text("why", "a.glb", "n", "Collider.center").stdout
    made = collider(bare)
    assert (made["shape"], made["center"], made["surface"]) == (f"PC_SHAPE_{shape.upper()}", [5, 1.5, 2], "wood")
    assert all(made[name] == pytest.approx(value) for name, value in fields.items())


def test_a_capsule_fits_a_capsule_in_any_space(bare):
    def place(u, v):
        return (math.sin(math.pi * v) * math.cos(2 * math.pi * u), math.sin(math.pi * v) * math.sin(2 * math.pi * u),
                math.cos(math.pi * v) + (2 if v < 0.5 else -2))

    points, _, indices = grid(16, place)
    bare.write("assets/a.glb", one_mesh(points, indices, **{"precast.collider": "capsule"}))
    bare.settings(platforms=LEFT)
    made = collider(bare, "n", "a.glb", "--platform", "game")
    assert [made["radius"], made["height"], *made["axis"],
            *made["center"]] == pytest.approx([100, 600, 1, 0, 0, 0, 0, 0], abs=0.01)


def test_an_empty_is_fitted_to_what_is_below_it(bare):
    bare.write(
        "assets/a.glb",
        glb(
            node("pair", (9, 9, 9), prop("a", 0), node("deep", (2, 0, 0), prop("b", 2)),
                 prop("c", 50, **{"precast.exclude": 1}), **{"precast.collider": "box"}),
            node("zone", **{
                "precast.collider": "sphere",
                "Collider.trigger": True
            }), node("odd", **{"precast.collider": "hull"})))
    warning, = bare.build().warnings
    assert '"odd" has no mesh' in warning["message"] and not collider(bare, "odd")
    assert (collider(bare, "pair")["center"], collider(bare, "pair")["size"]) == ([2, 0, 0], [5, 1, 1])
    assert (collider(bare, "zone")["radius"], collider(bare, "zone")["trigger"]) == (0.5, True)


def test_each_gpu_instance_has_its_nodes_collider(bare):
    scene = Gltf()
    places = {"attributes": {"TRANSLATION": scene.accessor([0, 0, 0, 5, 0, 0])}}
    scene.node("n", mesh=scene.mesh("m"), extras={"precast.collider": "box"},
               extensions={"EXT_mesh_gpu_instancing": places})
    bare.write("assets/a.glb", scene.glb())
    assert not collider(bare) and collider(bare, "n/n_1")["size"] == pytest.approx([1, 1, 0.001])


def assert_closed_and_convex(hull):
    size = max(abs(each) for each in flat(hull["points"]))
    for faces in ([each["corners"] for each in hull["polygons"]], hull["indices"]):
        edges = collections.Counter((each[i - 1], each[i]) for each in faces for i in range(len(each)))
        assert all(count == 1 and edges[b, a] == 1 for (a, b), count in list(edges.items()))
        assert len(hull["points"]) - len(edges) // 2 + len(faces) == 2
    for polygon in hull["polygons"]:
        heights = [dot(polygon["normal"], point) - polygon["distance"] for point in hull["points"]]
        assert max(heights) <= 1e-6 * size and min(heights) < 0 and dot(polygon["normal"],
                                                                        polygon["normal"]) == pytest.approx(1)
        assert all(abs(heights[each]) < 1e-4 * size for each in polygon["corners"])
        a, b, c = (hull["points"][each] for each in polygon["corners"][:3])
        assert dot(cross([q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]), polygon["normal"]) > 0


@pytest.mark.parametrize("platform", ["host", "game"])
def test_the_hull_of_a_turned_and_subdivided_box_has_six_faces(bare, platform):
    lattice = [(x, y, z) for x in range(4) for y in range(3) for z in range(3)]
    random.Random(1).shuffle(lattice)
    points = [(0.6 * x + 0.8 * y + 3, 0.28 * (0.6 * y - 0.8 * x) + 0.96 * z, 0.28 * z - 0.96 * (0.6 * y - 0.8 * x))
              for x, y, z in lattice]
    bare.settings(platforms=LEFT)
    hull, _ = cook(bare, one_mesh(points), "hull/m", platform=platform)
    assert (len(hull["points"]), [len(each["corners"]) for each in hull["polygons"]]) == (8, [4] * 6)
    assert_closed_and_convex(hull)


@pytest.mark.parametrize("limit, depth", [(4, 0), (None, 0.85), (255, 0.95)])
def test_a_hull_keeps_to_its_limit(bare, limit, depth):
    chance = random.Random(2)
    points = [[x / math.hypot(*way) for x in way] for way in ([chance.gauss(0, 1) for _ in "xyz"] for _ in range(3000))]
    bare.settings(rules=[{"match": "*", "mesh": {"hull_points": limit} if limit else {}}])
    hull, _ = cook(bare, one_mesh(points), "hull/m")
    assert len(hull["points"]) == (limit or 64) and (not depth or min(each["distance"]
                                                                      for each in hull["polygons"]) > depth)
    assert_closed_and_convex(hull)


@pytest.mark.parametrize(
    "points", [[(0, 0, 0), (1, 1, 0),
                (0, 1, 1)], [(0, 0, 0), (1, 2, 3),
                             (2, 4, 6)], [(5, 5, 5)] * 3, [(0, 0, 0), (1e-7, 0, 0),
                                                           (0, 1e-7, 1e-8)], [(9e4, 0, 0), (9e4, 9, 0), (9e4, 0, 9)]])
def test_a_flat_or_tiny_hull_gets_a_thickness(bare, points):
    hull, warnings = cook(bare, one_mesh(points), "hull/m")
    assert len(warnings) == 1 and "a.glb#hull/m" in warnings[0]
    assert_closed_and_convex(hull)


def floor(*settings):
    scene = Gltf()
    points, uvs, indices = grid(4, hill)
    materials = [
        scene.add("materials", name="ice", extras={"precast.physics_material": "slippery"}),
        scene.add("materials", name="sand")
    ]
    mesh = scene.mesh("m", primitive(scene, points, indices[:24] + [0, 0, 1], {"TEXCOORD_0": uvs},
                                     material=materials[0]),
                      primitive(scene, points, indices[24:], material=materials[1]))
    for index, each in enumerate(settings):
        scene.node(f"n{index}", mesh=mesh, extras={f"precast.{key}": value for key, value in each.items()})
    return scene.glb()


def test_a_collision_mesh_is_welded_and_has_a_surface_for_each_triangle(bare):
    bare.write("assets/a.glb", floor({"physics_material": "unused"}, {"collision_only": True},
                                     {"collider": "mesh", "physics_material": "mud"}, {"collider": True}))
    entities = bare.dump("a.glb")
    assert ["Mesh" in entities[f"n{i}"]["components"] for i in range(4)] == [True, False, True, True]
    plain, muddy, again = (collider(bare, f"n{i}")["mesh"] for i in (1, 2, 3))
    assert plain == again == "a.glb#collision/m" and not collider(bare, "n0")
    shape = read_mesh(bare, plain)
    assert len(
        shape["points"]) == 25 and shape["surfaces"] == ["slippery"] * 8 + ["sand"] * 24 and not shape["polygons"]
    assert bare.run("dump", muddy)["shape"]["surfaces"] == {"mud": 32}


def test_a_collision_mesh_follows_optimize_and_the_space(bare):
    points, _, indices = grid(16, hill)
    bare.settings(platforms=LEFT)
    shape, _ = cook(bare, one_mesh(points, indices, **{
        "precast.collision_only": 1,
        "precast.optimize": 0.25
    }), "collision/m", platform="game")
    assert 100 < len(shape["indices"]) <= 128 and len(set(map(tuple, shape["points"]))) == len(shape["points"])
    for a, b, c in ([shape["points"][i] for i in triangle] for triangle in shape["indices"]):
        front = cross([q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)])
        assert front[2] >= 0 and any(front)


def test_a_collision_only_node_stays_out_of_its_group(bare):
    bare.write("assets/a.glb", glb(prop("house", 0, prop("door", 3), prop("UCX_house", 9))))
    bare.write(
        "assets/a.glb.manifest.json", {
            "precast": 1,
            "meshes": {
                "all": {
                    "nodes": ["house", "house/**"]
                }
            },
            "names": {
                "UCX_*": {
                    "precast.collider": "box",
                    "precast.collision_only": True
                }
            }
        })
    assert sorted(bare.dump("a.glb")["house/UCX_house"]["components"]) == ["Collider", "Transform"]
    assert bare.run("dump", "a.glb#collision/all")["shape"]["bbox"]["max"] == [3.5, 0.5, 0.5]


def test_an_empty_mesh_makes_no_collider(bare):
    bare.write("assets/a.glb", one_mesh([(1, 1, 1)] * 3, **{"precast.collider": "mesh"}))
    assert bare.run("build").error("bad-collider", "a.glb#collision/m", "fix")["file"] == "assets/a.glb"


def with_collider(project, mesh):
    return project.prefab("level", components={"Collider": {"shape": "PC_SHAPE_HULL", "mesh": mesh}})


def test_a_designers_shape_follows_its_mesh(bare):
    def export(name):
        bare.write("assets/a.glb", glb(node("wheel", mesh=(name, box(bump=0.2))), node("other",
                                                                                       mesh=("other", box(3)))))

    export("tire")
    level = with_collider(bare, "a.glb#hull/tire")
    bare.build()
    assert bare.cooked_file("a.glb#hull/tire").exists() and not bare.cooked_file("a.glb#hull/other").exists()
    export("rubber")
    assert collider(bare, ".", level)["mesh"] == "a.glb#hull/tire"
    bare.run("migrate").succeeds()
    bare.run("mv", "a.glb", "b.glb").succeeds()
    assert "b.glb#hull/rubber" in (bare.root / "assets" / level).read_text()
    assert collider(bare, ".", level)["mesh"] == "b.glb#hull/tire"
    bare.write("assets/b.glb", glb(node("other", mesh=("other", box(3)))))
    bare.run("build").error("override-orphaned", "rubber", "relink")


@pytest.mark.parametrize("name, code, fix", [("a.glb#mesh/m", "wrong-asset-kind", '"a.glb#hull/m"'),
                                             ("a.glb#hull/mm", "override-orphaned", '"a.glb#hull/m"')])
def test_a_wrong_shape_gets_its_fix(bare, name, code, fix):
    bare.write("assets/a.glb", one_mesh(*BEAM))
    with_collider(bare, name)
    bare.run("build").error(code, fix)


def test_a_missing_shape_is_a_diamond(bare):
    assert collider(bare, ".", with_collider(bare, "gone.glb#hull/m"))["mesh"] == ".placeholder/shape"
    hull = read_mesh(bare, ".placeholder/shape")
    assert len(hull["polygons"]) == 8
    assert_closed_and_convex(hull)


def test_a_pack_has_the_shape_and_not_the_mesh_that_is_never_drawn(bare):
    bare.write("assets/a.glb", one_mesh(*BEAM, **{"precast.collider": "hull", "precast.collision_only": "yes"}))
    bare.settings(roots=["a.glb"])
    bare.run("pack", "-o", "game.pack").succeeds()
    read = [
        program.execute(program.built("unit/read_mesh"), bare.root / "game.pack", f"a.glb#{each}/m")
        for each in ("hull", "mesh")
    ]
    assert [each.returncode == 0 for each in read] == [True, False]
