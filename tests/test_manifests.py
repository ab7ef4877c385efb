"""Manifests and the properties that steer generating, with no script."""
import json

import jsonschema
import pytest

from support import program
from support.exports import box, glb, node, prop
from support.gltf import Gltf
from support.maths import position

SIDE = "assets/car.fbx.manifest.json"
SCHEMA = json.loads((program.ROOT / "schemas/manifest.schema.json").read_text())


def beside(project, scene="car.fbx", **manifest):
    jsonschema.validate(manifest, SCHEMA)
    project.write(f"assets/{scene}.manifest.json", manifest)


def manifest_of(project, scene):
    return project.run("script", scene).succeeds()["manifest"]


def mesh_of(project, name):
    return project.run("dump", name).succeeds()["mesh"]


def near(numbers):
    return pytest.approx(list(numbers), abs=1e-4)


@pytest.fixture
def car(project):
    project.car()
    return project


@pytest.mark.parametrize("options, move", [
    ({"scale": 100}, lambda x, y, z: (100 * x, 100 * y, 100 * z)),
    ({"up": "z"}, lambda x, y, z: (x, z, -y)),
    ({"front": "-x", "scale": 2, "origin": [1, 2, 3]}, lambda x, y, z: (2 * z - 1, 2 * y - 2, -2 * x - 3)),
    ({"up": "-x", "origin": "tire"}, lambda x, y, z: (y - 0.35, 3 - x, z)),
])
def test_import_options_are_baked_into_nodes_and_meshes(car, options, move):
    before, tire = car.dump("car.fbx"), mesh_of(car, "car.fbx#mesh/tire")["bbox"]
    record = (car.root / "assets/car.fbx.ids").read_bytes()
    beside(car, **{"import": options})
    after = car.dump("car.fbx")

    def turn(*way):
        return [(a - b) / options.get("scale", 1) for a, b in zip(move(*way), move(0, 0, 0))]

    for address in set(before) - {"."}:
        assert position(after[address]["world"]) == near(move(*position(before[address]["world"])))
        assert after[address]["components"]["Transform"]["scale"] == near([1, 1, 1])
    assert after["carBody"]["components"]["Transform"]["rotation"] == near([0, 0, 0, 1])
    assert after["carBody/headlight_left"]["world"][2:12:4] == near(
        turn(*before["carBody/headlight_left"]["world"][2:12:4]))
    size = [abs(side) * options.get("scale", 1) for side in turn(*tire["max"])]
    assert mesh_of(car, "car.fbx#mesh/tire")["bbox"]["max"] == near(size)
    assert (car.root / "assets/car.fbx.ids").read_bytes() == record


def test_rules_apply_in_order_and_the_side_file_last(car):
    car.write("shared.json", {"import": {"scale": 3}, "exclude": ["tire", "absent"], "nodes": {"carBody": {"lod": 1}}})
    car.settings(rules=[{
        "match": "*.fbx",
        "import": {
            "scale": 2,
            "up": "z"
        }
    }, {
        "match": "*.fbx",
        "manifest": "shared.json"
    }, {
        "match": "*.fbx",
        "manifest": {
            "nodes": {
                "carBody": {
                    "lod": 2,
                    "collider": "box"
                }
            }
        }
    }, {
        "match": "*.glb",
        "manifest": {
            "exclude": "carBody"
        }
    }])
    beside(car, nodes={"carBody": {"collider": None, "optimize": 0.5}})
    manifest = manifest_of(car, "car.fbx")
    assert manifest["import"] == {"scale": 3, "up": "z"}
    assert manifest["nodes"] == {"carBody": {"lod": 2, "optimize": 0.5}, "tire": {"exclude": True}}


def test_a_manifest_is_an_input_whether_it_comes_changes_or_goes(car):
    car.car("other.fbx")
    car.build()
    beside(car, exclude=["tire"])
    assert "tire" not in car.dump("car.fbx") and not car.cooked_file("car.fbx#mesh/tire").exists()
    beside(car, exclude=["spoiler"])
    assert "tire" in car.dump("car.fbx") and car.build("other.fbx")["built"] == 0
    car.settings(rules=[{"match": "car.fbx", "manifest": {"exclude": "carBody"}}])
    assert list(car.dump("car.fbx")) == [".", "tire"]
    (car.root / SIDE).unlink()
    car.settings()
    assert len(car.dump("car.fbx")) == 10


