"""What happens to a designer's work when the artist exports again."""
import json
import shlex

import pytest

from support import program
from support.exports import box, glb, node, prop
from support.fbx import Fbx
from support.gltf import Gltf
from support.maths import position

LEVEL = "level.prefab.json"
TOWN = "levels/town.prefab.json"
CAR = "cars/car_basic.fbx"
STAMP = "precast.id"


def health(value):
    return {"components": {"Health.max": value}}


class Story:
    """A level that places one scene, and marks some of its nodes with numbers."""

    def __init__(self, project, *nodes, marked=(), **overrides):
        self.project = project
        self.export(*nodes)
        overrides.update({address: health(number) for number, address in enumerate(marked, 1)})
        project.prefab("level", entities={"s": {"prefab": "s.glb", "overrides": overrides}})
        project.build()

    def export(self, *nodes):
        self.project.write("assets/s.glb", glb(*nodes))
        return self

    def marked(self):
        """The path of names that each number is on now."""
        found = {each["components"]["Health"]["max"]: "/".join(each["path"][1:])
                 for each in self.project.dump(LEVEL).values() if "Health" in each["components"]}
        return [found[number] for number in sorted(found)]

    def orphans(self):
        result = self.project.run("build")
        assert {each["code"] for each in result.errors} <= {"override-orphaned"}
        return {each["address"]: each for each in result.errors}

    def record(self):
        return (self.project.root / "assets/s.glb.ids").read_text()


def export_car(town, version):
    town.write(f"assets/{CAR}", (program.CARS / version / "car_basic.fbx").read_bytes())


def designers_work(town):
    entities = town.dump(TOWN)
    return ({address: each["id"] for address, each in entities.items() if "antenna" not in address
             and not address.endswith("rear_kit")},
            entities["red_car/carBody/spoiler"]["components"]["Health"], entities["driver"]["path"][-1],
            entities["red_car/carBody"]["components"]["Mesh"]["materials"]["paint"],
            entities["red_car/carBody/headlight_left"]["active"])


@pytest.mark.parametrize("versions", [["v2", "v3"], ["v3"]], ids=["step-by-step", "at-once"])
def test_the_car_keeps_every_override_and_id_from_grey_box_to_final_art(town, versions):
    work, level = designers_work(town), (town.root / "assets" / TOWN).read_bytes()
    for version in versions:
        export_car(town, version)
        assert designers_work(town) == work
    assert town.dump(TOWN)["red_car/carBody/spoiler"]["path"] == ["red_car", "body_final", "rear_kit", "spoiler"]
    export_car(town, "v4")
    for _ in range(2):
        result = town.run("build")
        error = result.error("override-orphaned", "is no longer in cars/car_basic.fbx", "Health.max = 20", "--drop")
        assert (len(result.errors), error["address"], error["line"]) == (1, "carBody/spoiler", 15)
    export_car(town, "v3")
    assert designers_work(town) == work and (town.root / "assets" / TOWN).read_bytes() == level


def test_a_rename_is_noted_by_the_build_that_records_it(town):
    town.build()
    export_car(town, "v3")
    assert any('"carBody" is now "body_final"' in each["message"] and each["code"] == "node-renamed"
               for each in town.build().diagnostics)
    again = town.build()
    assert (again["built"], again.diagnostics) == (0, [])


def yard(names=("shed", "door", "hook"), shed_at=(5, 0, 0), door_at=(0, 1, 2), door=box(2, 0.3)):
    return node(names[0], shed_at, node(names[1], door_at, mesh=door), node(names[2], (1, 1, 1)), mesh=box(4, 1))


