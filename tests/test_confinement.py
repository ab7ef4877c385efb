"""No scene or archive makes Precast read or write outside the project. The kernel watches a folder beside it."""
import ctypes
import gzip
import io
import os
import struct
import tarfile

import pytest

from support import aerscenes, o3de, program, sheets, unity
from support.exports import glb, node, prop
from support.gltf import Gltf
from support.heavy import needs_program
from support.materials import fbx, flat, image
from support.packages import package
from support.tables import Armoury
from test_blend_losses import make
from test_older_formats import DAE

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
CANARIES = {"c.bin": bytes(36), "c.png": flat(1, 2, 3, 255), "c.mtl": "newmtl paint\n", "c.dae": DAE, "c.obj": TRIANGLE,
            "c.py": "", "c.xml": sheets.xlsx_sheet([["id"], ["canary"]]), "c.prefab": '{"ContainerEntity": {}}'}


class Outside:
    def __init__(self, project):
        self.project = project
        self.folder = project.root.with_name("out")
        for name, content in CANARIES.items():
            project.write(f"../out/{name}", content)
        # Where Windows would see a drive or a share, Linux sees a folder in the current one.
        for drive in ("C:", "C:out", "host/share"):
            (project.root / drive).parent.mkdir(exist_ok=True)
            (project.root / drive).symlink_to(self.folder)
        library = ctypes.CDLL(None)
        self.events = library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        every_event = 0xfff
        assert library.inotify_add_watch(self.events, bytes(self.folder), every_event) > 0
        self.neighbours = set(self.folder.parent.iterdir())

    def touched(self):
        try:
            data = os.read(self.events, 1 << 20)
        except BlockingIOError:
            data = b""
        names = set()
        while data:
            size, = struct.unpack_from("<12xI", data)
            names.add(data[16:16 + size].rstrip(b"\0").decode())
            data = data[16 + size:]
        return names | {path.name for path in set(self.folder.parent.iterdir()) - self.neighbours}

    def paths(self, name):
        """From the asset folder or the project's own."""
        return [f"{up}{name}" for up in (
            "../out/", "../../out/", "a/../../../out/", "..\\..\\out\\", "%2e%2e/%2E%2E%2fout/", ".. /.. /out/",
            f"{self.folder}/", f"/{self.folder}/", f"file://{self.folder}/", f"file:{self.folder}/", "C:/", "C:\\",
            "C:out/", "./C:/", "../C:/", "//host/share/", "\\\\host\\share\\")]


@pytest.fixture
def outside(project):
    made = Outside(project)
    yield made
    os.close(made.events)


def with_buffer(path):
    scene = Gltf()
    scene.node("n", mesh=scene.mesh())
    return scene.gltf(uri=path)


