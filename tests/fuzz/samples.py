"""The project that the targets work in, and a few sound inputs for each of them."""
import gzip
import json
import struct

from fuzz.scenes import fbx_scenes, ifc_models
from support import aerscenes, images, o3de, packages, program, sheets, unity
from support.animation import Rigged
from support.project import Project, fnv
from support.samples import rich_fbx, rich_gltf
from support.tables import TYPES

KEPT = program.ROOT / "tests/data/fuzz"
LEVEL = "level.prefab.json"
ROWS = [["id", "damage", "tags", "grip.x", "upgrade"], ["bow", 7, "a, b", 0.5, "weapons.csv#row/axe"], ["axe", 9]]
CSV = 'id,damage,tags,grip.x,upgrade\nbow,7,"a, b",0.5,weapons.csv#row/axe\naxe,9,,,\n'
SETTINGS = {"assets": ["Assets"], "rules": [
    {"match": "*.txt", "copy": True}, {"match": "weapons.*", "table": {"row": "Weapon", "key": "id"}},
    {"match": "**", "texture": {"format": "rgba8"}}]}
MANIFEST = {"precast": 1, "nodes": {"carBody": {"collider": "hull"}}, "meshes": {"wheel": {"nodes": ["tire"]}}}
PREFAB = {"precast": 1, "entities": {
    "car": {"prefab": "car.glb", "overrides": {"tire": {"components": {"Health.max": 3}}}},
    "arm": {"prefab": "arm.glb", "parent": "car/carBody"},
    "hero": {"tags": ["player"], "layer": "People", "components": {
        "Transform": {"position": [1, 2, 3]}, "Health": {"max": 20, "guard": "car/tire"},
        "Armed": {"weapon": "sword.asset.json", "all": "weapons.csv"},
        "Bag": {"friends": ["."], "items": [{"name": "rope"}], "later": "note.txt"}}}}}


def as_bytes(content):
    content = json.dumps(content, indent=1) if isinstance(content, (dict, list)) else content
    return content.encode() if isinstance(content, str) else content


def parts(first, *named):
    """As parts.c splits them."""
    return as_bytes(first) + b"".join(b"\n@@@ %s\n%s" % (name.encode(), as_bytes(each)) for name, each in named)


def make_project(root):
    project = Project(root)
    arm = Rigged("upper", "upper/lower").clip("wave", ("lower", "translation", {0: (0, 1, 0), 1: (1, 1, 0)}))
    project.write("precast.json", SETTINGS)
    project.write("game.types.json", {"types": TYPES})
    for name, content in {
        LEVEL: PREFAB, "car.glb": (program.CARS / "v1/car_basic.glb").read_bytes(), "car.glb.manifest.json": MANIFEST,
        "arm.glb": arm.glb(), "rich.glb": rich_gltf().glb(), "weapons.csv": CSV, "note.txt": "note " * 40,
        "sword.asset.json": {"precast": 1, "type": "Weapon", "values": {"title": "Sword", "extra": {"a": [1]}}},
    }.items():
        project.write(f"Assets/{name}", content)
    return project


def split_glb(glb):
    size, = struct.unpack_from("<I", glb, 12)
    return parts(glb[20:20 + size], ("BIN", glb[28 + size:]))


def _unity():
    crate = unity.HEAD + unity.thing(10, "crate", ("BoxCollider", {"m_Size": unity.vector(1, 2, 3)}))
    scene = unity.HEAD + unity.instance(5, "crate.prefab", (11, "m_LocalPosition.x", 4))
    return parts(scene, ("Assets/crate.prefab", crate),
                 ("Assets/crate.prefab.meta", f"guid: {unity.guid('crate.prefab')}\n"))


def _conversations():
    change = [{"entity": "hero", "path": "Health.max", "json": "7"}]
    hero = json.dumps({"components": {"Health": {"max": 9}}})
    follow = [("follow cycle", ""), ("follow report", ""), (f"have 0 {LEVEL}", "")]
    return [
        parts("hello 6 1\nsecretwant 0 car.glb\ntypes 0\n", ("!cycle", "")),
        parts("", *follow, (f"set {LEVEL}", change), (f"2set {LEVEL}", change), ("save", ""), ("!cycle", "")),
        parts("", *follow, (f"2draft {LEVEL}", PREFAB), (f"2pieces {LEVEL}", {"hero": hero}), (f"2drop {LEVEL}", ""),
              (f"fetch {fnv(LEVEL):016x}", ""), (f"forget {fnv(LEVEL):016x}", ""), ("save", "")),
        parts("", *follow, (f"set {LEVEL}", change), ("!save", {**PREFAB, "layer": "Top"}), ("save", "")),
    ]


