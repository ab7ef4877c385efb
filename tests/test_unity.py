"""Unity's scenes and prefabs: objects, nesting, overrides, and files as they are really found."""
import math
import random
import re

import pytest

from support import program
from support.materials import jobs_run
from support.maths import assert_close, position
from support.project import assert_like_a_clean_build
from support.unity import (HEAD, RESOURCES, UnityProject, document, drawn, instance, nested, ref, script, stripped,
                           thing, vector)

QUARTER = (0, math.sqrt(0.5), 0, math.sqrt(0.5))
CART = [thing(10, "Cart", script("Health", max=50, guard=ref(20)), children=[31, 21]),
        thing(20, "Wheel", ("SphereCollider", {"m_Radius": 2}), parent=11, children=[41], at=(1, 0, 0)),
        thing(30, "Seat", parent=11, tag="Respawn"),
        thing(40, "Nut", parent=21, at=(0, 1, 0))]


@pytest.fixture
def unity(project):
    made = UnityProject(project)
    made.meta("Health.cs")
    made.save("Cart.prefab", *CART)
    return made


def test_objects_keep_their_places_order_and_flags(unity):
    unity.project.write("ProjectSettings/TagManager.asset", HEAD + document(
        "TagManager", 1, tags=["Door"], layers=["Default", "TransparentFX", "", "", "Water", "UI", "", "", "Props"]))
    found = unity.entities(unity.save(
        "a.unity",
        thing(30, "Child #2", parent=11, at=(0, 0, 1), active=0, layer=9),
        thing(10, "Second", children=[41, 31], at=(1, 2, 3), turn=QUARTER, scale=(2, 2, -2), m_RootOrder=1),
        thing(20, "First", tag="Door", layer=8, m_RootOrder=0),
        thing(40, "'it''s: here'", parent=11)))
    assert list(found) == ["", "First", "Second", "Second/it's: here", "Second/Child #2"]
    assert (found["First"]["tags"], found["First"]["layer"], found["First"]["address"]) == (["Door"], "Props", "20")
    child = found["Second/Child #2"]
    assert (child["active"], child["layer"], found["Second"]["tags"], found["Second"]["layer"]) == (
        False, "Layer 9", [], "")
    assert_close(position(child["world"]), [1, 2, 3])
    assert not list(unity.project.root.rglob("*.ids"))


def test_scene_roots_order_objects_and_instances(unity):
    name = unity.save("a.unity", thing(10, "A"), thing(20, "B"), instance(5, "Cart.prefab"),
                      document("SceneRoots", 2**63 - 1, m_Roots=[ref(21), ref(5), ref(11)]))
    assert [path for path in unity.entities(name) if "/" not in path] == ["", "B", "Cart", "A"]


def test_an_instance_changes_removes_and_adds(unity):
    found = unity.entities(unity.save(
        "a.unity",
        instance(5, "Cart.prefab", (10, "m_Name", "Mine"), (11, "m_LocalPosition.x", 4), (12, "max", 7),
                 (30, "m_IsActive", 0), (30, "m_TagString", "Untagged"), components=[22, 0], objects=[40]),
        stripped("Transform", 6, 5, 11), stripped("GameObject", 7, 5, 30),
        thing(50, "Flag", script("Health", guard=ref(7)), parent=6),
        document("BoxCollider", 60, m_GameObject=ref(7), m_Size=vector(1, 2, 3))))
    assert list(found) == ["", "Mine", "Mine/Seat", "Mine/Wheel", "Mine/Flag"]
    assert position(found["Mine/Wheel"]["world"]) == [-5, 0, 0]
    health = found["Mine"]["components"]["Health"]
    assert (health["max"], health["guard"]) == (7, "5/20")
    assert found["Mine/Flag"]["components"]["Health"]["guard"] == "5/30"
    assert "Collider" not in found["Mine/Wheel"]["components"]
    seat = found["Mine/Seat"]
    assert (seat["active"], seat["tags"], seat["components"]["Collider"]["size"]) == (False, [], [1, 2, 3])