def with_image(path):
    scene = Gltf(images=[{"uri": path}], textures=[{"source": 0}],
                 materials=[{"name": "paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
    scene.node("n", mesh=scene.mesh("m", scene.primitive(material=0)))
    return scene.gltf()


def dae_with(library):
    return DAE.replace("<library_cameras>", library + "<library_cameras>")


def workbook_with(path):
    return sheets.archive({
        "_rels/.rels": sheets.relations(("officeDocument", "book.xml")), path: "<worksheet/>",
        "book.xml": f'<workbook xmlns:r="{sheets.RELATIONS}"><sheets><sheet name="a" r:id="r0"/></sheets></workbook>',
        "_rels/book.xml.rels": sheets.relations(("worksheet", path))})


# The canary, the files that name it by their endings, and the code with which each must be turned away.
READERS = {
    "gltf-buffer": ("c.bin", lambda path: {".gltf": with_buffer(path)}, None),
    "gltf-image": ("c.png", lambda path: {".gltf": with_image(path)}, "asset-missing"),
    "fbx-image": ("c.png", lambda path: {".fbx": fbx({"DiffuseColor": image(path, absolute=path)})}, "asset-missing"),
    "obj-library": ("c.mtl", lambda path: {".obj": f"mtllib {path}\nusemtl paint\n{TRIANGLE}"}, "scene-part-skipped"),
    "dae-node": ("c.dae", lambda path: {".dae": DAE.replace('url="#l"', f'url="{path}#l"')}, None),
    "dae-image": ("c.png", lambda path: {".dae": dae_with(
        f'<library_images><image id="i"><init_from>{path}</init_from></image></library_images>')}, ""),
    "o3de-source": ("c.prefab", lambda path: {".prefab": o3de.prefab(instances={"i": o3de.instance(path)})}, None),
    "o3de-model": ("c.obj", lambda path: {".prefab": o3de.prefab(o3de.model(path + ".azmodel"))}, None),
    "o3de-script": ("c.py", lambda path: {".glb": glb(prop("a", 0)), ".glb.assetinfo": {
        "values": [{"$type": "ScriptProcessorRule", "scriptFilename": path}]}}, "file-missing"),
    "aerscene-model": ("c.obj", lambda path: {".aerscene": aerscenes.scene(
        aerscenes.thing(1, modelRenderer={"exist": True, "meshName": path}))}, "asset-missing"),
    "property": ("c.obj", lambda path: {".glb": glb(node("a", **{"Mesh.asset": path}))}, "asset-missing"),
    "unity-guid": ("c.obj", lambda path: {".mat.meta": f"guid: {path}\n", ".mat": unity.HEAD + unity.material(
        textures={"_MainTex": {"m_Texture": unity.Flow(fileID=2800000, guid=path, type=3)}})}, ""),
    "xlsx-part": ("c.xml", lambda path: {".xlsx": workbook_with(path)}, None),
    "xml-entity": ("c.xml", lambda path: {".fods": sheets.flat_ods({"a": [["id"], ["x"]]}).replace(
        "?>", f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{path}">]>').replace(">x<", ">&e;<")}, "limit-exceeded"),
}


@pytest.mark.parametrize("reader", READERS)
def test_a_reader_keeps_to_the_project(outside, reader):
    """A code of None is any, and an empty one none: the path is never looked at."""
    canary, files, code = READERS[reader]
    project, paths = outside.project, outside.paths(canary)
    Armoury(project.root).settings(rules=[{"match": ["*.xlsx", "*.fods"], "table": {"row": "Weapon", "key": "id"}}])
    for number, path in enumerate(paths):
        for ending, content in files(path).items():
            project.write(f"assets/s{number}{ending}", content)
    said = project.run("build").diagnostics
    assert not outside.touched()
    for number, path in enumerate(paths if code != "" else ()):
        assert [each for each in said if f"/s{number}." in each.get("file", "") and code in (None, each["code"])], path


@pytest.mark.parametrize("command", ["build", "inspect assets/s.gltf", "impact car.glb new/s.gltf"])
def test_a_buffer_may_lie_in_a_folder_that_the_settings_list(outside, command):
    project = outside.project
    project.car("car.glb")
    command = command.split()
    project.write("new/s.gltf" if command[0] == "impact" else "assets/s.gltf", with_buffer("../../out/c.bin"))
    project.run(*command).error("path-outside", "outside the project", "image_folders")
    assert not outside.touched()
    project.settings(image_folders=["../out"])
    project.run(*command).succeeds()
    assert "c.bin" in outside.touched()
    project.settings()
    project.run(*command).error("path-outside")


def test_a_lone_scene_reads_its_own_folder_and_its_own_project(outside, tmp_path):
    project = outside.project
    project.settings()
    project.write("shared/c.bin", CANARIES["c.bin"])
    project.write("../out/lone.gltf", with_buffer("c.bin"))
    scene = project.write("assets/s.gltf", with_buffer("../shared/c.bin"))
    program.run("inspect", scene, cwd=outside.folder).succeeds()
    project.run("inspect", "../out/lone.gltf").succeeds()
    project.run("inspect", project.write("../out/in/s.gltf", with_buffer("../c.bin"))).error("path-outside")


def test_names_in_a_scene_never_become_paths(outside):
    project, names = outside.project, outside.paths("new")
    project.write("assets/s.glb", glb(*(node(name, (x, 0, 0), mesh=(name, (0, 0, 0, 1, 0, 0, 0, x + 1, 0)),
                                             materials=[name]) for x, name in enumerate(names))))
    project.script(f"for name in {names!r}:\n    manifest.emit(name, 'x')")
    for command in ("build", "pack -o game.pack", "export s.glb -o all.glb", "export s.glb -o all.aerscene"):
        project.run(*command.split()).succeeds()
    assert not outside.touched() and len(project.cooked()) > 3 * len(names)
    assert not [path for path in project.root.rglob("*new*")]


def test_a_file_whose_name_has_backslashes_leads_nowhere(outside):
    project = outside.project
    project.settings(image_folders=["art"])
    project.write("assets/s.fbx", fbx({"DiffuseColor": "c.png"}))
    for folder in ("assets", "art", "cooked/v1/host", ".precast/host/store"):
        project.write(folder + "/a\\" + "..\\" * (folder.count("/") + 3) + "out\\c.png", "")
    project.run("build")
    assert not outside.touched()


def test_a_package_is_converted_into_the_output_folder_or_refused(outside):
    project = outside.project
    prefab = unity.HEAD + unity.thing(10, "a")
    for path in outside.paths("new.prefab"):
        for pathname in (path, "Assets/" + path):
            project.write("in.unitypackage", package({pathname: prefab}))
            result = project.run("convert", "in.unitypackage", "-o", "made/", "--with-deps")
            assert not outside.touched(), pathname
            assert result.errors or list(project.root.glob("made/**/new.prefab.json")), pathname
    assert all(project.root / "made" in path.parents for path in project.root.rglob("new*"))


def test_a_folder_that_is_named_like_a_drive_is_not_converted_onto_it(outside):
    outside.project.write("old/C:/new.prefab", unity.HEAD + unity.thing(10, "a"))
    outside.project.write("old/C:/new.prefab.meta", f"guid: {unity.guid('a')}\n")
    assert outside.project.run("convert", "old", "-o", "made/").errors and not outside.touched()


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_link_in_a_package_is_not_followed(outside, kind):
    stream = io.BytesIO(gzip.decompress(package({"Assets/a.png": None, "Assets/b.png": CANARIES["c.png"]})))
    with tarfile.open(fileobj=stream, mode="a") as tar:
        link = tarfile.TarInfo(unity.guid("Assets/a.png") + "/asset")
        link.type, link.linkname = kind, str(outside.folder / "c.png")
        tar.addfile(link)
    outside.project.write("assets/p.unitypackage", gzip.compress(stream.getvalue()))
    outside.project.run("dump", "p.unitypackage/b.png").succeeds()
    outside.project.run("dump", "p.unitypackage/a.png").error("asset-missing")
    assert not outside.touched()


def test_a_cache_entry_cannot_name_an_output_elsewhere(outside):
    project = outside.project
    name = project.cooked_file(project.prefab("a")).name
    for forged in ("../../../../out/new", "..\\..\\..\\..\\out\\new", "C:/nnnnnnnnnnnnnnew"):
        project.build("--cache", "team")
        assert program.output_of(program.built("unit/forge_cache"), project.root / "team", name, forged) == "1\n"
        project.forget()
        assert "damaged" in project.build("--cache", "team").warnings[0]["message"]
        assert not outside.touched() and list(project.cooked()).count(name) == 1


@needs_program("blender")
def test_a_blend_file_gives_nothing_from_outside(outside):
    """Blender itself opens the files, so here it is the result that is refused."""
    project = outside.project
    make(project, """
add(bpy.ops.mesh.primitive_cube_add, "hub"); save("../out/lib.blend")
start(); link("../out/lib.blend", "hub")
bpy.data.images.load(os.path.abspath("../out/c.png")).use_fake_user = True
add(bpy.ops.mesh.primitive_cube_add, "own").modifiers.new("cache", "MESH_CACHE").filepath = "//../../out/c.bin"
save("assets/a.blend")""")
    refused = [each["message"].split('"')[1] for each in project.run("build").errors if each["code"] == "path-outside"]
    assert refused == ["../out/c.bin", "../out/c.png", "../out/lib.blend"]
    assert not project.cooked_file("a.blend").exists()
    project.settings(image_folders=["../out"])
    assert "hub" in project.dump("a.blend")
    project.settings()
    project.run("build").error("path-outside")


@needs_program("blender")
def test_a_sky_and_a_drawing_to_model_from_may_lie_anywhere(outside):
    project = outside.project
    make(project, """
def image():
    return bpy.data.images.load(os.path.abspath("../out/c.png"))
cube = add(bpy.ops.mesh.primitive_cube_add, "own")
world = bpy.context.scene.world = bpy.data.worlds.new("sky")
world.use_nodes = True
sky = world.node_tree.nodes.new("ShaderNodeTexEnvironment").image = image()
bpy.ops.object.empty_add(type="IMAGE")
bpy.context.object.data = image()
add(bpy.ops.object.camera_add, "camera").data.background_images.new().image = image()
save("assets/a.blend")
paint = bpy.data.materials.new("paint")
paint.use_nodes = True
paint.node_tree.nodes.new("ShaderNodeTexImage").image = sky
cube.data.materials.append(paint)
save("assets/b.blend")""")
    said = project.run("build").diagnostics
    assert [each["file"] for each in said if each["code"] == "path-outside"] == ["assets/b.blend"]
    assert "own" in project.dump("a.blend")