def test_an_override_of_an_excluded_node_is_an_orphan(car):
    car.prefab("level", prefab="car.fbx", overrides={"tire": {"active": False}})
    beside(car, exclude=["tire"])
    assert car.run("build").error("override-orphaned")["address"] == "tire"


def test_a_manifest_follows_renames_and_reports_a_node_that_is_gone(car):
    beside(car, nodes={"carBody/spoiler": {"collider": "box"}}, meshes={"shell": {"nodes": ["carBody", "spoiler"]}},
           exclude=["headlight_left"])
    car.build()
    car.car(version="v3")
    assert manifest_of(car, "car.fbx")["nodes"]["carBody/spoiler"] == {"collider": "box"}
    assert car.component("car.fbx", "carBody", "Mesh")["asset"] == "car.fbx#mesh/shell"
    car.car(version="v4")
    errors = car.run("build").errors
    assert (errors[0]["code"], errors[0]["file"], errors[0]["line"]) == ("override-orphaned", SIDE, 3)


def two_materials(scale):
    scene = Gltf()
    red, blue = scene.add("materials", name="red"), scene.add("materials", name="blue")
    normals = {"NORMAL": scene.accessor([0, 0, 1] * 3)}
    pivot = scene.node("pivot", translation=[10, 0, 0])
    scene.node("a", pivot, mesh=scene.mesh("a", scene.primitive(material=red, attributes=normals)))
    scene.node("b", pivot, translation=[5, 0, 0], scale=scale,
               mesh=scene.mesh("b", scene.primitive(material=blue), scene.primitive(material=red)))
    return scene.glb()


def test_a_merged_group_is_one_mesh_in_the_first_nodes_space_with_a_slot_for_each_material(project):
    project.write("assets/s.glb", two_materials([-2, 1, 1]))
    beside(project, "s.glb", meshes={"a": {"nodes": ["pivot", "pivot/**"]}})
    mesh, entities = mesh_of(project, "s.glb#mesh/a"), project.dump("s.glb")
    assert (mesh["slots"], mesh["bbox"]) == ({"red": 2, "blue": 1}, {"min": [0, 0, 0], "max": [5, 1, 0]})
    assert entities["pivot"]["components"]["Mesh"] == {
        "asset": "s.glb#mesh/a", "materials": {"red": "s.glb#material/red", "blue": "s.glb#material/blue"}}
    assert "Mesh" not in entities["pivot/a"]["components"] and mesh_of(project, "s.glb#mesh/a~~scene")["triangles"] == 1
    # The mirrored triangles still face +Z.
    assert project.cooked_file("s.glb#mesh/a").read_bytes().count(b"\0\0\x80\xbf") == 0


def test_a_group_that_is_kept_apart_names_each_mesh_after_its_node(project):
    project.write("assets/s.glb", two_materials([1, 1, 1]))
    beside(project, "s.glb", meshes={"g": {"nodes": "pivot/*", "merge": False}})
    assert project.component("s.glb", "pivot/b", "Mesh")["asset"] == "s.glb#mesh/g/pivot/b"
    red = project.data("red", type="Material")
    level = project.prefab("level", prefab="s.glb", overrides={"pivot/b": {"components": {"Mesh.materials.blue": red}}})
    assert project.component(level, "pivot/b", "Mesh")["materials"]["blue"] == red
    assert mesh_of(project, "s.glb#mesh/g/pivot/b")["bbox"]["max"] == [1, 1, 0]


