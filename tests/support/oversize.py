"""Inputs of a given size, to try the limits. Each function writes one, and returns the command that reads it."""
import functools
import gzip
import json
import os
import struct

from support import o3de, sheets, unity
from support.cad import Building, Raw
from support.fbx import Fbx, record
from support.gltf import Gltf
from support.images import png_of
from support.packages import package
from support.project import field


def asset(project, name, content, command="check"):
    project.write(f"assets/{name}", content)
    return ["inspect", f"assets/{name}"] if command == "inspect" else [command]


def sparse(project, name, size):
    os.truncate(project.write(f"assets/{name}", b""), size)
    return ["check"]


def chain(count, write):
    """`write` takes a number and the name of the one before, and returns its own name."""
    return functools.reduce(lambda inner, number: write(number, inner), range(count), None)


def tree(size, write, own=1):
    """Of that size in a few dozen files. `write` takes the size, which is `own` plus those of the inner ones."""
    @functools.cache
    def grow(size):
        half = (size - own) // 2
        return write(size, [grow(each) for each in (half, size - own - half) if each > 0])

    return grow(size)


def claiming(content, size):
    """A zip of one file, which claims to be of that size."""
    content = bytearray(content)
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, size)
    return bytes(content)


def with_ratio(name, ratio):
    content = sheets.archive({name: b"<a>" + os.urandom((17 << 20) // (ratio - 1)).hex().encode()})
    return claiming(content, len(content) * ratio)


# ---- Files

def deep_folders(project, count):
    return asset(project, "d/" * count + "a.txt", "")


def deep_json(project, count):
    project.settings(rules=[{"match": "a.json", "schema": "any.json"}])
    project.write("any.json", {})
    return asset(project, "a.json", "[" * count + "]" * count)


def vast_package(project, size):
    return asset(project, "a.unitypackage", gzip.compress(bytes(4 << 20))[:-4] + struct.pack("<I", size))


def long_pathname(project, size):
    return asset(project, "a.unitypackage", package({("Assets/" + ("d" * 99 + "/") * 11)[:size - 1] + "a": "x"}))


# ---- Scenes

def many_nodes(project, count):
    return asset(project, "a.gltf", '{"asset": {"version": "2.0"}, "scenes": [{"nodes": %s}], "nodes": [%s{}]}'
                 % (list(range(count)), "{}," * (count - 1)))


def deep_nodes(project, count):
    scene = Gltf()
    chain(count, lambda number, parent: scene.node("n", parent))
    return asset(project, "a.glb", scene.glb(), "build")


def vast_accessor(project, size):
    scene = Gltf()
    points = scene.add("accessors", componentType=5126, type="VEC3", count=(size + (1 << 20)) // 12)
    scene.node("n", mesh=scene.mesh("m", {"attributes": {"POSITION": points}}))
    return asset(project, "a.glb", scene.glb())


def deep_records(project, count):
    scene = Fbx()
    nest = chain(count - 2, lambda _, inner: record("Nest", 1, children=[inner] * bool(inner)))
    scene.add("Model", "n", "Null", nest)
    return asset(project, "a.fbx", scene.ascii())


def many_attributes(project, count):
    scene = Gltf()
    scene.node("n", mesh=scene.mesh("m", scene.primitive(attributes={f"_A{i}": 0 for i in range(count - 1)})))
    return asset(project, "a.glb", scene.glb())


def vast_array(project, size):
    """Assimp makes room for as many floats as the file claims."""
    return asset(project, "a.dae", f"""<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh>
        <source id="s"><float_array id="a" count="{(size + (1 << 20)) // 4}">0 0 0</float_array></source>
        </mesh></geometry></library_geometries></COLLADA>""")


def building(project, make_item, **place):
    model = Building()
    model.element("wall", make_item(model), **place)
    return asset(project, "a.ifc", model.text())


def deep_shapes(project, count):
    return building(project, lambda model: chain(count, lambda _, inner: model.CSGSOLID(inner or model.box())))


def far_wall(project, metres):
    return building(project, Building.box, at=(metres * 1.0, 0, 0))


def long_pipe(project, faces):
    """So wide that its ring has the most facets, 3,600."""
    path = [(0, 0, step) for step in range(1 + -(-faces // 3600))]
    return building(project, lambda model: model.SWEPTDISKSOLID(model.polyline(*path), 5000.0, None))


def laborious_shapes(project, _):
    def double(model, item):
        source = model.REPRESENTATIONMAP(model.frame(), model.representation(item, item))
        return model.MAPPEDITEM(source, model.CARTESIANTRANSFORMATIONOPERATOR3D(
            None, None, model.point(0, 0, 0), None, Raw("$")))

    return building(project, lambda model: chain(60, lambda _, inner: double(model, inner or model.box())))


def merged_mesh(project, triangles):
    scene = Gltf()
    mesh = scene.mesh("m", scene.primitive(indices=scene.accessor([0, 1, 2] * 20000, "SCALAR", "B")))
    nodes = [scene.node(f"n{x}", mesh=mesh, translation=[x, 0, 0]) for x in range(-(-triangles // 20000))]
    project.write("assets/a.glb.manifest.json", {"precast": 1, "meshes": {"all": {"nodes": [f"n{n}" for n in nodes]}}})
    return asset(project, "a.glb", scene.glb(), "build")


def many_streams(project, count):
    names = ["position", *(f"{kind}{number or ''}" for kind in ("uv", "color") for number in range(10))]
    project.settings(rules=[{"match": "*", "mesh": {"streams": names[:count]}}])
    return ["check"]


def many_surfaces(project, count):
    scene = Gltf()
    triangle = scene.primitive()
    scene.node("n", mesh=scene.mesh("m", *(
        {**triangle, "material": scene.add("materials", name=f"m{number}")} for number in range(count))))
    project.write("assets/a.glb", scene.glb())
    project.settings(rules=[{"match": "*", "identity": False}])
    return ["build", "--only", "a.glb#collision/m"]


def long_clip(project, poses):
    """A second between two keys of a curve gives 64 poses."""
    scene, seconds = Gltf(), 100
    sampler = {"input": scene.accessor(range(seconds + 1), "SCALAR"), "interpolation": "CUBICSPLINE",
               "output": scene.accessor([number * number % 7 for number in range(9 * (seconds + 1))])}
    scene.add("animations", name="long", samplers=[sampler], channels=[
        {"sampler": 0, "target": {"node": scene.node(f"n{number}"), "path": "translation"}}
        for number in range(-(-poses // (64 * seconds + 1)))])
    return asset(project, "a.glb", scene.glb(), "build")


def image(project, width, height, bits, rows):
    return asset(project, "a.png", png_of(width, height, bits, 0, rows), "build")


# ---- Prefabs and types

def holder(project, stem, inner, **more):
    return project.prefab(stem, entities={f"e{i}": {"prefab": name} for i, name in enumerate(inner)}, **more)


def many_entities(project, count):
    return ["build", tree(count, lambda size, inner: holder(project, f"p{size}", inner))]


def many_layers(project, count):
    variant = chain(99, lambda number, inner: project.prefab(f"v{number}", **{"prefab": inner} if inner else {}))
    return ["build", holder(project, "all", [holder(project, "some", [variant] * 1000)] * -(-count // 100000))]


def vast_components(project, size):
    project.write("game.types.json", {"types": [{"name": "Slab", "fields": [field("x", "uint8[1048576]")]}]})
    return ["build", holder(project, "all", [project.prefab("slab", components={"Slab": {}})] * -(-size >> 20))]


def deep_prefabs(project, count):
    return ["build", chain(count + 1, lambda number, inner: holder(project, f"p{number}", [inner] * bool(inner)))]


def deep_bases(project, count):
    return ["build", chain(count + 1, lambda number, inner: project.data(
        f"d{number}", type="Material", **{"base": inner} if inner else {}))]


def many_tags(project, count):
    return ["build", project.prefab("a", tags=[f"t{number}" for number in range(count)])]


def types(project, *entries):
    project.write("game.types.json", {"types": list(entries)})
    return ["types"]


def deep_type(project, count):
    return types(project, *({"name": f"T{number}", "kind": "struct", "fields": [
        field("x", f"T{number + 1}" if number + 1 < count else "float")]} for number in range(count)))


def vast_emission(project, size):
    project.car()
    project.script(f'manifest.emit("a", bytes({size}))')
    return ["build"]


def crowded_tool_folder(project, count):
    for number in range(500):
        project.write(f"pile/{number}", "")
    (project.root / "many").mkdir()
    for number in range(-(-count // 501)):
        (project.root / f"many/{number}").symlink_to("../pile")
    project.settings(rules=[{"match": "a.txt", "run": ["touch", "$out", "many"]}])
    return asset(project, "a.txt", "", "build")


# ---- Other engines

def unity_prefab(project, stem, inner, *components):
    """The instances' ids are hashes, since Unity combines those of nested ones by exclusive or."""
    number = int(unity.guid(stem)[:14], 16) << 2
    project.write(f"assets/{stem}.prefab.meta", f"guid: {unity.guid(stem + '.prefab')}\n")
    project.write(f"assets/{stem}.prefab", unity.HEAD + unity.thing(10, "A", *components) + "".join(
        unity.instance(number + (int(unity.guid(f"{stem} {index}")[:12], 16) << 8), name, parent=11)
        for index, name in enumerate(inner)))
    return f"{stem}.prefab"


def many_unity_objects(project, count):
    wide = unity_prefab(project, "wide", [unity_prefab(project, "one", [])] * 999)
    return ["build", unity_prefab(project, "all", [wide] * -(-(count - 1) // 1000))]


def many_unity_components(project, count):
    one = unity_prefab(project, "one", [], *[("AudioSource", {})] * 3998)
    return ["build", unity_prefab(project, "all", [one] * -(-count // 4000))]


def deep_unity_values(project, count):
    return ["build", unity_prefab(project, "a", [], ("AudioSource", {"x": "[" * (count - 2) + "]" * (count - 2)}))]


def deep_unity_prefabs(project, count):
    return ["build", chain(count + 1, lambda number, inner: unity_prefab(project, f"p{number}", [inner] * bool(inner)))]


def long_unity_list(project, count):
    inner = unity_prefab(project, "inner", [], ("AudioSource", {}))
    return asset(project, "a.unity", unity.HEAD + unity.instance(5, inner, (12, "x.Array.size", count)))


def o3de_prefab(project, stem, inner):
    project.write(f"assets/{stem}.prefab", o3de.prefab(
        instances={f"i{index}": o3de.instance(name) for index, name in enumerate(inner)}))
    return f"{stem}.prefab"


def many_o3de_objects(project, count):
    wide = o3de_prefab(project, "wide", [o3de_prefab(project, "one", [])] * 999)
    return ["build", o3de_prefab(project, "all", [wide] * -(-(count - 1) // 1000))]


def deep_o3de_prefabs(project, count):
    return ["build", chain(count + 1, lambda number, inner: o3de_prefab(project, f"p{number}", [inner] * bool(inner)))]


def vast_o3de_copy(project, size):
    project.write("assets/inner.prefab", o3de.prefab(a=o3de.entity("a", o3de.component("Note", text="x" * (size - 2)))))
    path = "/Entities/a/Components/0/"
    return asset(project, "a.prefab", o3de.prefab(instances={"i": o3de.instance(
        "inner.prefab", {"op": "copy", "from": path + "text", "path": path + "twin"})}))


# ---- Tables and schemas

def table(project, content, ending="ods"):
    project.write("game.types.json", {"types": [{"name": "Row", "kind": "asset", "fields": [field("id", "string")]}]})
    project.settings(rules=[{"match": "a.*", "table": {"row": "Row", "key": "id"}}])
    return asset(project, f"a.{ending}", content)


def vast_table(project, size):
    table(project, "", "csv")
    return sparse(project, "a.csv", size)


def many_sheets(project, count):
    return table(project, sheets.ods({f"s{number}": [["id"]] for number in range(count)},
                                     hidden=[f"s{number}" for number in range(1, count)]))


def repeated(project, value, columns, rows):
    cell = sheets.ods_cell(value, f'table:number-columns-repeated="{columns}"')
    return table(project, sheets.ods({"s": [sheets.ods_row([cell], rows)]}))


def cell_at(project, row, column):
    gap = [sheets.ods_cell(None, f'table:number-columns-repeated="{column - 1}"')] * (column > 1)
    return table(project, sheets.ods({"s": [sheets.ods_row([None], row - 1)] * (row > 1) + [[*gap, "id"]]}))


def workbook_with(project, xml):
    return table(project, sheets.flat_ods({"s": [["id"]]}).replace("<office:body>", xml + "<office:body>"), "fods")


def long_tag(project, size):
    """Rounded up to a MiB, since it is checked only between the pieces in which XML is read."""
    return workbook_with(project, f'<a b="{"x" * ((-(-size >> 20) << 20) - 9)}"/>')


def schema(project, content, document="1"):
    project.settings(rules=[{"match": "a.json", "schema": "s.json"}])
    project.write("s.json", content)
    return asset(project, "a.json", document)


def many_schema_files(project, count):
    parts = [{"$ref": project.write(f"s{number}.json", {}).name} for number in range(1, count)]
    return schema(project, {"allOf": parts})


def deep_schemas(project, count):
    steps = {str(number): {"$ref": f"#/$defs/{number + 1}"} for number in range(2, count)}
    return schema(project, {"$ref": "#/$defs/2", "$defs": {**steps, str(count): {}}})


def laborious_schema(project, _):
    return schema(project, {"pattern": "^(a+)+$"}, json.dumps("a" * 200 + "b"))
