"""IFC's shapes, against the volumes that their formulas give."""
import itertools
import math
import random

import pytest

from support import program
from support.cad import Building, Raw, box_of, enum, measure, reals, typed
from support.meshes import faces_along_its_normals, read_mesh

PI = math.pi
CORNER = 1 - PI / 4  # What a fillet of radius 1 adds or takes.
TETRAHEDRON = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]
SIDES = [(1, 3, 2), (1, 2, 4), (2, 3, 4), (3, 1, 4)]


def closed(m, curve, *holes):
    kind = "ArbitraryProfileDefWithVoids" if holes else "ArbitraryClosedProfileDef"
    return m.extruded(m.profile(kind, curve, *([holes] if holes else [])))


def circle(m, radius, *centre):
    return m.CIRCLE(m.AXIS2PLACEMENT2D(m.point(*centre or (0, 0)), None), float(radius))


def composite(m, *segments):
    return m.COMPOSITECURVE([m.COMPOSITECURVESEGMENT(enum("CONTINUOUS"), sense, curve) for sense, curve in segments])


def sector(m, start, end, is_forward=True):
    arc = m.TRIMMEDCURVE(circle(m, 2), [start], [end], is_forward, enum("UNSPECIFIED"))
    return closed(m, composite(m, (True, arc), (False, m.polyline((2, 0), (0, 0), (0, 2)))))


def degrees(angle):
    return typed("IfcParameterValue", float(angle))


def point_list(m, points):
    return m.CARTESIANPOINTLIST3D([reals(each) for each in points])


def brep(m, is_outward=True):
    loops = [m.POLYLOOP([m.point(*TETRAHEDRON[index - 1]) for index in side]) for side in SIDES]
    return m.FACETEDBREP(m.CLOSEDSHELL([m.FACE([m.FACEOUTERBOUND(loop, is_outward)]) for loop in loops]))


def advanced_brep(m):
    corners = [m.VERTEXPOINT(m.point(*each)) for each in TETRAHEDRON]
    line = m.LINE(m.point(0, 0, 0), m.VECTOR(m.direction((1, 0, 0)), 1.0))
    loops = [m.EDGELOOP([m.ORIENTEDEDGE(Raw("*"), Raw("*"), m.EDGECURVE(
        corners[min(a, b) - 1], corners[max(a, b) - 1], line, True), a < b) for a, b in zip(side, side[1:] + side)])
        for side in SIDES]
    return m.ADVANCEDBREP(m.CLOSEDSHELL([m.ADVANCEDFACE([m.FACEBOUND(loop, True)], m.PLANE(m.frame()), True)
                                         for loop in loops]))


def frame_of_polygons(m):
    """A square of 3 with a square hole of 1."""
    rings = [[(low, low), (3 - low, low), (3 - low, 3 - low), (low, 3 - low)] for low in (0, 1)]
    points = [(*point, z) for ring in rings for z in (0, 1) for point in ring]
    walls = [[first + index for index in (i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4)][::way]
             for first, way in ((1, 1), (9, -1)) for i in range(4)]
    return m.POLYGONALFACESET(point_list(m, points), True, [
        *map(m.INDEXEDPOLYGONALFACE, walls), m.INDEXEDPOLYGONALFACEWITHVOIDS([4, 3, 2, 1], [[9, 10, 11, 12]]),
        m.INDEXEDPOLYGONALFACEWITHVOIDS([5, 6, 7, 8], [[13, 14, 15, 16]])], None)


def boolean(m, operator, first, second):
    return m.BOOLEANRESULT(enum(operator), first, second)


def slope(m):
    return m.PLANE(m.frame((0, 0, 1), (-1, 0, 1), (0, 1, 0)))


def quarter_spline(m):
    points = [m.point(2, 0), m.point(2, 2), m.point(0, 2)]
    arc = m.RATIONALBSPLINECURVEWITHKNOTS(2, points, None, False, False, [3, 3], [0.0, 1.0], None, [2.0, 2**0.5, 2.0])
    return closed(m, composite(m, (True, arc), (True, m.polyline((0, 2), (0, 0), (2, 0)))))


def mapped(m, source, x=None, y=None, scales=(None, None, None), at=(0, 0, 0)):
    return m.MAPPEDITEM(source, m.CARTESIANTRANSFORMATIONOPERATOR3DNONUNIFORM(
        m.direction(x), m.direction(y), m.point(*at), scales[0], None, *scales[1:]))