def test_prefab_groups_are_whole_documents_that_nest_and_take_overrides(car):
    car.car("parts.glb")
    car.prefab("driver", components={"Health.max": 7}, entities={"hat": {}})
    beside(
        car, prefab={
            "prefab": "#prefab/base",
            "overrides": {
                "carBody": {
                    "tags": ["x"]
                }
            }
        }, prefabs={
            "base": {
                "components": {
                    "Health.guard": "driver/hat"
                },
                "entities": {
                    "carBody": {
                        "node": True
                    },
                    "wing": {
                        "node": "spoiler",
                        "name": "Wing"
                    },
                    "driver": {
                        "prefab": "driver.prefab.json",
                        "parent": "carBody",
                        "overrides": {
                            "hat": {
                                "active": False
                            }
                        }
                    },
                    "spare": {
                        "node": "tire",
                        "scene": "parts.glb",
                        "parent": "driver/hat"
                    }
                }
            }
        })
    level = car.prefab("level",
                       entities={"c": {
                           "prefab": "car.fbx",
                           "overrides": {
                               "wing": {
                                   "components": {
                                       "Health.max": 2
                                   }
                               }
                           }
                       }})
    entities = car.dump(level)
    assert entities["c/spare"]["path"] == ["c", "carBody", "driver", "hat", "tire"]
    assert entities["c/spare"]["components"]["Mesh"]["asset"] == "parts.glb#mesh/tire"
    assert entities["c"]["components"]["Health"]["guard"] == "c/driver/hat" and not entities["c/driver/hat"]["active"]
    assert (entities["c/wing"]["name"], position(entities["c/wing"]["world"])) == ("Wing", near([0, 1.1, -1.8]))
    assert entities["c/carBody"]["tags"] == ["x"] and car.dump("car.fbx#prefab/base")["."]["name"] == "base"


def test_an_exporter_that_writes_todays_paths_changes_no_id(car):
    def export(version, body, spoiler):
        car.car(version=version)
        beside(car, prefab={"entities": {body: {"node": True}, spoiler: {"node": True, "parent": body}}})
        return {address: each["id"] for address, each in car.dump("car.fbx").items()}

    assert export("v2", "carBody", "carBody/spoiler") == export("v3", "body_final", "body_final/rear_kit/spoiler")


def test_the_printed_manifest_gives_the_same_prefabs(car):
    beside(car, **{"import": {"scale": 2}}, exclude="tire", meshes={"all": {"nodes": ["carBody", "spoiler"]}},
           prefabs={"p": {"entities": {"w": {"node": "spoiler", "components": {"Health.guard": "w"}}}}})
    before = car.dump("car.fbx"), car.dump("car.fbx#prefab/p")
    beside(car, **manifest_of(car, "car.fbx"))
    assert (car.dump("car.fbx"), car.dump("car.fbx#prefab/p")) == before


@pytest.mark.parametrize("manifest, code, words, fits_schema", [
    ({
        "exlude": []
    }, "unknown-key", ["exclude"], False),
    ({
        "precast": 2
    }, "unsupported-version", [], False),
    ({
        "import": {
            "scale": 0
        }
    }, "out-of-range", [], False),
    ({
        "import": {
            "up": "w"
        }
    }, "unknown-name", [], False),
    ({
        "import": {
            "origin": [1]
        }
    }, "wrong-type", [], False),
    ({
        "import": {
            "fold": True
        }
    }, "unknown-key", ["rule"], False),
    ({
        "import": {
            "up": "z",
            "front": "-z"
        }
    }, "out-of-range", [], True),
    ({
        "exclude": [3]
    }, "wrong-type", [], False),
    ({
        "exclude": "spoyler"
    }, "unknown-name", ['"spoiler"'], True),
    ({
        "nodes": {
            "tire": {
                "lod": -1
            }
        }
    }, "out-of-range", [], False),
    ({
        "nodes": {
            "tire": {
                "colider": "box"
            }
        }
    }, "unknown-key", ["collider"], False),
    ({
        "meshes": {
            "m": {}
        }
    }, "missing-key", [], False),
    ({
        "meshes": {
            "m": {
                "nodes": "head*"
            }
        }
    }, "bad-mesh-group", [], True),
    ({
        "prefabs": {
            "": {}
        }
    }, "bad-key", [], False),
    ({
        "prefab": {
            "entities": {
                "a": 3
            }
        }
    }, "wrong-type", [], False),
    ({
        "prefab": {
            "entities": {
                "a": {
                    "nod": 1
                }
            }
        }
    }, "unknown-key", [], False),
    ({
        "prefab": {
            "components": {
                "Health.mx": 1
            }
        }
    }, "unknown-field", ["max"], True),
    ({
        "prefabs": {
            "p": {
                "entities": {
                    "a": {
                        "parent": "b"
                    }
                }
            }
        }
    }, "override-orphaned", [], True),
    ({
        "prefabs": {
            "p": {
                "prefab": "#prefab/p"
            }
        }
    }, "prefab-cycle", [], True),
    ({
        "prefab": {
            "entities": {
                "a": {
                    "node": "tire",
                    "scene": "no.fbx"
                }
            }
        }
    }, "asset-missing", [], True),
])
def test_a_fault_in_a_manifest_is_reported_at_its_line(car, manifest, code, words, fits_schema):
    car.write(SIDE, manifest)
    error = car.run("build").error(code, *words)
    assert error["file"] == SIDE and error["line"] > 1
    assert jsonschema.Draft7Validator(SCHEMA).is_valid(manifest) == fits_schema


