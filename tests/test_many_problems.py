"""Only so many problems of one asset are shown. What lies past that limit must still count."""
import pytest

from support.gltf import Gltf

MANY = 1100
LEVEL = "level.prefab.json"


def export(project, name, numbers, is_grouped=False):
    scene = Gltf()
    parent = scene.node("group") if is_grouped else None
    for number in numbers:
        scene.node(f"n{number}", parent, extras={"precast.id": str(number)}, translation=[number, 0, 0])
    return project.write(name, scene.glb())


def move_each_node(project):
    export(project, "assets/s.glb", range(MANY + 1))
    overrides = {f"n{number}": {"components": {"Transform.position": [0, 1, 0]}} for number in range(MANY + 1)}
    project.build(project.prefab("level", entities={"s": {"prefab": "s.glb", "overrides": overrides}}))


def test_an_orphan_after_many_warnings_fails_the_build(project):
    move_each_node(project)
    export(project, "assets/s.glb", range(MANY), is_grouped=True)
    for _ in range(2):
        project.run("build").error("too-many-diagnostics", f'"n{MANY}" is no longer in')


def test_many_orphans_that_only_warn_do_not_fail_the_build(project):
    project.settings(orphans="warn")
    move_each_node(project)
    export(project, "assets/s.glb", [0])
    assert project.build().diagnostics[-1]["code"] == "too-many-diagnostics"


@pytest.mark.parametrize("old_count, is_grouped", [(MANY + 1, True), (1, False)], ids=["warnings", "orphans"])
def test_replace_refuses_a_loss_that_follows_many(project, old_count, is_grouped):
    move_each_node(project)
    numbers = range(MANY + 1)[-old_count:]
    export(project, "assets/s.glb", numbers)
    refused = project.run("replace", "s.glb", export(project, "new.glb", numbers[:-1], is_grouped))
    assert refused.error("override-orphaned", "too many") and not refused["replaced"] and refused["can_force"]


def nest_the_many_and_override_one_more(project):
    export(project, "assets/s.glb", range(MANY + 1))
    moved = {"components": {"Transform.position": [0, 1, 0]}}
    overrides = {f"n{number}": moved for number in range(MANY)}
    project.prefab("inner", entities={"s": {"prefab": "s.glb", "overrides": overrides}})
    project.prefab("outer", entities={"a": {"prefab": "inner.prefab.json", "overrides": {f"s/n{MANY}": moved}}})
    project.build()


@pytest.mark.parametrize("command", ["build", "check"])
def test_an_orphan_after_a_nested_prefabs_many_warnings_fails(project, command):
    nest_the_many_and_override_one_more(project)
    export(project, "assets/s.glb", range(MANY), is_grouped=True)
    for _ in range(2):
        error = project.run(command).error("too-many-diagnostics", f'n{MANY}" is no longer in')
        assert error["file"] == "assets/outer.prefab.json"


@pytest.mark.parametrize("orphans", ["error", "warn"])
@pytest.mark.parametrize("command", ["impact", "replace"])
def test_a_loss_after_a_nested_prefabs_many_warnings_is_foreseen(project, command, orphans):
    project.settings(orphans=orphans)
    nest_the_many_and_override_one_more(project)
    before = (project.root / "assets/s.glb").read_bytes()
    refused = project.run(command, "s.glb", export(project, "new.glb", range(MANY), is_grouped=True))
    assert refused.error("override-orphaned", "too many")["file"] == "assets/outer.prefab.json"
    assert (project.root / "assets/s.glb").read_bytes() == before


def test_unpacking_keeps_an_orphan_that_is_not_listed(project, edit):
    project.prefab("box", entities={"lid": {}})
    project.prefab("level", entities={
        "a": {"prefab": "box.prefab.json", "overrides": {f"n{number}": {"active": False} for number in range(MANY)}},
        "b": {"prefab": "box.prefab.json", "overrides": {"hinge": {"active": False}}}})
    session = edit(project, LEVEL)
    session.do("select", ["b"])
    session.refuses("orphan", "unpack")
