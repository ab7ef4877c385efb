"""IFC: the text, the tree, properties, identity and far-away sites."""
import io
import math
import shutil
import zipfile

import pytest

from support import program
from support.cad import Building, Raw, box_of, enum, measure, typed, values
from support.heavy import ASSIMP_MODELS, needs_assimp_models
from support.project import Project, assert_like_a_clean_build
from support.samples import LFS_POINTER

FAR = (500000.123, 5400000.456, 10)


def one_wall(name="wall", **options):
    model = Building(**options)
    model.element(name, model.box(), at=(4, 5, 6))
    return model.text()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def nodes_of(project, model):
    return program.inspect(project.write("s.ifc", model if isinstance(model, str) else model.text()))


@pytest.mark.parametrize("schema, unit, metres, name", [
    ("IFC2X3", "mm", 0.001, "MILLIMETRE"), ("IFC4", "foot", 0.3048, "FOOT"), ("IFC4X3_ADD2", "metre", 1, "METRE")])
def test_geometry_comes_in_metres_with_y_up_and_the_unit_is_stated(bare, schema, unit, metres, name):
    result = program.run("inspect", bare.write("s.ifc", one_wall(schema=schema, unit=unit))).succeeds()
    assert box_of(result["nodes"][2]) == pytest.approx([each * metres for each in (4, 6, -7, 5, 9, -5)])
    assert values(result) == {"IfcSchema": schema, "IfcUnit.LENGTHUNIT": name, "IfcUnit.PLANEANGLEUNIT": "DEGREE"}
    assert not result.diagnostics


@pytest.mark.parametrize("name, spell", [
    ("s.ifc", lambda text: text.encode("utf-8-sig")), ("s.IFC", lambda text: text.encode("utf-16")),
    ("s.ifc", lambda text: text.replace("\n", "\r\n").replace("wall", "wa\r\nll")),
    ("s.ifc", lambda text: text.replace("\n", "")), ("s.ifc", lambda text: text.replace("IFCC", "ifcC")),
    ("s.ifc", lambda text: "/* a */" + text.replace(",#", " /* it's #1=A(); */ ,\n\t#").replace("=", " = ")),
    ("s.ifc", lambda text: "\n".join([*text.split("\n")[:7], *text.split("\n")[-4:6:-1], *text.split("\n")[-3:]])),
    ("s.ifczip", lambda text: zipped({"a/Model.IFC": text, "__MACOSX/a/._Model.IFC": "", "read.txt": ""})),
], ids=["bom", "utf-16", "crlf", "one line", "case", "comments", "backwards", "zip"])
def test_every_spelling_reads_alike(bare, name, spell):
    assert program.inspect(bare.write(name, spell(one_wall()))) == nodes_of(bare, one_wall())


@pytest.mark.parametrize("written, meant", [
    (r"T\X2\00FC0436\X0\r", "Tüжr"), (r"\X\E4\S\v\PA\\S\_", "äöß"), (r"\X2\D83DDE00\X0\\X4\0001F600\X0\!", "😀😀!"),
    (r"it''s a\\b; #1=(/*", "it's a\\b; #1=(/*"), (r"C:\Xmas", r"C:\Xmas"), ("größe", "größe"), (r"\S\'1", "§1")])
def test_escapes(bare, written, meant):
    assert list(nodes_of(bare, one_wall(Raw(f"'{written}'"))).values())[2]["path"][2] == meant


