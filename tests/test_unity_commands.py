"""The other commands, on Unity's files."""
import pytest

from support import exports, program
from support.images import png
from support.unity import (RESOURCES, UnityProject, document, drawn, instance, material, ref, script, stripped,
                           texture, thing)


@pytest.fixture
def unity(project):
    made = UnityProject(project)
    made.meta("Health.cs")
    made.meta("carts")
    made.add("carts/wood.png", png(4, 4, (1, 2, 3)))
    made.save("carts/wood.mat", material(textures={"_MainTex": texture("carts/wood.png")}))
    made.save("carts/Cart.prefab", thing(10, "Cart", script("Health", max=50)),
              thing(20, "Wheel", *drawn(ref(10202, RESOURCES), ref(2100000, "carts/wood.mat")), parent=11))
    made.save("a.unity", instance(5, "carts/Cart.prefab", (12, "max", 7)))
    return made


def files(project):
    return {path.relative_to(project.root / "Assets").as_posix()
            for path in (project.root / "Assets").rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["Cart.prefab", "wood.mat", "wood.png"])
def test_mv_takes_the_meta_along(unity, name):
    project = unity.project
    before = files(project)
    project.run("mv", f"carts/{name}", f"moved/{name}").succeeds()
    assert files(project) ^ before == {f"{folder}/{name}{ending}" for folder in ("carts", "moved")
                                       for ending in ("", ".meta")}
    assert not project.build().diagnostics
    assert project.component("a.unity", "5", "Health")["max"] == 7


def test_mv_takes_a_folders_meta_and_those_of_side_files(unity):
    project = unity.project
    unity.add("carts/Cart.prefab.manifest.json", '{"precast": 1}')
    unity.meta("carts/empty")
    before = files(project)
    project.run("mv", "carts", "wagons").succeeds()
    assert files(project) == {name.replace("carts", "wagons") for name in before}
    project.run("mv", "wagons/wood.png.meta", "wood.png.meta").error("edit-refused", "moves with")


def test_mv_can_change_only_the_case_of_a_name(unity):
    unity.project.run("mv", "carts/Cart.prefab", "carts/Cart.prefab").error("edit-refused")
    unity.project.run("mv", "carts/Cart.prefab", "carts/cart.prefab").succeeds()
    assert {"carts/cart.prefab", "carts/cart.prefab.meta"} <= files(unity.project)
    assert "cart/Wheel" in unity.entities("a.unity")


def test_mv_puts_nothing_where_unity_does_not_look(unity):
    unity.project.run("mv", "carts/Cart.prefab", "Old~/Cart.prefab").error("edit-refused", "not scanned")


def add_car(unity, **importer):
    unity.save("cars/Materials/paint.mat", material())
    unity.add("cars/car.fbx", (program.CARS / "v1/car_basic.fbx").read_bytes(), ModelImporter=importer)


def paints(project, name):
    return {each for entity in project.dump(name).values()
            for each in entity["components"].get("Mesh", {}).get("materials", {}).values() if each.endswith(".mat")}


def test_a_remapped_material_follows_a_move_without_a_word(unity):
    remap = {"first": {"type": "UnityEngine:Material", "name": "paint"},
             "second": ref(2100000, "cars/Materials/paint.mat")}
    add_car(unity, materials={"materialLocation": 1}, externalObjects=[remap])
    assert not unity.project.run("mv", "cars/Materials/paint.mat", "red.mat").succeeds().diagnostics
    assert not unity.project.run("mv", "cars/car.fbx", "old/van.fbx").succeeds().diagnostics
    assert paints(unity.project, "old/van.fbx") == {"red.mat"}


@pytest.mark.parametrize("source, target", [("vans/car.fbx", "car.fbx"), ("vans/Materials/paint.mat", "paint.mat")])
def test_mv_warns_when_it_parts_a_model_from_a_material_that_it_searches_for(unity, source, target):
    add_car(unity, materials={"materialLocation": 0, "materialName": 1})
    assert not unity.project.run("mv", "cars", "vans").succeeds().diagnostics
    assert paints(unity.project, "vans/car.fbx") == {"vans/Materials/paint.mat"}
    warning, = unity.project.run("mv", source, target).succeeds().warnings
    assert "by its name and its folder" in warning["message"]


def test_a_meta_that_was_left_behind_hides_nothing(unity):
    project = unity.project
    project.build()
    source, target = project.root / "Assets/carts/Cart.prefab", project.root / "Assets/wagons/Cart.prefab"
    project.write(f"{target}.meta", source.with_suffix(".prefab.meta").read_text())
    for old, new in ((source, target), (target, source)):
        old.rename(new)
        assert not project.build().diagnostics
        assert "Cart/Wheel" in unity.entities("a.unity")


def test_why_takes_a_path_of_names(unity):
    by_names = unity.project.run("why", "a.unity", "Cart", "Health.max").succeeds()
    assert by_names["value"] == 7
    assert by_names["layers"] == unity.project.run("why", "a.unity", "5", "Health.max")["layers"]