def test_added_children_go_where_they_were_inserted(unity):
    name = unity.save("a.unity", instance(5, "Cart.prefab", added=[(51, 0), (61, 2), (71, -1)]),
                      stripped("Transform", 6, 5, 11),
                      *(thing(number, name, parent=6) for number, name in ((70, "Z"), (60, "Y"), (50, "X"))))
    assert [path[5:] for path in unity.entities(name) if path.count("/") == 1] == ["X", "Seat", "Y", "Wheel", "Z"]


def test_variants_and_nested_ids(unity):
    unity.save("Fast.prefab", instance(-9, "Cart.prefab", (22, "m_Radius", 3)),
               stripped("Transform", nested(-9, 11), -9, 11), thing(20, "Sail", parent=nested(-9, 11)))
    unity.save("Train.prefab", thing(10, "Train"), instance(77, "Fast.prefab", parent=11))
    found = unity.entities(unity.save("a.unity", instance(
        5, "Train.prefab", (nested(77, nested(-9, 22)), "m_Center.x", 1), (nested(77, 20), "m_Name", "Big sail"))))
    assert list(found)[2:] == ["Train/Fast" + rest for rest in ("", "/Seat", "/Wheel", "/Wheel/Nut", "/Big sail")]
    collider = found["Train/Fast/Wheel"]["components"]["Collider"]
    assert (collider["radius"], collider["center"]) == (3, [-1, 0, 0])
    assert found["Train/Fast"]["components"]["Health"]["guard"] == "5/77/20"


def test_removing_an_object_empties_references_to_it(unity):
    name = unity.save("a.unity", instance(5, "Cart.prefab", objects=[20]))
    assert not unity.project.build(name).diagnostics
    assert unity.entities(name)["Cart"]["components"]["Health"]["guard"] is None


def test_editor_only_objects_are_left_out_unless_an_instance_says_otherwise(unity):
    unity.save("Lamp.prefab", thing(10, "Lamp"),
               thing(20, "Gizmo", ("AudioSource", {}), parent=11, tag="EditorOnly"), thing(30, "Arrow", parent=21))
    unity.save("Note.prefab", thing(10, "Note", tag="EditorOnly"))
    assert not unity.project.build("Lamp.prefab").diagnostics
    name = unity.save("a.unity", instance(5, "Lamp.prefab"), instance(8, "Note.prefab"),
                      instance(6, "Lamp.prefab", (10, "m_Name", "Lit"), (20, "m_TagString", "Untagged")),
                      instance(7, "Cart.prefab", (20, "m_TagString", "EditorOnly")))
    assert list(unity.entities(name)) == ["", "Lamp", "Lit", "Lit/Gizmo", "Lit/Gizmo/Arrow", "Cart", "Cart/Seat"]


@pytest.mark.parametrize("nuts", [["Nut"], "Nut"])
def test_a_rule_excludes_by_name_or_path(unity, nuts):
    name = unity.save("a.unity", instance(5, "Cart.prefab"), thing(10, "Debug view"), thing(20, "Seat"))
    assert len(unity.entities(name)) == 7
    unity.project.settings(rules=[{"match": "*.unity", "translate": {"exclude": ["Debug*", "Cart/Seat"]}},
                                  {"match": "Cart.prefab", "manifest": {"exclude": nuts}}])
    assert list(unity.entities(name)) == ["", "Cart", "Cart/Wheel", "Seat"]


def test_a_rules_manifest_file_excludes_too(unity):
    name = unity.save("a.unity", instance(5, "Cart.prefab"))
    unity.project.write("nuts.json", {"exclude": "Nut"})
    unity.project.settings(rules=[{"match": "Cart.prefab", "manifest": "seats.json"}])
    unity.project.run("build", "Cart.prefab").error("file-missing", "seats.json")
    unity.project.write("seats.json", {"exclude": ["Seat"]})
    assert list(unity.entities(name)) == ["", "Cart", "Cart/Wheel", "Cart/Wheel/Nut"]
    unity.project.settings(rules=[{"match": "Cart.prefab", "manifest": "nuts.json"}])
    assert list(unity.entities(name)) == ["", "Cart", "Cart/Seat", "Cart/Wheel"]