def test_mv_rewrites_manifests_and_references_to_their_prefabs(car):
    car.car("b.fbx")
    car.prefab("driver")
    document = {"entities": {"d": {"prefab": "driver.prefab.json", "components": {"Mesh.asset": "#mesh/tire"}},
                             "t": {"node": "tire", "scene": "car.fbx"}}}
    beside(car, prefabs={"p": document})
    car.write("shared.json", {"prefabs": {"q": document}})
    car.settings(rules=[{"match": "**/*.fbx", "manifest": "shared.json"}])
    level = car.prefab("level", prefab="car.fbx#prefab/p", components={"Health.wreck": "car.fbx#prefab/q"})
    assert len(car.run("mv", "driver.prefab.json", "people/").succeeds()["rewrites"]) == 2
    assert len(car.run("mv", "car.fbx", "cars/").succeeds()["rewrites"]) == 4
    assert car.build() and car.component(level, "d", "Mesh")["asset"] == "cars/car.fbx#mesh/tire"


def settings_of(project, **properties):
    project.write("assets/s.glb", glb(prop("n", 0, **properties)))
    return project.run("script", "s.glb")


@pytest.mark.parametrize("properties, settings", [
    ({
        "precast.lod": "1",
        "Precast.LOD_distance": "12.5"
    }, {
        "lod": 1,
        "lod_distance": 12.5
    }),
    ({
        "precast.collider": " Hull",
        "precast.physics_material": "ice"
    }, {
        "collider": "hull",
        "physics_material": "ice"
    }),
    ({
        "precast.material.base_color": "1, 0, 0.5",
        "precast.exclude": "No"
    }, {
        "exclude": False,
        "material_values": {
            "base_color": [1, 0, 0.5, 1]
        }
    }),
    ({
        "precast.collider": 1,
        "precast.optimize": "True"
    }, {
        "collider": "mesh",
        "optimize": 1
    }),
    ({
        "precast.material": "red.asset.json",
        "precast.material.roughness": "0.5",
        "precast.material.emissive": "1, 2, 3",
        "precast.material.alpha_mode": "pc_alpha_mask"
    }, {
        "material": "red.asset.json",
        "material_values": {
            "roughness": 0.5,
            "emissive": [1, 2, 3],
            "alpha_mode": "PC_ALPHA_MASK"
        }
    }),
    ({
        "o3de.render.lod": 0,
        "o3de.render.mesh_optimize": 0.123,
        "o3de.render.material": "car_metal.mtl",
        "o3de.physics.material": "metal"
    }, {
        "lod": 0,
        "optimize": 0.123,
        "material": "car_metal.asset.json",
        "physics_material": "metal"
    }),
    ({
        "o3de.default.material": "a"
    }, {
        "material": "a"
    }),
    ({
        "o3de_default_material": "a",
        "precast.material": "b"
    }, {
        "material": "b"
    }),
])
def test_properties_reach_the_manifest_as_an_artist_types_them(project, properties, settings):
    assert settings_of(project, **properties).succeeds()["manifest"]["nodes"] == {"n": settings}
    assert "Properties" not in project.dump("s.glb")["n"]["components"]


@pytest.mark.parametrize("name, value", [
    ("precast.lod", "high"), ("precast.lod", 1.5), ("precast.lod_distance", -1), ("precast.collider", "cone"),
    ("precast.exclude", "maybe"), ("precast.optimize", 2), ("o3de.default.material", 3), ("o3de_default_material", ""),
    ("precast.material.shine", 1), ("precast.material.roughness", "rough"), ("precast.split", [1, 2])])