def test_the_tree_follows_the_spatial_structure(bare):
    model = Building(site=(10, 0, 0))
    storey = model.element("floor", kind="BuildingStorey", at=(0, 0, 3), x=(0, 1, 0), contained=False)
    room = model.element("room", model.box(), kind="Space", contained=False)
    wall, twin, door, _ = (model.element(name, model.box(), kind=kind, at=(1, 0, 0), contained=False) for name, kind in
                           [("wall", "Wall"), ("wall", "Wall"), ("door", "Door"), (None, "Beam")])
    model.relate("Aggregates", model.site, [storey])
    model.relate("Aggregates", storey, [room])
    model.relate("ContainedInSpatialStructure", [twin, wall], storey)
    model.relate("FillsElement", model.opening(wall, model.box((7, 7, 7), (8, 8, 8))), door)
    bare.write("assets/s.ifc", model.text())
    entities = bare.dump("s.ifc")
    assert [(address, "Mesh" in each["components"]) for address, each in entities.items()] == [
        (".", False), ("P", False), ("P/S", False), ("P/S/floor", False), ("P/S/floor/room", False),
        ("P/S/floor/wall", True), ("P/S/floor/wall/door", True), ("P/S/floor/wall~~2", True), ("P/IFCBEAM", True)]
    assert entities["P/S/floor/wall"]["components"]["Transform"]["position"] == pytest.approx([0, -3, 1])
    assert entities["P/S/floor/wall"]["world"] == pytest.approx([1, 0, 0, 11, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
                                                                abs=1e-6)


def test_properties_and_quantities_keep_their_types(bare):
    m = Building(unit="mm")
    wall = m.element("wall", tag="W-1")
    labels = [typed("IfcLabel", each) for each in "ab"]
    area = m.SIUNIT(Raw("*"), enum("AREAUNIT"), enum("CENTI"), enum("SQUARE_METRE"))
    sets = [m.property_set(
        "A", m.single("yes", "IfcBoolean", True), m.single("no", "IfcLogical", False),
        m.single("maybe", "IfcLogical", enum("U")), m.single("big", "IfcInteger", 2**53 + 1),
        m.single("whole", "IfcReal", 2), m.single("digits", "IfcIdentifier", "007"), m.single("blank", "IfcText", ""),
        m.single("unset", None, None), m.PROPERTYENUMERATEDVALUE("one", None, labels[:1], None),
        m.PROPERTYENUMERATEDVALUE("two", None, labels, None), m.PROPERTYLISTVALUE("list", None, labels[:1], None),
        m.PROPERTYBOUNDEDVALUE("range", None, typed("IfcReal", 9.5), typed("IfcReal", 1.5), None),
        m.PROPERTYTABLEVALUE("table", None, [typed("IfcInteger", 1)], labels[:1], None, None, None),
        m.PROPERTYREFERENCEVALUE("made of", None, None, m.MATERIAL("oak")),
        m.COMPLEXPROPERTY("outer", None, "use", [m.single("inner", "IfcLengthMeasure", 0.25)])),
        m.ELEMENTQUANTITY("q", None, "Q", None, None, [
            m.QUANTITYLENGTH("Width", None, None, 240.0), m.QUANTITYAREA("Side", None, area, 5.5),
            m.PHYSICALCOMPLEXQUANTITY("Layer", None, [m.QUANTITYCOUNT("Bricks", None, None, 12.0)], "", None, None)])]
    m.relate("DefinesByProperties", [wall], typed("IfcPropertySetDefinitionSet", sets))
    m.relate("AssignsToGroup", [wall], None, m.SYSTEM("g", None, "heating", None, None))
    nodes = nodes_of(bare, m)
    found = {name: (each["type"], each["value"]) for name, each in nodes["P/S/wall"]["properties"].items()}
    assert found == {
        "GlobalId": ("string", "3".zfill(22)), "IfcClass": ("string", "IFCWALL"), "Tag": ("string", "W-1"),
        "IfcSystem": ("string", "heating"), "A.yes": ("bool", True), "A.no": ("bool", False),
        "A.maybe": ("string", "UNKNOWN"), "A.big": ("int", 2**53 + 1), "A.whole": ("number", 2),
        "A.digits": ("string", "007"), "A.blank": ("string", ""), "A.one": ("string", "a"),
        "A.two": ("json", ["a", "b"]), "A.list": ("json", ["a"]), "A.range": ("json", {"upper": 9.5, "lower": 1.5}),
        "A.table": ("json", {"defining": [1], "defined": ["a"]}), "A.made of": ("string", "oak"),
        "A.outer.inner": ("number", 0.25), "Q.Width": ("number", 240), "Q.Side": ("number", 5.5),
        "IfcUnit.Q.Side": ("string", "SQUARE_CENTIMETRE"), "Q.Layer.Bricks": ("int", 12)}
    assert values(nodes["P/S"])["LongName"] == "Long"


def test_an_occurrence_overrides_its_type_and_a_set_fills_a_component(project):
    m = Building()
    walls = [m.element(name) for name in "ab"]
    sets = [m.property_set("Health", m.single("max", "IfcReal", 5.0), m.single("team", "IfcLabel", "TEAM_RED"))]
    m.relate("DefinesByProperties", walls[1:], m.property_set("Health", m.single("max", "IfcInteger", 9)))
    m.relate("DefinesByType", walls, m.WALLTYPE("t", None, "brick", None, None, sets))
    project.write("assets/s.ifc", m.text())
    found = [project.component("s.ifc", f"P/S/{name}", "Health") for name in "ab"]
    assert [(each["max"], each["team"]) for each in found] == [(5, "TEAM_RED"), (9, "TEAM_RED")]
    assert values(nodes_of(project, m)["P/S/a"])["IfcType"] == "brick"


def test_an_override_follows_the_global_id(project):
    def export(*walls):
        model = Building()
        for guid, name, size in walls:
            model.element(name, model.box(high=(size, 1, 1)), at=(0, size, 0), guid=guid * 22)
        project.write("assets/s.ifc", model.text())

    export(("a", "wall", 1), ("b", "wall", 2))
    level = project.prefab("level", entities={"house": {
        "prefab": "s.ifc", "overrides": {"P/S/wall": {"components": {"Health.max": 7}}}}})
    project.build()
    export(("b", "wall", 1), ("a", "parapet", 5))
    assert [each["path"][-1] for each in project.dump(level).values() if "Health" in each["components"]] == ["parapet"]
    assert_like_a_clean_build(project)


def far_model(where):
    """The offset is in the site's placement, in each element's, or in the points themselves."""
    model = Building(site=FAR if where == "site" else (0, 0, 0))
    for name, step in (("a", 0), ("b", 3.001)):
        low = [base + step for base in (FAR if where == "points" else (0, 0, 0))]
        place = {"at": FAR if where == "elements" else (0, 0, 0)}
        wall = model.element(name, model.box(low, [each + 1.002 for each in low]), **place)
        model.opening(wall, model.box([low[0] + 1, low[1], low[2]], [each + 2 for each in low]), **place)
    return model.text()


@pytest.mark.parametrize("where", ["site", "elements", "points"])
def test_a_far_site_keeps_its_millimetres(bare, where):
    x, y, z = (each + 3.001 for each in FAR)
    node = program.inspect(bare.write("assets/s.ifc", far_model(where)))["P/S/b"]
    assert box_of(node) == pytest.approx([x, z, -y - 1.002, x + 1, z + 1.002, -y], abs=1e-5, rel=0)
    assert [address for address, each in bare.dump("s.ifc").items()
            if math.hypot(*each["components"]["Transform"]["position"]) > 20] == ["P"]
    bare.settings(rules=[{"match": "s.ifc", "import": {"origin": [500000, 0, -5400000]}}])
    wall = bare.dump("s.ifc")["P/S/b"]
    low = bare.run("dump", wall["components"]["Mesh"]["asset"])["mesh"]["bbox"]["min"]
    assert [a + b for a, b in zip(wall["world"][3:12:4], low)] == pytest.approx([3.124, 13.001, -4.459], abs=1e-5)


def far_street(project, names, marker=None):
    model = Building()
    if marker:
        model.element("marker", model.box(), at=marker)
    model.element("spare", kind="BuildingStorey", at=(0, 0, 3))
    for name in names:
        model.element(name, model.box(), at=(FAR[0] + 10 * "abc".index(name), *FAR[1:]), guid=name * 22)
    project.settings(rules=[{"match": "s.ifc", "import": {"origin": [500000, 0, -5400000]}}])
    project.write("assets/s.ifc", model.text())


def test_what_hangs_from_a_far_site_stays_when_elements_go(bare):
    level = bare.prefab("level", entities={"street": {"prefab": "s.ifc"}, "lamp": {"parent": "street/P/S"},
                                           "sign": {"parent": "street/P/S/spare"}})
    for names in ("abc", "c"):
        far_street(bare, names)
        assert [bare.dump(level)[name]["world"][3:12:4] for name in ("lamp", "sign")] == [[0, 0, 0], [0, 3, 0]]


@pytest.mark.parametrize("marker, warnings", [((0, 0, 0), []), ((0, 0.2, 0), ['"marker" is so far'])])
def test_a_marker_at_the_maps_origin_costs_the_rest_no_precision(bare, marker, warnings):
    far_street(bare, "ab", marker)
    assert [each["message"][:18] for each in bare.build().diagnostics] == warnings
    assert bare.dump("s.ifc")["P/S/a"]["world"][3:12:4] == pytest.approx([0.123, 10, -0.456], abs=1e-5)


def test_only_what_is_built_has_a_node(bare):
    m = Building("IFC4X3")
    m.TASK("t", None, "task", None, None, "REPLACEMENT")
    bank = m.element("bank", m.box())
    m.relate("VoidsElement", bank, m.element("trench", m.box(high=(1, 1, 1)), kind="EarthworksCut", contained=False))
    m.relate("ProjectsElement", bank, m.element("ledge", m.box(), kind="ProjectionElement", contained=False))
    m.relate("AdheresToElement", bank, [m.element("line", m.box(), kind="SurfaceFeature", contained=False)])
    assert list(nodes_of(bare, m)) == ["P", "P/S", "P/S/bank", "P/S/bank/ledge", "P/S/bank/line"]


def test_a_map_conversion_is_stated_and_not_applied(bare):
    model = Building()
    model.MAPCONVERSION(model.context, model.PROJECTEDCRS("EPSG:25832"), *reversed(FAR[:2]), 1.0, None, None, None)
    result = program.run("inspect", bare.write("s.ifc", model.text())).succeeds()
    assert (values(result)["IfcMap.Name"], values(result)["IfcMap.Northings"]) == ("EPSG:25832", FAR[0])
    assert result["nodes"][1]["world"][3:12:4] == [0, 0, 0]


@pytest.mark.parametrize("content, code, words", [
    (one_wall(schema="IFC2X2_FINAL"), "unsupported-version", '"IFC2X2_FINAL"'),
    (one_wall(schema="IFC5"), "unsupported-version", '"IFC5"'),
    (one_wall(schema="CONFIG_CONTROL_DESIGN"), "unsupported-version", ".step"),
    ("<?xml version='1.0'?><ifcXML/>", "wrong-format", "IFC"), (LFS_POINTER, "lfs-pointer", ""),
    (one_wall().replace("#2=", "#1="), "scene-damaged", "the number 1 too"),
    (one_wall().replace("'wall',", "'wall' "), "scene-damaged", "a comma"),
    (one_wall().replace("'wall'", "(" * 9999), "scene-damaged", "nested"),
    (one_wall().replace("IFCPROJECT", "IFCACTOR"), "scene-damaged", "IFCPROJECT"),
    (one_wall().replace("4.000000000000000E+00", "4.E99"), "scene-damaged", "past the limit"),
    (one_wall(unit="foot").replace("3.048", "0.000"), "scene-damaged", "unit"),
    (one_wall().replace("IFCLOCALPLACEMENT($", "IFCLOCALPLACEMENT(#12"), "scene-damaged", "a part of itself"),
    (one_wall().replace("#9,(#13)", "#13,(#13)"), "scene-damaged", "a part of itself"),
    (zipped({"a.ifc": "", "b.ifc": ""}), "wrong-format", "exactly one"),
    (zipped({"a.ifc": one_wall()})[:-30], "scene-damaged", "unpacked"),
    (zipped({"a.ifc": bytes(17 << 20)}), "limit-exceeded", "50 times"),
], ids=range(16))
def test_a_bad_file_fails_by_itself(bare, content, code, words):
    bare.write("assets/s.ifc", content)
    bare.write("assets/good.ifc", one_wall())
    result = bare.run("build")
    assert result.diagnostics == [result.error(code, words)] and result.errors[0]["file"] == "assets/s.ifc"
    assert bare.cooked_file("good.ifc").exists()


def test_a_file_that_is_cut_off_is_refused_at_its_last_line(bare):
    whole = one_wall()
    cuts = {f"assets/{size}.ifc": whole[:size] for size in range(20, len(whole) - 2, 97)}
    for file, text in cuts.items():
        bare.write(file, text)
    assert {each["file"]: (each["code"], each["line"]) for each in bare.run("build").diagnostics} == {
        file: ("scene-damaged", text.count("\n") + 1) for file, text in cuts.items()}


def test_a_reference_to_nothing_is_pointed_at(bare):
    file = bare.write("s.ifc", one_wall().replace("'wall',$", "'wall',#999"))
    warning, = program.run("inspect", file).succeeds().diagnostics
    assert (warning["line"], "#999" in warning["message"]) == (bare.line_of("s.ifc", "#999"), True)


def example(tmp_path):
    shutil.copytree(program.ROOT / "examples/building", tmp_path / "building")
    return Project(tmp_path / "building")


def test_the_example_puts_blank_values_with_the_missing_ones(tmp_path):
    project, m = example(tmp_path), Building()
    project.edit("split.py", '"IfcClass"', '"Fire.Rating"')
    for name, value in zip("abcd", ("EI/30", "", ".", None)):
        kind = None if value is None else "IfcLabel"
        m.relate("DefinesByProperties", [m.element(name, m.box())],
                 m.property_set("Fire", m.single("Rating", kind, value)))
    project.write("assets/s.ifc", m.text())
    assert [each["path"] for each in project.dump("s.ifc").values() if "Part" in each["components"]] == [
        ["ei-30", "a"], ["other", "b"], ["other", "c"], ["other", "d"]]


@needs_assimp_models
def test_the_example_splits_a_real_house(tmp_path):
    project = example(tmp_path)
    house = shutil.copyfile(ASSIMP_MODELS / "IFC/AC14-FZK-Haus.ifc", project.root / "assets/house.ifc")
    assert not project.build().diagnostics
    windows = [line.split("'") for line in house.read_text().splitlines() if "= IFCWINDOW(" in line]
    parts = [each["components"].get("Part") for each in project.dump("house.ifc#prefab/ifcwindow").values()]
    assert len(windows) == 11 and parts[1:] == [{"global_id": each[1], "number": each[-2]} for each in windows]
    assert sum("Part" in each["components"] for each in project.dump("house.ifc").values()) == 110
    assert measure(house)["Bodenplatte"][0] == pytest.approx(12 * 10 * 0.2, rel=1e-4)