def test_stale_overrides_warn_at_their_lines_and_the_rest_apply(unity):
    name = unity.save("a.unity", instance(5, "Cart.prefab", (999, "speed", 12), (12, "max", 7),
                                          (998, "m_RootOrder", 1)), stripped("Transform", 6, 5, 997),
                      thing(50, "Flag", parent=6))
    stale, parent = unity.project.build(name, "--strict").warnings
    assert (stale["code"], stale["address"], stale["line"]) == (
        "override-orphaned", "999", unity.project.line_of("Assets/a.unity", "fileID: 999"))
    assert "speed = 12" in stale["notes"][0] and "parent is gone" in parent["message"]
    found = unity.entities(name)
    assert found["Cart"]["components"]["Health"]["max"] == 7 and "Cart/Flag" in found


def test_a_missing_prefab_is_a_placeholder_in_its_place(unity):
    name = unity.save("a.unity", instance(5, "Gone.prefab", (3, "m_LocalPosition.y", 9), (4, "m_LocalPosition.x", 2),
                                          (4, "m_LocalRotation.w", 1), (4, "m_RootOrder", 0), (1, "m_Name", "Tower")),
                      stripped("Transform", 6, 5, 3), thing(50, "Flag", parent=6))
    assert sorted(each["code"] for each in unity.project.build(name).warnings) == ["asset-missing", "override-orphaned"]
    found = unity.entities(name)
    assert position(found["Tower/Flag"]["world"]) == [-2, 0, 0]
    assert found["Tower"]["components"]["Mesh"]["asset"] == ".placeholder/mesh"
    unity.project.run("build", name, "--strict").error("asset-missing")
    unity.save("Gone.prefab", thing(2, "Gone"))
    assert position(unity.entities(name)["Gone"]["world"]) == [0, 9, 0]


def test_instances_from_before_2018(unity):
    asset = document("Prefab", 100100000, m_ParentPrefab=ref(), m_RootGameObject=ref(10), m_IsPrefabParent=1)
    unity.save("Old.prefab", asset, *CART)
    placed = (instance(5, "Old.prefab", (12, "max", 7)) + stripped("Transform", 6, 5, 21) + instance(8, "Old.prefab"))
    for new, old in (("m_SourcePrefab", "m_ParentPrefab"), ("m_PrefabInstance", "m_PrefabInternal"),
                     ("m_CorrespondingSourceObject", "m_PrefabParentObject"), ("PrefabInstance:", "Prefab:")):
        placed = placed.replace(new, old)
    in_full = thing(60, "Whole").replace("m_Layer", "m_PrefabInternal: {fileID: 8}\n  m_Layer")
    found = unity.entities(
        unity.save("a.unity", placed, thing(50, "Cap", parent=6), in_full.replace("component:", "4:")))
    assert list(found) == ["", "Old", "Old/Seat", "Old/Wheel", "Old/Wheel/Nut", "Old/Wheel/Cap", "Whole"]
    assert found["Old"]["components"]["Health"]["max"] == 7


def test_a_rectangle_takes_its_place_from_its_anchors(unity):
    def rectangle(low, high, shift, size):
        return {"m_AnchorMin": vector(*low), "m_AnchorMax": vector(*high), "m_AnchoredPosition": vector(*shift),
                "m_SizeDelta": vector(*size), "m_Pivot": vector(0.5, 0.5)}

    unity.save("Menu.prefab", thing(10, "Menu", rectangle=rectangle((0, 0), (0, 0), (0, 0), (200, 100))),
               thing(20, "Close", parent=11, rectangle=rectangle((1, 1), (1, 1), (-10, -10), (20, 20))))
    assert position(unity.entities("Menu.prefab")["Close"]["world"]) == [-90, 40, 0]
    name = unity.save("a.unity", instance(5, "Menu.prefab", (11, "m_SizeDelta.x", 400)))
    assert position(unity.entities(name)["Menu/Close"]["world"]) == [-190, 40, 0]


def test_overrides_of_our_own_follow_a_rename_and_a_new_parent(unity):
    project = unity.project
    project.write("Assets/l.prefab.json", {"precast": 1, "entities": {"cart": {
        "prefab": "Cart.prefab", "overrides": {"Wheel/Nut": {"components": {"Health.max": 3}}}}}})
    assert [each["code"] for each in project.build().warnings] == ["address-by-name"]
    assert project.component("l.prefab.json", "cart/40", "Health")["max"] == 3
    project.run("migrate").succeeds()
    unity.save("Cart.prefab", *CART[:3], thing(40, "Bolt", parent=31))
    assert not project.build().diagnostics
    assert unity.entities("l.prefab.json")["cart/Seat/Bolt"]["components"]["Health"]["max"] == 3
    unity.save("Cart.prefab", *CART[:3])
    assert project.run("build").error("override-orphaned", "Health.max = 3")["address"] == "40"


