"""Writes IFC and STEP files, and measures the meshes that come of them."""
import itertools
import math

from support import program
from support.meshes import cross, dot, rows


class Raw(str):
    """Text that is written as it is."""


def enum(name):
    return Raw(f".{name}.")


def spell(value):
    if isinstance(value, Raw):
        return value
    if isinstance(value, (list, tuple)):
        return f"({','.join(map(spell, value))})"
    if isinstance(value, bool):
        return ".T." if value else ".F."
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "$" if value is None else str(value) if isinstance(value, int) else f"{value:.15E}"


def typed(kind, *values):
    return Raw(kind.upper() + spell(values))


def reals(numbers):
    return [float(each) for each in numbers]


class Exchange:
    """A method in capitals adds an entity of that type, and returns the reference to it."""
    prefix = ""

    def __init__(self, schema):
        self.schema = schema
        self.lines = []

    def add(self, text):
        self.lines.append(f"#{len(self.lines) + 1}={text};")
        return Raw(f"#{len(self.lines)}")

    def __getattr__(self, kind):
        return lambda *values: self.add(typed(self.prefix + kind, *values))

    def text(self):
        return "\n".join(["ISO-10303-21;", "HEADER;", "FILE_DESCRIPTION((''),'2;1');",
                          "FILE_NAME('','',(''),(''),'','','');", f"FILE_SCHEMA(('{self.schema}'));", "ENDSEC;",
                          "DATA;", *self.lines, "ENDSEC;", "END-ISO-10303-21;", ""])


class Building(Exchange):
    prefix = "IFC"

    def __init__(self, schema="IFC4", unit="metre", site=(0, 0, 0)):
        super().__init__(schema)
        self.ids = (f"{number:022}" for number in itertools.count())
        length = self.SIUNIT(Raw("*"), enum("LENGTHUNIT"), enum("MILLI") if unit == "mm" else None, enum("METRE"))
        if unit == "foot":
            length = self.converted("LENGTHUNIT", "FOOT", 0.3048, length)
        radian = self.SIUNIT(Raw("*"), enum("PLANEANGLEUNIT"), None, enum("RADIAN"))
        units = self.UNITASSIGNMENT([length, self.converted("PLANEANGLEUNIT", "DEGREE", math.pi / 180, radian)])
        self.context = self.GEOMETRICREPRESENTATIONCONTEXT(None, "Model", 3, 1e-5, self.frame(), None)
        project = self.PROJECT(next(self.ids), None, "P", None, None, None, None, [self.context], units)
        self.ground = self.LOCALPLACEMENT(None, self.frame(site))
        self.site = self.SITE(next(self.ids), None, "S", None, None, self.ground, None, "Long", enum("ELEMENT"))
        self.relate("AGGREGATES", project, [self.site])

    def converted(self, kind, name, size, base):
        return self.CONVERSIONBASEDUNIT(None, enum(kind), name, self.MEASUREWITHUNIT(typed("IfcReal", size), base))

    def relate(self, kind, *ends):
        self.add(typed(f"IfcRel{kind}", next(self.ids), None, None, None, *ends))

    def point(self, *numbers):
        return self.CARTESIANPOINT(reals(numbers))

    def direction(self, numbers):
        return numbers and self.DIRECTION(reals(numbers))

    def frame(self, origin=(0, 0, 0), z=None, x=None):
        return self.AXIS2PLACEMENT3D(self.point(*origin), self.direction(z), self.direction(x))

    def polyline(self, *points):
        return self.POLYLINE([self.point(*each) for each in points])

    def profile(self, kind, *values):
        return self.add(typed(f"Ifc{kind}", enum("AREA"), None, *values))

    def sized(self, kind, *sizes):
        return self.profile(f"{kind}ProfileDef", None, *reals(sizes))

    def extruded(self, profile, depth=1, origin=(0, 0, 0)):
        return self.EXTRUDEDAREASOLID(profile, self.frame(origin), self.direction((0, 0, 1)), float(depth))

    def box(self, low=(0, 0, 0), high=(1, 2, 3)):
        outline = self.polyline(low[:2], (high[0], low[1]), high[:2], (low[0], high[1]), low[:2])
        return self.extruded(self.profile("ArbitraryClosedProfileDef", outline), high[2] - low[2], (0, 0, low[2]))

    def representation(self, *items, role="Body"):
        return self.SHAPEREPRESENTATION(self.context, role, "SweptSolid", items)

    def element(self, name, *items, kind="Wall", at=(0, 0, 0), x=None, guid=None, tag=None, contained=True):
        axis = self.representation(self.polyline((0, 0), (9, 0)), role="Axis")
        shape = self.PRODUCTDEFINITIONSHAPE(None, None, [axis, self.representation(*items)]) if items else None
        place = self.LOCALPLACEMENT(self.ground, self.frame(at, x=x))
        element = self.add(typed(f"Ifc{kind}", guid or next(self.ids), None, name, None, None, place, shape, tag))
        if contained:
            self.relate("ContainedInSpatialStructure", [element], self.site)
        return element

    def opening(self, host, *items, **place):
        opening = self.element("hole", *items, kind="OpeningElement", contained=False, **place)
        self.relate("VoidsElement", host, opening)
        return opening

    def single(self, name, kind, value, unit=None):
        return self.PROPERTYSINGLEVALUE(name, None, kind and typed(kind, value), unit)

    def property_set(self, name, *properties):
        return self.PROPERTYSET(next(self.ids), None, name, None, properties)

    def style(self, name, colour, transparency=0.0):
        shading = self.SURFACESTYLESHADING(self.COLOURRGB(None, *reals(colour)), transparency)
        return self.SURFACESTYLE(name, enum("BOTH"), [shading])