PROFILES = {
    ("Rectangle", 2, 3): 6, ("RoundedRectangle", 2, 3, 1): 6 - 4 * CORNER, ("RectangleHollow", 4, 3, 1): 10,
    ("Circle", 2): 4 * PI, ("CircleHollow", 2, 1): 3 * PI, ("Ellipse", 2, 3): 6 * PI, ("Trapezium", 4, 2, 3, -1): 9,
    ("IShape", 6, 8, 2, 1, 1): 24 + 4 * CORNER, ("AsymmetricIShape", 6, 8, 2, 1, 0, 4, 2): 24,
    ("LShape", 5, 4, 1, 1): 8 + CORNER, ("UShape", 8, 4, 1, 2): 20, ("TShape", 8, 6, 1, 2): 18,
    ("ZShape", 8, 4, 1, 2): 20, ("CShape", 8, 4, 1, 2): 16}
SOLIDS = {
    "holes": (lambda m: closed(m, circle(m, 9), *(circle(m, 1, x, y) for x in (-3, 0, 3) for y in (-3, 0, 3))),
              72 * PI),
    "by angles": (lambda m: sector(m, degrees(0), degrees(90)), PI),
    "the long way": (lambda m: sector(m, m.point(2, 0), m.point(0, 2), False), 3 * PI),
    "indexed": (lambda m: closed(m, m.INDEXEDPOLYCURVE(point_list(m, [(2, 0), (0, -2), (-2, 0), (0, 1)]), [
        typed("IfcArcIndex", [1, 2, 3]), typed("IfcLineIndex", [3, 4, 1])], False)), 2 * PI + 2),
    "spline": (quarter_spline, PI),
    "derived": (lambda m: m.extruded(m.profile("CompositeProfileDef", [m.sized("Rectangle", 1, 1), m.profile(
        "DerivedProfileDef", m.sized("Rectangle", 1, 1),
        m.CARTESIANTRANSFORMATIONOPERATOR2D(None, m.direction((0, -1)), m.point(5, 0), 2.0))])), 5),
    "downwards": (lambda m: m.EXTRUDEDAREASOLID(m.sized("Rectangle", 2, 3), None, m.direction((3, 0, -4)), 5.0), 24),
    "tapered": (lambda m: m.EXTRUDEDAREASOLIDTAPERED(m.sized("Rectangle", 2, 2), None, m.direction((0, 0, 1)), 3.0,
                                                     m.sized("Rectangle", 1, 1)), 7),
    "revolved": (lambda m: m.REVOLVEDAREASOLID(m.sized("Rectangle", 1, 2), m.frame(), m.AXIS1PLACEMENT(
        m.point(3, 0, 0), m.direction((0, 1, 0))), 90.0), 3 * PI),
    "pipe": (lambda m: m.SWEPTDISKSOLID(m.polyline((0, 0, 0), (5, 0, 0), (5, 5, 0), (5, 5, 5)), 1.0, 0.5), 11.25 * PI),
    "cornice": (lambda m: m.SURFACECURVESWEPTAREASOLID(m.sized("Rectangle", 1, 2), None, m.polyline(
        (0, 0), (5, 0), (5, 5), (0, 5), (0, 0)), None, None, m.PLANE(m.frame())), 40),
    "block": (lambda m: m.CSGSOLID(m.BLOCK(m.frame(), 1.0, 2.0, 3.0)), 6),
    "pyramid": (lambda m: m.RECTANGULARPYRAMID(m.frame(), 1.0, 2.0, 3.0), 2),
    "cylinder": (lambda m: m.RIGHTCIRCULARCYLINDER(m.frame(), 3.0, 2.0), 12 * PI),
    "cone": (lambda m: m.RIGHTCIRCULARCONE(m.frame(), 3.0, 2.0), 4 * PI),
    "sphere": (lambda m: m.SPHERE(m.frame(), 1.0), 4 * PI / 3),
    "brep": (brep, 1), "inside out": (lambda m: brep(m, False), 1), "advanced": (advanced_brep, 1),
    "triangles": (lambda m: m.TRIANGULATEDFACESET(point_list(m, [(9, 9, 9), *TETRAHEDRON]), None, True, SIDES,
                                                  [2, 3, 4, 5]), 1),
    "polygons": (frame_of_polygons, 8),
    "below": (lambda m: boolean(m, "DIFFERENCE", m.box(), m.HALFSPACESOLID(slope(m), False)), 3),
    "above": (lambda m: boolean(m, "DIFFERENCE", m.box(high=(1, 2, 4)), m.HALFSPACESOLID(slope(m), True)), 5),
    "bounded": (lambda m: boolean(m, "DIFFERENCE", m.box(), m.POLYGONALBOUNDEDHALFSPACE(
        slope(m), False, m.frame((0, 1, 50)), m.polyline((0, 0), (1, 0), (1, 9), (0, 9), (0, 0)))), 4.5),
    "common": (lambda m: boolean(m, "INTERSECTION", m.box(), m.box((0, 1, 1), (5, 5, 5))), 2),
    "both": (lambda m: boolean(m, "DIFFERENCE", boolean(m, "UNION", m.box(), m.box((0, 3, 0), (1, 4, 1))), brep(m)), 6),
    "mirrored": (lambda m: mapped(m, m.REPRESENTATIONMAP(m.frame(), m.representation(m.box())), (1, 0, 0), (0, -1, 0),
                                  (2.0, None, 3.0)), 72),
    **{kind[0]: (lambda m, kind=kind: m.extruded(m.sized(*kind)), area) for kind, area in PROFILES.items()}}