def test_builds_follow_what_unity_changes(unity):
    project = unity.project
    unity.save("a.unity", *(instance(number, "Cart.prefab") for number in range(1, 30)), thing(90, "Own", layer=8))
    project.build()
    assert project.build()["built"] == 0
    unity.save("Other.prefab", thing(10, "Other"))
    assert jobs_run(project, ("translate", "prefab")) == ["prefab Other.prefab", "translate Other.prefab"]
    (project.root / "Packages/carts").mkdir(parents=True)
    for name in ("Cart.prefab", "Cart.prefab.meta"):
        (project.root / "Assets" / name).rename(project.root / "Packages/carts" / name.replace("Cart", "Wagon"))
    project.write("ProjectSettings/TagManager.asset", HEAD + document("TagManager", 1, layers=[""] * 8 + ["Props"]))
    assert_like_a_clean_build(project)
    found = unity.entities("a.unity")
    assert "Wagon/Wheel" in found and found["Own"]["layer"] == "Props"
    assert len(project.dump("Packages/carts/Wagon.prefab")) == 4
    assert len(program.run("dump", "a.unity", cwd=project.root / "Assets").succeeds()["entities"]) == 118


def test_a_unity_project_can_lie_beside_the_games(project):
    outside = project.root.with_name("Levels")
    project.write(outside / "Assets/a.unity", HEAD + thing(10, "Own", layer=8))
    project.write(outside / "Assets/a.unity.meta", "guid: " + "a" * 32)
    project.write(outside / "ProjectSettings/TagManager.asset", HEAD + document("TagManager", 1, layers=["x"] * 9))
    project.settings(assets=["assets", {"folder": "../Levels/Assets", "prefix": "levels"}])
    project.car()
    assert project.dump("levels/a.unity")["10"]["layer"] == "x"
    project.build()
    assert (project.root / "assets/car.fbx.ids").exists()


@pytest.mark.parametrize("written, name", [
    ("Take #3", "Take #3"), ("long\n    name\n\n    here", "long name\nhere"), ("'a\n\n'", "a\n"), ("", ""),
    (r'"é😀\x41\n\"q\""', 'é\U0001F600A\n"q"'), ('"a\\\n    \\ b"', "a b"), ("1e5", "1e5"),
    ("'[x]: {y}'", "[x]: {y}"), ("- a: b", "- a: b"),
])
def test_scalars(unity, written, name):
    assert unity.project.dump(unity.save("a.unity", thing(10, written)))["10"]["path"] == [name]


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-16"),
    lambda text: text.encode("utf-8-sig"), lambda text: text.rstrip().encode(),
    lambda text: text.replace(", type", ",\n        type").replace("\n", " \n\n").encode()
])
def test_files_as_tools_leave_them(unity, save):
    name = unity.save("a.unity", instance(5, "Cart.prefab", (12, "max", 7)))
    clean = unity.project.dump(name)
    for path in (unity.project.root / "Assets").iterdir():
        path.write_bytes(save(path.read_text()))
    assert unity.project.dump(name) == clean


@pytest.mark.parametrize("old, new, words", [
    ("  m_Layer", "<<<<<<< HEAD\n  m_Layer", "merge conflict"), ("m_Name: Own", "m_Name: 'Own", "quote"),
    ("{fileID: 0}", "{fileID: 0", "bracket"), ("  m_Layer", "\tm_Layer", "tab"), ("&10", "&x", "should start like"),
    ("  m_IsActive", "m_IsActive", "indented"),
    ("m_Name: Own", "m_Name: " + "[" * 1000, "limit of 200"),
], ids=lambda value: value[:12])
def test_damage_is_reported_at_its_line(unity, old, new, words):
    name = unity.save("a.unity", thing(10, "Own").replace(old, new, 1))
    error = unity.project.run("build", name).error("scene-damaged", words, "fix:")
    assert error["line"] == unity.project.line_of("Assets/a.unity", new.splitlines()[0])


