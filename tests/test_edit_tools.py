"""Picking, selecting and gizmos, from a pointer and a camera alone."""
import json

import pytest

from support.sessions import CENTIMETRES, FRONT, ROTATE, SCALE, cube, pixel


@pytest.fixture
def session(project, edit):
    project.prefab("pair", entities={"top": cube(0, 1, 0), "foot": cube(0, -1, 0)})
    return edit(project, project.prefab("level", entities={
        "middle": cube(0, 0, 0), "behind": cube(0, 0, -5), "right": cube(3, 0, 0), "off": cube(0, 3, 0, active=False),
        "lamp": {"components": {"Light": {}, "Transform.position": [3, 3, 0]}},
        "pair": {"prefab": "pair.prefab.json", "components": {"Transform.position": [-4, 0, 0]}}}))


def click(session, x, y, **more):
    session.drag(pixel(x, y), gizmo=3, **more)
    return session.state["selection"]


def position(session, address):
    return session.get(address, "Transform.position")


def test_a_click_takes_the_nearest_and_an_instance_whole_at_first(session):
    assert click(session, 0.3, 0.3) == ["middle"]
    assert click(session, 3, 0, adds=True) == ["middle", "right"]
    assert click(session, 0, 0, adds=True) == ["right"]
    assert click(session, 3.1, 3) == ["lamp"]
    assert click(session, 0, 3) == []
    assert [click(session, -4, y) for y in (1, 1, -1, -1)] == [["pair"], ["pair/top"], ["pair/foot"], ["pair"]]


def test_a_box_takes_what_lies_in_it(session):
    session.drag(pixel(2, 4), pixel(4, 0), pixel(5, -1))
    assert session.state["selection"] == ["right", "lamp"]
    session.drag(pixel(-6, 2), pixel(-2, 0), adds=True)
    assert session.state["selection"] == ["right", "lamp", "pair"]


def test_picking_follows_an_edit_in_any_space(session, edit):
    session.project.settings(platforms={"cm": {"space": CENTIMETRES}})
    other = edit(session.project, "level.prefab.json", platform="cm")
    assert click(other, -4, 1.4) == ["pair"] and click(other, -4, 1.7) == []
    other.set("pair", "Transform.position.y", -2.5)
    other.set("pair/top", "Transform.scale", [4, 1, 1])
    assert click(other, -4, 1) == [] and click(other, -5.8, -1.5) == ["pair"]


@pytest.mark.parametrize("view", [FRONT, {"fov": 0, "half_height": 5}])
def test_a_drag_along_an_axis_is_one_step_and_sets_that_axis(session, view):
    session.do("select", ["middle"])
    session.drag(pixel(1, 0), pixel(2, 1), pixel(4, -1), pixel(3.5, 2), **view)
    assert position(session, "middle") == pytest.approx([2.5, 0, 0], abs=1e-4)
    assert session.state["steps"] == 1 and session.state["selection"] == ["middle"]
    session.saved()
    session.do("undo")
    assert position(session, "middle") == [0, 0, 0]


def test_a_drag_inside_an_instance_overrides_only_what_it_ends_up_changing(session):
    session.do("select", ["pair/top"])
    session.drag(pixel(-3.5, 0.5), pixel(-2, 3), pixel(-2.4, 0.6), snap=0.5)
    session.saved()
    level = json.loads((session.project.root / "assets/level.prefab.json").read_text())
    assert level["entities"]["pair"]["overrides"] == {"top": {"components": {"Transform": {"position": {"x": 1}}}}}


def test_a_cancelled_drag_leaves_nothing(session):
    session.do("select", ["middle"])
    session.frame(pixel(0, 1))
    for y, cancels in ((1, False), (2, False), (2, True), (3, False)):
        session.frame(pixel(0, y), down=True, cancels=cancels)
    session.frame(pixel(0, 3))
    assert session.state["steps"] == 0 and not session.state["unsaved"] and session.state["selection"] == ["middle"]
    assert session.saved()["middle"]["components"]["Transform"]["position"] == [0, 0, 0]


def test_several_turn_and_scale_about_their_middle(session):
    session.do("select", ["middle", "right"])
    session.drag(pixel(2.56, 1.06), pixel(1.5, 2), pixel(0.5, 1.1), gizmo=ROTATE, snap=15)
    assert [position(session, each) for each in ("middle", "right")] == [[1.5, -1.5, 0], [1.5, 1.5, 0]]
    session.drag(pixel(1.5, 1), pixel(1.5, 2.7), gizmo=SCALE, snap=0.5)
    assert position(session, "right") == [1.5, 3, 0] and session.get("right", "Transform.scale") == [2, 1, 1]
    session.saved()
    assert '"euler": [0, 0, 90]' in (session.project.root / "assets/level.prefab.json").read_text()


def test_local_axes_and_a_turned_mirrored_parent(session):
    session.set("pair", "Transform", {"rotation": {"euler": [0, 0, 45]}, "scale": [-2, 2, 2], "position": [0, 0, 0]})
    session.set("pair/top", "Transform.position", [0, 0, 0])
    session.drag(pixel(0.7, 0.7), pixel(1.7, 1.7), local=True)
    assert session.saved()["pair/top"]["world"][3:8:4] == pytest.approx([1, 1], abs=1e-3)
    session.drag(pixel(2.06, 2.06), pixel(1, 3), gizmo=ROTATE, snap=45)
    assert session.saved()["pair/top"]["world"][1:6:4] == pytest.approx([-2, 0], abs=1e-3)


def test_a_child_of_a_selected_entity_moves_once(session):
    session.do("select", ["pair/top", "pair"])
    session.drag(pixel(-4, 1), pixel(-4, 2))
    assert session.saved()["pair/top"]["world"][7] == pytest.approx(2, abs=1e-3)