@pytest.mark.parametrize("written, words", [("Cart/Weel", ['"Cart/Wheel"']), ("Twin", ['"80"', "several objects"])])
def test_a_wrong_path_of_names_gets_one_that_works(unity, written, words):
    unity.save("a.unity", instance(5, "carts/Cart.prefab"), thing(80, "Twin"), thing(90, "Twin"))
    unity.project.run("why", "a.unity", written).error("unknown-name", *words)
    unity.project.write("Assets/l.prefab.json", {"precast": 1, "prefab": "a.unity", "overrides": {
        written: {"active": False}}})
    unity.project.run("build").error("override-orphaned", *words)


def test_an_unknown_guid_gets_its_cause_and_no_guess(unity):
    unity.save("a.unity", instance(5, "Gone.prefab"))
    warning, = unity.project.build().warnings
    error = unity.project.run("pack", "a.unity", "-o", "a.pack").error("asset-missing", "embed the Unity package")
    assert error["message"] == warning["message"] and error["message"].endswith("no .meta file has that guid")


def test_explain_names_the_folder_that_a_file_moved_in(unity):
    unity.project.build()
    for ending in ("", ".meta"):
        (unity.project.root / f"Assets/carts/Cart.prefab{ending}").rename(
            unity.project.root / f"Assets/carts/Wagon.prefab{ending}")
    unity.project.build()
    last, = [job["last"] for job in unity.project.run("explain", "a.unity")["jobs"] if job["job"] == "translate"]
    assert "carts" in last["reason"] and "guids" in last["via"]


def test_inspect_says_where_the_objects_are_shown(unity):
    warning, = unity.project.run("inspect", "Assets/a.unity").succeeds().warnings
    assert warning["notes"] == ["see: precast dump"]


def test_relink_says_why_it_cannot(unity):
    unity.project.run("relink", "carts/Cart.prefab", "30", "20").error("edit-refused", "another engine's")


def test_an_override_of_an_aiming_child_outlives_other_edits(unity):
    lit = [instance(5, "carts/Cart.prefab"), stripped("GameObject", 7, 5, 20),
           document("Light", 60, m_GameObject=ref(7), m_Type=0)]
    address = unity.entities(unity.save("a.unity", *lit))["Cart/Wheel/aim"]["address"]
    unity.project.write("Assets/l.prefab.json", {"precast": 1, "prefab": "a.unity", "overrides": {
        address: {"components": {"Light.intensity": 9}}}})
    unity.save("a.unity", thing(80, "New"), *lit)
    assert unity.entities("l.prefab.json")["Cart/Wheel/aim"]["components"]["Light"]["intensity"] == 9


def test_a_format_that_is_not_read_is_a_placeholder(unity):
    for name in ("tower.max", "hut.skp", "water.shadergraph"):
        unity.add(name, b"theirs")
    unity.save("a.unity", instance(5, "tower.max", (4, "m_LocalPosition.y", 9)), instance(6, "tower.max"),
               thing(10, "Hut", *drawn(ref(4300000, "hut.skp"))),
               thing(20, "Pond", *drawn(ref(10209, RESOURCES), ref(-8765, "water.shadergraph"))))
    assert [each["code"] for each in unity.project.build().warnings] == ["asset-missing"] * 3
    found = unity.project.dump("a.unity")
    assert (found["5"]["path"], found["5"]["world"][7]) == (["tower"], 9)
    assert {found[key]["components"]["Mesh"]["asset"] for key in ("5", "10")} == {".placeholder/mesh"}
    assert found["20"]["components"]["Mesh"]["materials"] == {"default": ".placeholder/material"}
    assert unity.project.run("build", "--strict")["failed"] == 1


def test_impact_lists_what_a_new_export_of_a_model_loses(unity):
    def rocks(*groups):
        return "v 0 0 0\nv 1 0 0\nv 0 2 0\n" + "".join(f"g {group}\nf 1 2 3\n" for group in groups)

    project = unity.project
    model = unity.add("Rock.obj", rocks("top", "base"),
                      ModelImporter={"fileIDToRecycleName": {100000: "//RootNode", 100002: "top", 100004: "base"}})
    unity.save("b.unity", instance(5, model, (100002, "m_IsActive", 0), (100004, "m_IsActive", 0)))
    project.write("Assets/own.prefab.json", {"precast": 1, "prefab": model, "overrides": {
        "top": {"name": "Peak"}, "base": {"name": "Foot"}}})
    result = project.run("impact", model, project.write("new.obj", rocks("cap", "base")))
    assert [[each["to" if key == "added" else "from"] for each in result[key] if each["kind"] == "node"]
            for key in ("added", "removed")] == [["cap"], ["top"]]
    assert [(each["file"], each["address"], each["orphaned"]) for each in result["affected"]] == [
        ("Assets/own.prefab.json", "top", True), ("Assets/b.unity", "100002", True)]
    assert result["affected"][1]["values"] == "m_IsActive = 0"


def test_a_blend_model_cooks_the_same_in_every_process(project):
    """Its converter is a copy here. The turn to Blender's axes is stored, and read by later jobs."""
    project.settings(rules=[{"match": "*.blend", "convert": {"command": ["cp", "$in", "$out"], "writes": "glb"}}])
    nodes = [exports.node(name, (1, 2, 3), mesh=(0, 0, 0, 1, 0, 0, 0, 5, 0)) for name in ("Tower", "Wall")]
    UnityProject(project).add("Castle.blend", exports.glb(*nodes), ModelImporter={"meshes": {"globalScale": 1}})
    project.build()
    assert not project.build("--verify").diagnostics