def test_a_file_that_is_cut_off_between_objects_says_so(unity):
    warning, = unity.project.build(unity.save("Cart.prefab", *CART[:3])).warnings
    assert "cut off" in warning["message"]
    assert warning["line"] == unity.project.line_of("Assets/Cart.prefab", "fileID: 41")


def test_old_line_ends(unity):
    assert list(unity.entities(unity.add("a.unity", (HEAD + thing(10, "Own")).replace("\n", "\r")))) == ["", "Own"]


def test_what_unity_does_not_look_into_is_passed_over(unity):
    unity.add("Samples~/a.unity", "not yet a scene")
    unity.add("Upgrade.unitypackage", "not yet a package")
    assert not unity.project.build().diagnostics


@pytest.mark.parametrize("name", ["a.unity", "a.prefab"])
def test_a_binary_file_names_the_setting(unity, name):
    unity.add(name, bytes(8) + b"\0\0\0\x16" + bytes(36) + b"2021.3.1f1\0")
    unity.project.run("build", name).error("wrong-format", "Asset Serialization", "Force Text")


def test_a_broken_prefab_fails_the_scenes_that_place_it(unity):
    unity.add("Cart.prefab", HEAD + "--- !u!1 &1\nGameObject\n")
    result = unity.project.run("build", unity.save("a.unity", instance(5, "Cart.prefab")))
    assert result.error("scene-damaged")["file"] == "Assets/Cart.prefab"
    assert not unity.project.cooked_file("a.unity").exists()


def test_loops_and_vast_nests_are_refused(unity):
    unity.save("A.prefab", thing(10, "A"), instance(5, "B.prefab", parent=11))
    unity.save("B.prefab", thing(10, "B"), instance(5, "A.prefab", parent=11))
    unity.project.run("build", "A.prefab").error("prefab-cycle")
    unity.project.run("build", unity.save("a.unity", thing(10, "A", parent=21), thing(20, "B", parent=11))).error(
        "parent-cycle")
    unity.project.run("build", unity.save("a.unity", instance(5, "Cart.prefab", (12, "a.Array.size", 2**40)))).error(
        "limit-exceeded")
    unity.save("0.prefab", thing(10000, "A"))
    for level in (1, 2, 3):
        unity.save(f"{level}.prefab", thing(10000, "A"), *(
            instance(number << 20 * level - 20, f"{level - 1}.prefab", parent=10001) for number in range(1, 201)))
    unity.project.run("build", "3.prefab").error("limit-exceeded", "1,000,000")


def test_mangled_files_never_crash(unity):
    rich = HEAD + "".join([
        instance(5, "Cart.prefab", (12, "a.Array.size", 2),
                 (12, "a.Array.data[1].b", ref(50)), objects=[40], added=[(51, 1)]),
        stripped("Transform", 6, 5, 11),
        thing(50, "Flag", *drawn(ref(10202, RESOURCES), ref()), ("Light", {
            "m_Type": 0
        }), script("Health", guard=ref(6)), ("LODGroup", {
            "m_LODs": [{
                "renderers": [{
                    "renderer": ref(53)
                }]
            }]
        }), parent=6)
    ])
    words = re.split(r"(\W)", rich)
    chance = random.Random(8)
    for index in range(300):
        mangled = list(words)
        for _ in range(chance.randint(1, 4)):
            at = chance.choice([at for at, word in enumerate(mangled) if word.isdigit() or index % 3 == 0])
            mangled[at] = chance.choice([word for word in words if word.isdigit() or index % 3 == 0] + ["", "-1"])
        unity.add(f"m{index}.{'prefab' if index % 2 else 'unity'}",
                  "".join(mangled)[:None if index % 10 else index * 5])
    result = unity.project.run("build")
    assert 30 < result["failed"] < result["built"]


def test_a_lower_case_assets_folder_is_not_unitys_even_with_meta_files(project):
    level = project.prefab("old~/level")
    project.write("assets/old.meta", "fileFormatVersion: 2\nguid: " + "1" * 32 + "\n")
    assert list(project.dump(level)) == ["."]