@pytest.mark.parametrize("changed, paths", [
    ([yard(("shed", "gate", "peg"))], ["shed", "shed/gate", "shed/peg"]),
    ([yard(("barn", "door", "hook"))], ["barn", "barn/door", "barn/hook"]),
    ([yard(("SM_shed", "SM_door", "SM_hook"))], ["SM_shed", "SM_shed/SM_door", "SM_shed/SM_hook"]),
    ([yard(("shed", "gate", "hook"), door_at=(0.1, 1, 2.1))], ["shed", "shed/gate", "shed/hook"]),
    ([yard(("barn", "gate", "peg"), shed_at=(5.2, 0, 0))], ["barn", "barn/gate", "barn/peg"]),
    ([yard(("shed", "gate", "hook"), door=box(2.4, -0.5))], ["shed", "shed/gate", "shed/hook"]),
    ([yard(door=box(9, 1), door_at=(7, 7, 7))], ["shed", "shed/door", "shed/hook"]),
    ([node("all", (0, 0, 0), yard())], ["all/shed", "all/shed/door", "all/shed/hook"]),
    ([yard(("barn", "door", "peg"), shed_at=(90, 0, 9))], ["barn", "barn/door", "barn/peg"]),
    ([node("shed", (5, 0, 0), mesh=box(4, 1)), node("hook", (6, 1, 1), node("door", (3, 3, 3), mesh=box(2, 0.3)))],
     ["shed", "hook/door", "hook"]),
], ids=["leaves", "parent", "prefixed", "nudged", "parent-nudged", "reworked", "new-art", "grouped", "scene-moved",
        "new-parents"])
def test_overrides_follow_without_asking(project, changed, paths):
    story = Story(project, yard(), marked=["shed", "shed/door", "shed/hook"])
    assert story.export(*changed).marked() == paths
    assert story.export(yard()).marked() == ["shed", "shed/door", "shed/hook"]


@pytest.mark.parametrize("changed, path", [
    ([yard(("shed", "gate", "hook"))], ["shed", "gate"]), ([yard(("barn", "door", "hook"))], ["barn", "door"]),
    ([yard(("SM_shed", "SM_door", "SM_hook"))], ["SM_shed", "SM_door"]),
    ([node("shed", (5, 0, 0), node("hook", (1, 1, 1), node("door", (-1, 0, 1), mesh=box(2, 0.3))), mesh=box(4, 1))],
     ["shed", "hook", "door"]),
], ids=["itself", "parent", "prefixed", "new-parent"])
def test_an_override_a_child_and_a_reference_follow_their_node_together(project, changed, path):
    project.write("assets/s.glb", glb(yard()))
    project.build(project.prefab("level", entities={
        "s": {"prefab": "s.glb", "overrides": {"shed/door": health(3)}},
        "cat": {"parent": "s/shed/door"}, "dog": {"components": {"Health.guard": "s/shed/door"}}}))
    project.write("assets/s.glb", glb(*changed))
    entities = project.dump(LEVEL)
    door = entities[entities["dog"]["components"]["Health"]["guard"]]
    assert (door["path"], door["components"]["Health"]["max"]) == (["s", *path], 3)
    assert entities["cat"]["path"] == ["s", *path, "cat"]


def test_children_and_references_follow_and_any_path_addresses_the_node(project):
    story = Story(project, yard())
    story.export(yard(("barn", "gate", "hook")))
    entities = project.dump(project.prefab("level", entities={
        "s": {"prefab": "s.glb", "overrides": {"barn/gate": {"active": False}, "shed/door": health(3)}},
        "cat": {"parent": "s/shed/door", "components": {"Health.guard": "s/barn/gate"}}}))
    assert entities["cat"]["path"] == ["s", "barn", "gate", "cat"]
    assert entities["cat"]["components"]["Health"]["guard"] == "s/shed/door"
    assert not entities["s/shed/door"]["active"] and story.marked()[0] == "barn/gate"


def test_a_transform_override_from_under_a_former_parent_warns_until_it_has_todays_path(project):
    story = Story(project, yard(), **{"shed/door": {"components": {"Transform.position.y": 2}}, "shed/hook": health(1)})
    story.export(yard(("barn", "door", "hook")))
    assert not project.build().warnings
    story.export(node("barn", (5, 0, 0), mesh=box(4, 1)), node("door", (5, 1, 2), mesh=box(2, 0.3)),
                 node("hook", (6, 1, 1)))
    for _ in range(2):
        assert [(each["code"], each["address"]) for each in project.build().warnings] == [
            ("override-reparented", "shed/door")]
    project.run("migrate").succeeds()
    assert not project.build().warnings