def test_each_kind_of_solid_has_its_volume(bare):
    model = Building()
    for name, (make, _) in SOLIDS.items():
        model.element(name, make(model))
    file = bare.write("assets/s.ifc", model.text())
    assert {name: volume for name, (volume, _) in measure(file).items()} == pytest.approx(
        {name: volume for name, (_, volume) in SOLIDS.items()}, rel=0.01)
    assert not bare.build().diagnostics
    nodes = program.inspect(file)
    assert box_of(nodes["P/S/mirrored"]) == [0, 0, 0, 2, 9, 4]
    assert box_of(nodes["P/S/cornice"]) == pytest.approx([-1, -0.5, -6, 6, 0.5, 1])
    assert box_of(nodes["P/S/Trapezium"]) == [-2.5, 0, -1.5, 2.5, 1, 1.5]


@pytest.mark.parametrize("walls, size, openings", [(60, 5, 4), (4, 16, 150)])
def test_openings_that_touch_and_overlap_leave_exactly_the_rest(bare, walls, size, openings):
    """On a grid, so that faces often coincide, and the cells that are left can be counted."""
    chance, model, expected = random.Random(1), Building(), {}
    for name in map(str, range(walls)):
        turn = {"x": (math.cos(int(name)), math.sin(int(name)), 0), "at": (int(name), 7, 0)}
        wall = model.element(name, model.box(high=(size, size, 5)), **turn)
        cells = set(itertools.product(range(size), range(size), range(5)))
        for _ in range(openings):
            starts = [chance.randrange(size - 4), chance.randrange(size - 4), 0]
            spans = [sorted(chance.sample(range(start - 1, start + 7), 2)) for start in starts]
            model.opening(wall, model.box(*zip(*spans)), **turn)
            cells -= set(itertools.product(*itertools.starmap(range, spans)))
        sides = sum((*cell[:axis], cell[axis] + step, *cell[axis + 1:]) not in cells
                    for cell in cells for axis in range(3) for step in (-1, 1))
        expected |= {name: pytest.approx((len(cells), sides))} if cells else {}
    assert measure(bare.write("s.ifc", model.text())) == expected


@pytest.mark.parametrize("form", ["openings", "profile", "parts"])
def test_thousands_of_holes_are_all_cut(bare, form):
    m, side = Building(), 80
    cells = list(itertools.product(range(0, 2 * side, 2), repeat=2))
    random.Random(1).shuffle(cells)
    if form == "profile":
        rings = [m.polyline((x, y), (x + size, y), (x + size, y + size), (x, y + size))
                 for x, y, size in [(0, 0, 2 * side), *((x + 0.5, y + 0.5, 1) for x, y in cells)]]
        m.element("plate", closed(m, *rings))
    else:
        plate = m.element("plate", *[m.box(high=(2 * side, 2 * side, 1))] * (form == "openings"))
        for x, y in cells:
            m.opening(plate, m.box((x + 0.5, y + 0.5, -1), (x + 1.5, y + 1.5, 2)))
            if form == "parts":
                m.relate("Aggregates", plate, [m.element(f"{x} {y}", m.box((x, y, 0), (x + 2, y + 2, 1)))])
    volumes, areas = zip(*measure(bare.write("s.ifc", m.text())).values())
    rim = 8 * side ** (2 if form == "parts" else 1)
    assert (sum(volumes), sum(areas)) == pytest.approx((3 * len(cells), 10 * len(cells) + rim))