def test_a_wrong_setting_names_the_node_and_the_place_to_fix_it(project, name, value):
    error, = settings_of(project, **{name: value}).errors
    assert f'the node "n", property "{name}"' in error["message"] and "export it again" in error["notes"][0]


def test_a_misspelt_setting_is_a_warning(project):
    assert '"collider"' in settings_of(project, **{"precast.colider": "box", "precast.id": "7"}).warnings[0]["message"]


def test_names_give_properties_and_the_artists_own_win(project):
    project.write(
        "assets/s.glb",
        glb(prop("UCX_a", 0), prop("UCX_b", 2, **{"precast.collider": "box"}), prop("t_LOD1", 4), prop("t_LOD1", 6),
            prop("tmp", 8, prop("below", 1))))
    project.settings(rules=[{
        "match": "*",
        "manifest": {
            "names": {
                "UCX_*": {
                    "precast.collider": "hull",
                    "Health.max": 3
                },
                "*_LOD1": {
                    "precast.lod": 1
                },
                "tmp": {
                    "precast.exclude": True
                }
            }
        }
    }])
    assert manifest_of(project, "s.glb")["nodes"] == {
        "UCX_a": {
            "collider": "hull"
        },
        "UCX_b": {
            "collider": "box"
        },
        "t_LOD1": {
            "lod": 1
        },
        "t_LOD1~~2": {
            "lod": 1
        },
        "tmp": {
            "exclude": True
        }
    }
    assert project.component("s.glb", "UCX_a", "Health")["max"] == 3 and "tmp/below" not in project.dump("s.glb")


@pytest.mark.parametrize("name", ["precast.split", "system"])
def test_a_property_splits_a_scene_into_prefabs_that_keep_their_places(project, name):
    wire = node("wire", (0, 1, 0), prop("plug", 1, **{"Health.guard": "pipe"}), mesh=box(2), **{name: "electrical"})
    project.write("assets/s.glb", glb(node("house", (5, 0, 0), wire, prop("pipe", 2, **{name: "plumbing"}),
                                           mesh=box(9))))
    beside(project, "s.glb", split="system")
    assert [each["code"] for each in project.build().warnings] == ["reference-emptied"]
    assert project.cooked_file("s.glb#prefab/plumbing").exists() and len(project.dump("s.glb")) == 5
    assert {address: position(each["world"]) for address, each in project.dump("s.glb#prefab/electrical").items()} == {
        ".": [0, 0, 0], "house/wire": [5, 1, 0], "house/wire/plug": [6, 1, 0]}


def test_a_group_by_pattern_stays_put_when_nodes_are_added_or_renamed(project):
    def export(name, *more):
        project.write("assets/s.glb", glb(node(name, (9, 0, 0), prop("b", 2), prop("c", 4), *more)))
        return mesh_of(project, "s.glb#mesh/all")

    beside(project, "s.glb", meshes={"all": {"nodes": "house/*"}}, exclude="UXC_*")
    assert export("house")["bbox"]["max"][0] == 13.5
    mesh = export("home", prop("a", 3))
    assert (mesh["triangles"], mesh["bbox"]["max"][0]) == (3, 13.5)
    level = project.prefab("level", prefab="s.glb", overrides={"house/b": {"components": {"Transform.position.y": 1}}})
    assert {each["code"] for each in project.build().warnings} == {"override-merged", "pattern-matches-nothing"}
    assert project.component(level, "#mesh/all", "Mesh")["asset"] == "s.glb#mesh/all"


def test_nothing_is_merged_into_a_flat_nodes_space(project):
    project.write("assets/s.glb", two_materials([1, 0, 1]))
    beside(project, "s.glb", meshes={"m": {"nodes": ["b", "a"]}})
    project.run("build").error("bad-mesh-group", "scale of zero")


def test_split_values_that_differ_only_in_case_are_a_warning(project):
    project.write("assets/s.glb",
                  glb(prop("a", 0, **{"precast.split": "Wire"}), prop("b", 2, **{"precast.split": "wire"})))
    assert [each["code"] for each in project.build().warnings] == ["property-misspelt"]