def _packs(project):
    project.run("pack", "note.txt", "sword.asset.json", "weapons.csv", "-o", "whole.pack").succeeds()
    project.write("Assets/note.txt", "changed")
    project.run("pack", "note.txt", "weapons.csv", "--base", "whole.pack", "-o", "patch.pack").succeeds()
    project.run("pack", "arm.glb", "-o", "arm.pack").succeeds()
    whole, patch, arm = ((project.root / f"{name}.pack").read_bytes() for name in ("whole", "patch", "arm"))
    return [whole, parts(whole, ("patch", patch)), arm]


def make_samples(folder):
    """By target. The program adds those of cooked, cache and live_client."""
    built = make_project(folder)
    built.build()
    schema = {"type": "object", "properties": {"precast": {"enum": [1]}, "entities": {"$ref": "#/definitions/all"}},
              "definitions": {"all": {"patternProperties": {"^[a-z]+$": {"minProperties": 1}}}}}
    samples = {
        "json": ['\ufeff// A note.\n{"a": [1, -2.5e3, "\\u00e9\\n",], /* b */ "b": null}\r\n',
                 parts(schema, ("", PREFAB))],
        "prefab": [PREFAB, parts({"precast": 1, "prefab": "b.prefab.json"}, ("Assets/b.prefab.json", PREFAB))],
        "identity": [(folder / "Assets/car.glb.ids").read_bytes(), (folder / "Assets/arm.glb.ids").read_bytes()],
        "fbx": [rich_fbx().ascii(), rich_fbx().binary(), rich_fbx(7500).binary(), *fbx_scenes()],
        "gltf": [rich_gltf().gltf(), rich_gltf().glb(), split_glb(rich_gltf().glb())],
        "unity": [_unity()],
        "ifc": ifc_models(),
        "sheet": [CSV, sheets.xlsx({"a": sheets.xlsx_sheet(ROWS)}),
                  parts("", ("content.xml", sheets.flat_ods({"a": ROWS})))],
        "pack": _packs(built),
        "live": _conversations(),
        "manifest": [MANIFEST],
        "types": [{"types": TYPES}],
        "settings": [SETTINGS],
        "o3de": [o3de.prefab(lamp=o3de.entity("lamp", parent="ContainerEntity", Translate=[1, 2, 3]))],
        "aerscene": [aerscenes.scene(aerscenes.thing(1), aerscenes.thing(2, parent=1))],
        "image": [images.psd(3, 2, images.ramps, is_packed=True), images.dds((4, 4), bytes(range(8)), b"DXT1")],
        "package": [gzip.decompress(packages.package({"Assets/a/b.txt": b"text"}))[:4096]],
        "depfile": ["out: a.h \\\n b\\ c.h $$d.h\na.h:\n"],
        "state": [bytes([1, 0xff, 0, 3, 0, 0])],
        "lz4": [struct.pack("<H", 30) + b"\x1ea\1\0\xb0" + b"last eleven"],
    }
    return {target: list(map(as_bytes, inputs)) for target, inputs in samples.items()}


def command(executable, target, project):
    return [executable, f"--target={target}", f"--project={project}"]


def write_seeds(executable, folder):
    """Makes `folder`/project, and `folder`/seeds with a folder for each target, whose names it returns."""
    make_project(folder / "project")
    samples = make_samples(folder / "built")
    targets = program.output_of(executable).split()
    for target in targets:
        seeds = folder / "seeds" / target
        seeds.mkdir(parents=True, exist_ok=True)
        for index, sample in enumerate(samples.get(target, [])):
            (seeds / f"sample-{index}").write_bytes(sample)
        if target not in samples:
            program.output_of(*command(executable, target, folder / "project"), f"--seeds={seeds}")
    return targets