VAST = {
    "SPHERE": lambda m: m.SPHERE(m.frame(), 5000.0),
    "REVOLVEDAREASOLID": lambda m: m.REVOLVEDAREASOLID(m.sized("Circle", 5000), m.frame(), m.AXIS1PLACEMENT(
        m.point(9000, 0, 0), m.direction((0, 1, 0))), 360.0),
    "SWEPTDISKSOLID": lambda m: m.SWEPTDISKSOLID(circle(m, 9000), 5000.0, None),
    "FIXEDREFERENCESWEPTAREASOLID": lambda m: m.FIXEDREFERENCESWEPTAREASOLID(
        m.sized("Circle", 5000), None, circle(m, 9000), None, None, m.direction((0, 0, 1))),
}


@pytest.mark.parametrize("kind", VAST)
def test_a_round_shape_in_the_wrong_unit_is_refused_at_its_line(bare, kind):
    model = Building()
    model.element("dome", VAST[kind](model))
    error = program.run("inspect", bare.write("s.ifc", model.text())).error("limit-exceeded", "faces", "unit of length")
    assert f"IFC{kind}(" in model.text().splitlines()[error["line"] - 1]


def test_the_parts_of_a_composite_profile_share_the_limit_on_faces(bare):
    m = Building()
    outline = [(math.cos(2 * PI * i / 999), math.sin(2 * PI * i / 999)) for i in range(999)]
    parts = [m.sized("Rectangle", 1, 1), m.profile("ArbitraryClosedProfileDef", m.polyline(*outline, outline[0]))]
    path = m.polyline(*[(0, 0, z) for z in range(2001)])
    m.element("rail", m.FIXEDREFERENCESWEPTAREASOLID(m.profile("CompositeProfileDef", parts), None, path, None, None,
                                                     m.direction((1, 0, 0))))
    error = program.run("inspect", bare.write("s.ifc", m.text())).error("limit-exceeded", "2000000 faces")
    assert "IFCFIXEDREFERENCESWEPTAREASOLID(" in m.text().splitlines()[error["line"] - 1]


def test_an_opening_without_a_volume_cuts_nothing(bare):
    m = Building()
    m.opening(m.element("wall", m.box()), m.SWEPTDISKSOLID(m.polyline((0, 0, 0), (0, 0, 0)), 1.0, None))
    assert measure(bare.write("s.ifc", m.text()))["wall"][0] == pytest.approx(6)


def test_an_opening_goes_through_the_parts_of_its_host(bare):
    model = Building()
    wall = model.element("wall")
    model.relate("Aggregates", wall, [model.element("layer", model.box(), at=(1, 0, 0), contained=False)])
    model.opening(wall, model.box((1, 0, 0), (2, 1, 1)))
    assert measure(bare.write("s.ifc", model.text()))["layer"][0] == pytest.approx(5)


def test_uses_of_a_type_share_a_mesh_unless_one_is_cut(bare):
    model = Building()
    source = model.REPRESENTATIONMAP(model.frame(), model.representation(model.box()))
    elements = [model.element(name, mapped(model, source), at=(step, 0, 0)) for step, name in enumerate("abc")]
    model.opening(elements[2], model.box((2, 0, 0), (3, 1, 1)))
    bare.write("assets/s.ifc", model.text())
    assert [bare.component("s.ifc", f"P/S/{name}", "Mesh")["asset"][-1] for name in "abc"] == ["a", "a", "c"]


def test_the_tolerance_sets_the_facets_and_only_curves_are_smooth(bare):
    model = Building()
    model.element("column", model.extruded(model.sized("Circle", 2)))
    bare.write("assets/s.ifc", model.text())
    for tolerance in (0.01, 0.0001):
        bare.settings(rules=[{"match": "*.ifc", "import": {"tolerance": tolerance}}])
        facets = (bare.run("dump", "s.ifc#mesh/column")["mesh"]["triangles"] + 4) / 4
        assert 0.7 * tolerance < 2 * (1 - math.cos(PI / facets)) <= tolerance
    assert bare.run("dump", "s.ifc#mesh/column")["mesh"]["vertices"] == 4 * facets
    assert faces_along_its_normals(read_mesh(bare, "s.ifc#mesh/column"))