def test_identical_props_that_trade_names_keep_their_overrides(project):
    story = Story(project, prop("a", 0), prop("b", 3), prop("c", 6), marked="abc")
    assert story.export(prop("a", 6), prop("b", 0), prop("c", 3)).marked() == ["b", "c", "a"]
    assert [each["code"] for each in project.build().warnings] == ["path-reused"] * 3
    project.run("migrate").succeeds()
    assert story.marked() == ["b", "c", "a"] and not project.build().warnings


def test_groups_at_the_origin_that_trade_names_keep_their_overrides(project):
    story = Story(project, node("a", (0, 0, 0), prop("x", 1)), node("b", (0, 0, 0), prop("y", 5)), marked="ab")
    assert story.export(node("b", (0, 0, 0), prop("x", 1)), node("a", (0, 0, 0), prop("y", 5))).marked() == ["b", "a"]


def test_twins_keep_their_overrides_in_any_order(project):
    Story(project, prop("t", 0), prop("t", 3), marked=["t", "t~~2"]).export(prop("t", 3), prop("t", 0))
    assert {each["components"]["Health"]["max"]: position(each["world"]) for each in project.dump(LEVEL).values()
            if "Health" in each["components"]} == {1: [0, 0, 0], 2: [3, 0, 0]}


def test_a_row_of_props_moved_by_one_step_is_not_taken_for_its_neighbours(project):
    story = Story(project, *[prop(name, 2 * i) for i, name in enumerate("abcd")], marked="abcd")
    assert story.export(*[prop(name, 2 * i + 2) for i, name in enumerate("abcd")]).marked() == list("abcd")


def test_a_new_node_with_a_name_just_freed_gets_nothing(project):
    story = Story(project, prop("a", 0), marked="a")
    assert story.export(prop("a", 9), prop("old", 0)).marked() == ["old"]
    assert position(project.dump(LEVEL)["s/a~~2"]["world"]) == [9, 0, 0]


@pytest.mark.parametrize("later", [[prop("d", 30)], [node("d", (3, 0, 0), mesh=box(9, 2))]],
                         ids=["elsewhere", "unlike"])
def test_a_deleted_node_is_not_taken_for_a_new_one(project, later):
    story = Story(project, prop("a", 0), prop("b", 3), prop("c", 6), marked="abc")
    assert list(story.export(prop("a", 0), prop("c", 6), *later).orphans()) == ["b"]
    assert list(story.export(prop("a", 0), prop("c", 6), *later, prop("b", 60)).orphans()) == ["b"]
    assert story.export(prop("a", 0), prop("c", 6), prop("b", 3)).marked() == list("abc")


def test_a_copy_does_not_take_the_originals_stamp(project):
    stamp = {STAMP: "1f"}
    story = Story(project, prop("a", 0, **stamp), marked="a")
    assert story.export(prop("copy", 0, **stamp), prop("a", 9, **stamp)).marked() == ["a"]
    assert story.export(prop("copy", 0, **{STAMP: "2e"}), prop("a", 9, **stamp)).marked() == ["a"]
    assert story.export(prop("a", 9), node("z", (70, 1, 1), mesh=box(9), **stamp)).marked() == ["z"]


def test_a_copy_with_the_same_stamp_has_an_identity_of_its_own(project):
    stamp = {STAMP: "1f"}
    Story(project, prop("a", 0, **stamp), marked="a")
    original = project.dump(LEVEL)["s/a"]["id"]
    story = Story(project, prop("copy", 9, **stamp), prop("a", 0, **stamp), marked=["a", "copy"])
    assert project.dump(LEVEL)["s/a"]["id"] == original != project.dump(LEVEL)["s/copy"]["id"]
    assert story.export(prop("first", 0, **stamp), prop("second", 9, **stamp)).marked() == ["first", "second"]


def test_a_global_id_counts_and_a_max_handle_alone_does_not(project):
    story = Story(project, prop("a", 0, GlobalId="g"), prop("b", 3, MaxHandle=7), marked="ab")
    story.export(node("y", (50, 0, 0), mesh=box(7), GlobalId="g"), node("z", (9, 70, 0), mesh=box(5), MaxHandle=7))
    assert list(story.orphans()) == ["b"]


def run_fix(project, orphan):
    return project.run(*shlex.split(orphan["notes"][-1].split("fix: precast ")[1])).succeeds()