class Assembly(Exchange):
    def __init__(self, unit="mm"):
        super().__init__("AUTOMOTIVE_DESIGN { 1 0 10303 214 1 1 1 1 }")
        length = self.add(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({'$' if unit == 'metre' else '.MILLI.'},.METRE.))")
        if unit == "inch":
            size = self.LENGTH_MEASURE_WITH_UNIT(typed("length_measure", 25.4), length)
            exponents = self.DIMENSIONAL_EXPONENTS(*reals([1, 0, 0, 0, 0, 0, 0]))
            length = self.add(f"(CONVERSION_BASED_UNIT('INCH',{size})LENGTH_UNIT()NAMED_UNIT({exponents}))")
        angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))")
        self.context = self.add(f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({length},{angle}))"
                                "REPRESENTATION_CONTEXT('',''))")
        self.application = self.APPLICATION_CONTEXT("automotive design")
        self.origin = self.frame()

    def frame(self, origin=(0, 0, 0), z=(0, 0, 1), x=(1, 0, 0)):
        return self.AXIS2_PLACEMENT_3D("", self.CARTESIAN_POINT("", reals(origin)), self.DIRECTION("", reals(z)),
                                       self.DIRECTION("", reals(x)))

    def cylinder(self, radius, height):
        """The solid, and its top face."""
        rims = []
        for z in (0, height):
            vertex = self.VERTEX_POINT("", self.CARTESIAN_POINT("", reals((radius, 0, z))))
            circle = self.CIRCLE("", self.frame((0, 0, z)), float(radius))
            rims.append(self.EDGE_CURVE("", vertex, vertex, circle, True))

        def bound(rim, is_forward):
            edge = self.ORIENTED_EDGE("", Raw("*"), Raw("*"), rims[rim], is_forward)
            return self.FACE_BOUND("", self.EDGE_LOOP("", [edge]), True)

        mantle = self.CYLINDRICAL_SURFACE("", self.frame(), float(radius))
        faces = [self.ADVANCED_FACE("", [bound(0, True), bound(1, False)], mantle, True),
                 self.ADVANCED_FACE("", [bound(0, False)], self.PLANE("", self.frame()), False),
                 self.ADVANCED_FACE("", [bound(1, True)], self.PLANE("", self.frame((0, 0, height))), True)]
        return self.MANIFOLD_SOLID_BREP("", self.CLOSED_SHELL("", faces)), faces[2]

    def part(self, number, name, *items):
        product = self.PRODUCT(number, name, "", [self.PRODUCT_CONTEXT("", self.application, "mechanical")])
        definition = self.PRODUCT_DEFINITION("design", "", self.PRODUCT_DEFINITION_FORMATION("", "", product),
                                             self.PRODUCT_DEFINITION_CONTEXT("part definition", self.application, ""))
        shape = self.SHAPE_REPRESENTATION("", [self.origin, *items], self.context)
        self.SHAPE_DEFINITION_REPRESENTATION(self.PRODUCT_DEFINITION_SHAPE("", "", definition), shape)
        return definition, shape

    def use(self, whole, part, name, place):
        """`place` must be among the whole's items."""
        usage = self.NEXT_ASSEMBLY_USAGE_OCCURRENCE("1", name, "", whole[0], part[0], None)
        move = self.ITEM_DEFINED_TRANSFORMATION("", "", self.origin, place)
        relation = self.add(f"(REPRESENTATION_RELATIONSHIP('','',{part[1]},{whole[1]})REPRESENTATION_RELATIONSHIP_WITH_"
                            f"TRANSFORMATION({move})SHAPE_REPRESENTATION_RELATIONSHIP())")
        shape = self.PRODUCT_DEFINITION_SHAPE("", "", usage)
        self.CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(relation, shape)
        return shape

    def paint(self, item, *colour, use=None):
        fill = self.FILL_AREA_STYLE("", [self.FILL_AREA_STYLE_COLOUR("", self.COLOUR_RGB("", *reals(colour)))])
        side = self.SURFACE_SIDE_STYLE("", [self.SURFACE_STYLE_FILL_AREA(fill)])
        usage = self.SURFACE_STYLE_USAGE(enum("BOTH"), side)
        if use:
            context = self.SHAPE_REPRESENTATION("", [self.origin], self.context)
            self.SHAPE_DEFINITION_REPRESENTATION(use, context)
        style = self.PRESENTATION_STYLE_BY_CONTEXT([usage], context) if use else \
            self.PRESENTATION_STYLE_ASSIGNMENT([usage])
        styled = self.STYLED_ITEM("", [style], item)
        self.MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION("", [styled], self.context)


def measure(path):
    """The volume and area of each mesh. A face that is missing or turned changes the volume."""
    found = {}
    for mesh in program.probe(path)["meshes"]:
        points = rows([number + 3.7 for number in mesh["positions"]])
        volume = area = 0
        for a, b, c in rows([points[corner] for corner in mesh["corners"]]):
            normal = cross([q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)])
            volume, area = volume + dot(a, normal) / 6, area + math.hypot(*normal) / 2
        found[mesh["name"]] = volume, area
    return found


def values(node):
    return {name: each["value"] for name, each in node["properties"].items()}


def box_of(node):
    return node["mesh"]["bbox"]["min"] + node["mesh"]["bbox"]["max"]