@pytest.mark.parametrize("rule, code", [({"import": {"tolerance": 0}}, "out-of-range"),
                                        ({"import": {"tolerance": "fine"}}, "wrong-type"),
                                        ({"manifest": {"import": {"tolerance": 1}}}, "unknown-key")])
def test_a_wrong_tolerance_is_refused(bare, rule, code):
    bare.settings(rules=[{"match": "*", **rule}])
    bare.run("build").error(code)


def test_colours_come_from_the_face_the_item_or_the_material(bare):
    m = Building()
    glass, again, plain = m.box(), m.box(), m.box()
    faces = m.TRIANGULATEDFACESET(point_list(m, TETRAHEDRON), None, False, SIDES[:3])
    m.STYLEDITEM(glass, [m.PRESENTATIONSTYLEASSIGNMENT([m.style("glass", (0, 0.5, 1), 0.75)])], None)
    m.STYLEDITEM(again, [m.style("glass", (0, 0.5, 1), 0.75)], None)
    m.INDEXEDCOLOURMAP(faces, None, m.COLOURRGBLIST([reals((1, 0, 0)), reals((0, 1, 0))]), [2, 1, 2])
    oak = m.MATERIAL("oak")
    looks = m.STYLEDREPRESENTATION(m.context, None, None, [m.STYLEDITEM(None, [m.style("wood", (1, 1, 0))], None)])
    m.MATERIALDEFINITIONREPRESENTATION(None, None, [looks], oak)
    m.relate("AssociatesMaterial", [m.element("all", glass, again, plain, faces)],
             m.MATERIALLAYERSET([m.MATERIALLAYER(oak, 1.0, None)], None))
    bare.write("assets/s.ifc", m.text())
    assert bare.run("dump", "s.ifc#mesh/all")["mesh"]["slots"] == {"glass": 24, "wood": 12, "00ff00": 2, "ff0000": 1}
    glass, red = (bare.run("dump", f"s.ifc#material/{name}")["value"] for name in ("glass", "ff0000"))
    assert (glass["base_color"], glass["alpha_mode"]) == ([0, 0.5, 1, 0.25], "PC_ALPHA_BLEND")
    assert (glass["double_sided"], red["double_sided"]) == (False, True)


def test_what_is_not_read_is_named_once_and_the_rest_stays(bare):
    model = Building("IFC4X3")
    for name in "ab":
        model.element(name, model.box(), model.SECTIONEDSOLIDHORIZONTAL(None), closed(model, model.CLOTHOID(None)))
    result = program.run("inspect", bare.write("s.ifc", model.text())).succeeds()
    assert [(each["line"], each["message"].split(":")[0]) for each in result.diagnostics] == [
        (bare.line_of("s.ifc", kind), f"{kind} is left out (2 in all)")
        for kind in ("IFCSECTIONEDSOLIDHORIZONTAL", "IFCCLOTHOID")]
    assert [node["mesh"]["triangles"] for node in result["nodes"][2:]] == [12, 12]


def itself(m):
    return Raw(f"#{len(m.lines) + 1}")


def doubled(m):
    item = m.box()
    for _ in range(60):
        source = m.REPRESENTATIONMAP(m.frame(), m.representation(item, item))
        item = mapped(m, source)
    return item


@pytest.mark.parametrize("make, code, words", [
    (lambda m: m.CSGSOLID(itself(m)), "scene-damaged", "a part of itself"),
    (lambda m: boolean(m, "DIFFERENCE", itself(m), None), "scene-damaged", "a part of itself"),
    (lambda m: m.TRIANGULATEDFACESET(point_list(m, TETRAHEDRON), None, True, [(1, 2, 5)]), "scene-damaged", "1 to 4"),
    (doubled, "limit-exceeded", "limit")])
def test_a_shape_without_end_or_sense_is_refused(bare, make, code, words):
    model = Building()
    model.element("a", make(model))
    program.run("inspect", bare.write("s.ifc", model.text())).error(code, words)