def test_an_orphan_names_the_closest_node_and_the_command_that_settles_it(project):
    story = Story(project, node("it's", (2, 0, 0), mesh=box(1)), marked=["it's"])
    orphan = story.export(node("$(wing)", (2, 0, 0), mesh=box(9, 2))).orphans()["it's"]
    assert orphan["notes"][:2] == ["kept, but not applied: Health.max = 1",
                                   'closest: "$(wing)" (same place, different mesh)']
    level = (project.root / "assets" / LEVEL).read_bytes()
    run_fix(project, orphan)
    assert story.marked() == ["$(wing)"] and "s/it's" in project.dump(LEVEL)
    assert (project.root / "assets" / LEVEL).read_bytes() == level and project.build("--locked")


@pytest.mark.parametrize("answer", ["crate", "other"])
def test_doubt_is_settled_by_the_user_and_never_by_a_guess(project, answer):
    story = Story(project, prop("crate", 0), marked=["crate"])
    story.export(node("crate", (8, 0, 0), mesh=box(3, 1)), prop("other", 0.1))
    for _ in range(2):
        orphan = story.orphans()["crate"]
        assert "in doubt" in orphan["message"] and "other" in str(orphan["notes"]) and "crate~~2" in str(
            orphan["notes"])
    project.run("relink", "s.glb", "crate", answer).succeeds()
    assert story.marked() == [answer]


def test_drop_takes_a_child_out_of_a_lost_instance(project):
    project.prefab("house", entities={"door": {}})
    for nodes in ({"home": {"precast.prefab": "house.prefab.json"}, "tree": {}}, {"tree": {}}):
        scene = Gltf()
        for name, extras in nodes.items():
            scene.node(name, extras={"precast.id": name, **extras})
        project.write("assets/s.glb", scene.glb())
        project.prefab("level", entities={"s": {"prefab": "s.glb"}, "cat": {"parent": "s/home/door"}})
        project.run("build")
    project.run("relink", "s.glb", "home", "--drop").succeeds()
    assert project.dump(LEVEL)["cat"]["path"] == ["s", "cat"]


def test_drop_deletes_a_nodes_orphans_and_nothing_else(project):
    story = Story(project, prop("a", 0), prop("b", 3))
    project.write(f"assets/{LEVEL}", """{"precast": 1, "entities": {
  "s": {"prefab": "s.glb", "overrides": {
    "a": {"active": false}, // stays
    "b": {"active": false}
  }},
  "cat": {"parent": "s/b", "components": {"Health.guard": "s/b"}}
}}""")
    project.run("relink", "s.glb", "b", "--drop").error("edit-refused", "still")
    assert len(story.export(prop("a", 0)).project.run("build").errors) == 3
    assert len(project.run("relink", "s.glb", "b", "--drop").succeeds()["rewrites"]) == 3
    assert (project.root / "assets" / LEVEL).read_text() == """{"precast": 1, "entities": {
  "s": {"prefab": "s.glb", "overrides": {
    "a": {"active": false} // stays
  }},
  "cat": {"parent": "s", "components": {"Health.guard": null}}
}}"""
    project.build()


def test_drop_says_why_a_node_that_is_still_there_can_have_orphans(project):
    Story(project, prop("a", 0), marked=["a"]).export(prop("a", 0, **{"precast.exclude": True}))
    project.run("build").error("override-orphaned")
    project.run("relink", "s.glb", "a", "--drop").error("edit-refused", "leaves it out")


def test_relink_refuses_slips_and_adopts_a_path_from_before_the_record(project):
    story = Story(project, prop("a", 0))
    project.run("relink", "s.glb", "nobody", "a").error("unknown-name")
    project.run("relink", "s.glb", "a", "nobody").error("unknown-name")
    project.run("relink", LEVEL, "a", "a").error("wrong-asset-kind")
    project.prefab("level", entities={"s": {"prefab": "s.glb", "overrides": {"older": health(1)}}})
    project.run("relink", "s.glb", "older", "a").succeeds()
    assert story.marked() == ["a"]


def painted(mesh="hull", materials=("paint", "glass"), points=box()):
    return node("n", mesh=(mesh, points), materials=materials)


def test_parts_and_slots_follow_renames_and_reordering(project):
    red = project.data("red", type="Material", base="s.glb#material/paint")
    story = Story(project, painted(), n={"components": {"Mesh.materials": {"paint": red}}})
    user = project.prefab("user", components={"Mesh": {"asset": "s.glb#mesh/hull", "materials": {"glass": red}}})
    for changed in (painted(materials=("glass", "paint")), painted("body", ("glass", "lacquer")),
                    painted("shell", ("lacquer", "glass"), box(2))):
        story.export(changed)
        assert project.component(LEVEL, "s/n", "Mesh")["materials"] == {"paint": red, "glass": "s.glb#material/glass"}
        assert project.component(user, ".", "Mesh")["asset"] == "s.glb#mesh/hull"
    before = project.dump(LEVEL), project.dump(user)
    assert {each["to"] for each in project.run("migrate")["rewrites"]} == {
        "lacquer", "s.glb#material/lacquer", "s.glb#mesh/shell"}
    assert (project.dump(LEVEL), project.dump(user)) == before


def test_a_lost_slot_is_an_orphan_that_relink_settles(project):
    red = project.data("red", type="Material")
    story = Story(project, painted(), n={"components": {"Mesh.materials": {"paint": red}}})
    assert list(story.export(painted(materials=("glass",))).orphans()) == ["paint"]
    project.run("relink", "s.glb", "#slot/hull/paint", "#slot/hull/glass").succeeds()
    assert list(project.component(LEVEL, "s/n", "Mesh")["materials"].values()) == [red]


def rigged(bones, clips):
    scene = Gltf()
    joints = {name: scene.node(name, translation=[ord(name[0]), 0, 0]) for name in bones}
    for name, length in clips:
        sampler = {"input": scene.accessor([0, length], "SCALAR"), "output": scene.accessor([0, 0, 0, 1, 1, 1])}
        scene.add("animations", name=name, samplers=[sampler],
                  channels=[{"sampler": 0, "target": {"node": joints["hip"], "path": "translation"}}])
    return scene.glb()


def test_bones_and_clips_are_recorded_by_name_and_follow_a_rename(bare):
    bare.write("assets/s.glb", rigged(["hip", "arm"], [("walk", 1), ("run", 2)]))
    bare.build()
    record = (bare.root / "assets/s.glb.ids").read_text()
    bare.write("assets/s.glb", rigged(["arm", "hip"], [("run", 2), ("walk", 1)]))
    bare.build("--locked")
    bare.write("new.glb", rigged(["arm", "hip"], [("sprint", 2), ("walk", 1)]))
    assert bare.run("impact", "s.glb", "new.glb")["renamed"] == [{
        "kind": "clip",
        "from": "#clip/run",
        "to": "#clip/sprint"
    }]
    assert record.splitlines() == sorted(record.splitlines()) and 'node {"key": "hip"' in record


def test_an_export_with_no_change_leaves_the_record_and_all_after_the_import_alone(project):
    record, stamps = project.root / "assets/s.fbx.ids", []
    project.prefab("level", entities={"s": {"prefab": "s.fbx"}})
    for version in (7400, 7500):
        scene = Fbx(version)
        scene.model("a", holds=[scene.mesh("m")], at=(0.1, 0.2, 0.3))
        project.write("assets/s.fbx", scene.binary())
        built = project.build()["built"]
        stamps.append((record.read_bytes(), record.stat().st_mtime_ns))
    assert built == 1 and stamps[0] == stamps[1]


def test_locked_refuses_a_missing_or_stale_record_and_writes_none(town):
    town.run("build", "--locked").error("identity-stale", "missing")
    assert not list(town.root.glob("assets/**/*.ids"))
    town.build()
    town.build("--locked")
    export_car(town, "v2")
    for command in ("build", "check"):
        assert town.run(command, "--locked").error("identity-stale")["file"] == f"assets/{CAR}.ids"


def test_a_read_only_record_is_checked_out_or_left_with_a_warning(project):
    story = Story(project, prop("a", 0), marked="a")
    record = story.record()
    (project.root / "assets/s.glb.ids").chmod(0o444)
    assert story.export(prop("b", 0)).marked() == ["b"]
    assert [each["code"] for each in project.build().warnings] == ["identity-not-saved"] and story.record() == record
    project.settings(checkout=["chmod", "u+w", "$file"])
    assert not project.build().warnings and story.record() != record


def test_a_rule_turns_the_record_off(project):
    project.settings(rules=[{"match": "*.glb", "identity": False}])
    story = Story(project, prop("a", 0), marked="a")
    assert list(story.export(prop("b", 0)).orphans()) == ["a"] and not list(project.root.glob("assets/*.ids"))


@pytest.mark.parametrize("damage, words", [
    (lambda text: "", ["empty"]), (lambda text: text[:text.index("node ")], ["cut short"]),
    (lambda text: text[:len(text) // 2], ["damaged"]), (lambda text: "\0junk", ["no identity file"]),
    (lambda text: text.replace('"world"', '"wrold"'), ["damaged"]), (lambda text: text.replace('"b"', '"a"'), ["path"]),
    (lambda text: text.replace("node ", "<<<<<<< HEAD\nnode ", 1), ["conflict", "git-setup"]),
], ids=["empty", "cut", "half", "junk", "slip", "twice", "conflict"])
def test_a_damaged_record_is_an_error_and_is_never_made_again(project, damage, words):
    story = Story(project, prop("a", 0), prop("b", 3), marked="a")
    damaged = damage(story.record())
    project.write("assets/s.glb.ids", damaged)
    assert project.run("build").error("identity-damaged", "git checkout", *words)["file"] == "assets/s.glb.ids"
    assert story.record() == damaged and not project.cooked_file(LEVEL).exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_with_windows_line_ends_is_up_to_date(project, encoding):
    story = Story(project, prop("é", 0))
    project.write("assets/s.glb.ids", story.record().replace("\n", "\r\n").encode(encoding))
    project.build("--locked")


def test_impact_lists_what_would_change_and_writes_nothing(town):
    before = sorted(town.root.rglob("*"))
    result = town.run("impact", CAR, program.CARS / "v3/car_basic.glb").succeeds()
    assert result["renamed"] == [{"kind": "node", "from": "carBody", "to": "body_final"}]
    assert result["moved"] == [{"kind": "node", "from": "carBody/spoiler", "to": "body_final/rear_kit/spoiler"}]
    assert {"kind": "node", "to": "body_final/antenna"} in result["added"] and not result["removed"]
    assert {"file": f"assets/{TOWN}", "line": 15, "address": "carBody/spoiler", "values": "Health.max = 20",
            "orphaned": False, "from": "carBody/spoiler", "to": "body_final/rear_kit/spoiler"} in result["affected"]
    assert sorted(town.root.rglob("*")) == before


def test_impact_fails_if_anything_would_be_orphaned_and_ignores_other_faults(town):
    town.prefab("broken", components={"Nope": {}})
    town.edit("precast.json", '"types"', '"orphans": "warn", "types"')
    town.run("impact", CAR, program.CARS / "v2/car_basic.fbx").succeeds()
    result = town.run("impact", CAR, program.CARS / "v4/car_basic.fbx")
    assert [each["address"] for each in result.errors] == ["carBody/spoiler"]
    assert [each["address"] for each in result["affected"] if each["orphaned"]] == ["carBody/spoiler"]
    assert "removed   carBody/spoiler" in town.run_text("impact", CAR, program.CARS / "v4/car_basic.fbx").stdout
    assert [each["code"] for each in town.run("impact", CAR, "nowhere.fbx").errors] == ["file-missing"]


def test_impact_shows_doubt(project):
    Story(project, prop("crate", 0), marked=["crate"])
    project.write("new.glb", glb(node("crate", (8, 0, 0), mesh=box(3, 1)), prop("other", 0.1)))
    assert sorted(project.run("impact", "s.glb", "new.glb")["doubtful"][0]["closest"]) == ["crate~~2", "other"]


def test_migrate_rewrites_former_names_and_paths_and_no_other_byte(bare):
    bare.header("""typedef enum Side { LEFT, /**< @was PORT */ RIGHT } Side;
        /// @component @was Life
        struct Health { float max; /**< @was hp */ Side side; pc_entity guard; pc_string note; };
        /// @asset @was Gun
        struct Weapon { int damage; /**< @was hp */ };""")
    story = Story(bare, yard())
    old = """\ufeff{ "precast": 1, // Life
  "components": { "Life.hp": 1, "Life": { "side": "PORT", "note": "s/shed hp", "guard": "s/shed/hook" } },
  "entities": { "s": { "prefab": "s.glb", "overrides": {
    /* mine */ "shed/door" : { "components": { "Health": { "hp": 2 } } }, } } } }""".replace("\n", "\r\n")
    bare.write(f"assets/{LEVEL}", old)
    bare.data("gun", type="Gun", values={"hp": 3})
    story.export(yard(("barn", "gate", "hook")))
    bare.run("migrate").succeeds()
    for former, present in (('"Life', '"Health'), ('hp":', 'max":'), ("PORT", "LEFT"), ("s/shed/hook", "s/barn/hook"),
                            ("shed/door", "barn/gate")):
        old = old.replace(former, present)
    assert (bare.root / "assets" / LEVEL).read_bytes() == old.encode()
    assert json.loads((bare.root / "assets/gun.asset.json").read_text())["values"] == {"damage": 3}
    assert bare.build("--locked") and bare.run("migrate")["files"] == []


def test_migrate_joins_overrides_that_come_to_one_path(project):
    story = Story(project, prop("a", 0))
    story.export(prop("b", 0))
    project.prefab("level", entities={"s": {"prefab": "s.glb", "overrides": {"a": health(1), "b": {"active": False}}}})
    before = project.dump(LEVEL)
    project.run("migrate").succeeds()
    assert project.dump(LEVEL) == before and '"a"' not in (project.root / "assets" / LEVEL).read_text()


def houses():
    return [node(f"house{i}", (9 * i, 0, 30), mesh=box(3 + i, 1)) for i in range(3)]


def test_a_prop_elsewhere_is_no_rename_just_because_its_name_is_longer(project):
    story = Story(project, *houses(), prop("crate1", 1), marked=["crate1"])
    assert list(story.export(*houses(), prop("crate12", 71)).orphans()) == ["crate1"]


def test_a_node_with_another_stamp_and_name_is_another_node(project):
    story = Story(project, prop("a", 0, **{STAMP: "1"}), marked="a")
    assert list(story.export(prop("z", 0, **{STAMP: "9"})).orphans()) == ["a"]


def test_an_unrelated_material_does_not_get_the_slots_override(project):
    red = project.data("red", type="Material")
    story = Story(project, painted(), n={"components": {"Mesh.materials": {"glass": red}}})
    scene = Gltf()
    materials = [scene.add("materials", name="paint"), scene.add("materials", name="rubber", emissiveFactor=[1, 0, 0])]
    scene.node("n", mesh=scene.mesh("hull", *[scene.primitive(box(), material=each) for each in materials]))
    project.write("assets/s.glb", scene.glb())
    assert list(story.orphans()) == ["glass"]


def test_correcting_a_relink_does_not_carry_off_another_nodes_work(project):
    story = Story(project, *houses(), prop("a", 0), prop("b", 5), marked="ab")
    story.export(*houses(), prop("b", 5)).orphans()
    assert project.run("relink", "s.glb", "a", "b").succeeds().diagnostics[0]["code"] == "edit-note"
    project.run("relink", "s.glb", "a", "house0").error("edit-refused", "moved too", "version control")


def test_impact_counts_an_override_that_follows_to_below_a_removed_node_as_orphaned(project):
    Story(project, prop("a", 0), prop("b", 5), marked="b", a={"remove": True})
    project.write("new.glb", glb(prop("a", 0, prop("b", 5))))
    assert [(each["address"], each["orphaned"]) for each in project.run("impact", "s.glb", "new.glb")["affected"]] == [
        ("b", True)]


def test_any_line_that_is_taken_out_of_a_record_is_noticed(project):
    project.car("car.glb")
    project.build()
    lines = (project.root / "assets/car.glb.ids").read_text().splitlines(True)
    for index in range(len(lines)):
        project.write("assets/car.glb.ids", "".join(lines[:index] + lines[index + 1:]))
        project.run("build").error("identity-damaged", "git checkout")
    uncounted = lines[0].split(" Entries")[0] + "\n"
    project.write("assets/car.glb.ids", "".join([uncounted, *lines[1:]]))
    project.build("--locked")
