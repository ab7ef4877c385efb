"""precast convert on Unity's and O3DE's files."""
import json
import shutil
import struct

import pytest

from support import images, o3de, program
from support.converting import assert_same_asset, project_in
from support.heavy import CORPUS, needs_corpus
from support.packages import package_of_project

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
MODEL, PAINT, METAL, PART = (f"{number:x}" * 32 for number in range(10, 14))


def game_object(number, parts="", father=0, children=()):
    """Its Transform is the next number."""
    listed = "".join(f"\n  - {{fileID: {child}}}" for child in children) or " []"
    return f"""--- !u!1 &{number}
GameObject:
  m_Component:
  - component: {{fileID: {number + 1}}}{parts}
  m_Name: o{number}
  m_IsActive: 1
--- !u!4 &{number + 1}
Transform:
  m_GameObject: {{fileID: {number}}}
  m_LocalPosition: {{x: {number}, y: 0, z: 0}}
  m_Father: {{fileID: {father}}}
  m_Children:{listed}
"""


def instance(number, guid):
    return f"""--- !u!1001 &{number}
PrefabInstance:
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications: []
  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}
"""


def material(number, red):
    return f"""--- !u!21 &{number}
Material:
  m_Shader: {{fileID: 46, guid: 0000000000000000f000000000000000, type: 0}}
  m_SavedProperties:
    m_TexEnvs:
    - _MainTex:
        m_Texture: {{fileID: 2800000, guid: {METAL}, type: 3}}
    - _MetallicGlossMap:
        m_Texture: {{fileID: 2800000, guid: {METAL}, type: 3}}
    m_Colors:
    - _Color: {{r: {red}, g: 0, b: 0, a: 1}}
"""


DRAWN = f"""--- !u!33 &12
MeshFilter:
  m_GameObject: {{fileID: 10}}
  m_Mesh: {{fileID: 14}}
--- !u!23 &13
MeshRenderer:
  m_GameObject: {{fileID: 10}}
  m_Enabled: 1
  m_Materials:
  - {{fileID: 15}}
--- !u!43 &14
Mesh:
  m_SubMeshes:
  - firstByte: 0
    indexCount: 3
    topology: 0
  m_IndexBuffer: 000001000200
  m_VertexData:
    m_VertexCount: 3
    m_Channels:
    - stream: 0
      offset: 0
      format: 0
      dimension: 3
    _typelessdata: {struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 2, 0).hex()}
"""
ADDED_FIRST = f"""--- !u!1001 &30
PrefabInstance:
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications: []
    m_AddedGameObjects:
    - targetCorrespondingSourceObject: {{fileID: 2, guid: {PART}, type: 3}}
      insertIndex: 0
      addedObject: {{fileID: 41}}
  m_SourcePrefab: {{fileID: 100100000, guid: {PART}, type: 3}}
--- !u!4 &31 stripped
Transform:
  m_CorrespondingSourceObject: {{fileID: 2, guid: {PART}, type: 3}}
  m_PrefabInstance: {{fileID: 30}}
"""
REMAP = f"""ModelImporter:
  externalObjects:
  - first:
      type: UnityEngine:Material
      name: paint
    second: {{fileID: 2100000, guid: {PAINT}, type: 2}}
  materials:
    materialLocation: 1
  meshes:
    globalScale: 3
"""


@pytest.fixture
def unity(tmp_path):
    project = project_in(tmp_path / "unity")
    parts = "\n  - component: {fileID: 12}\n  - component: {fileID: 13}"
    for name, guid, content, settings in [
            ("Art/car.fbx", MODEL, (program.CARS / "v1/car_basic.fbx").read_bytes(), REMAP),
            ("Art/paint.mat", PAINT, HEADER + material(2100000, 1), ""),
            ("Art/metal.png", METAL, images.png(4, 4, lambda x, y: (60 * x, 9, 9, 60 * y)), ""),
            ("Level.prefab", PART, HEADER + game_object(1, children=[4]) + game_object(3, father=2), ""),
            ("Level.unity", "e" * 32, HEADER + game_object(10, parts) + DRAWN + material(15, 0.5) + instance(20, MODEL)
             + ADDED_FIRST + game_object(40, father=31), "")]:
        project.write(f"Assets/{name}", content)
        project.write(f"Assets/{name}.meta", f"fileFormatVersion: 2\nguid: {guid}\n{settings}")
    return project


def test_a_unity_scene_leaves_unity_behind(unity, tmp_path):
    program.run("convert", unity.root / "Assets/Level.unity", "-o", tmp_path / "out", "--with-deps").succeeds()
    out = project_in(tmp_path / "out")
    assert not [path for ending in ("unity", "prefab", "mat") for path in out.root.rglob(f"*.{ending}")]
    assert out.build().diagnostics == []
    pairs = dict(assert_same_asset(unity, "Level.unity", out, "Level.unity.prefab.json"))
    assert pairs["Art/paint.mat"] == "Art/paint.asset.json"
    assert pairs["Level.unity#material/15"] == "Level.unity.15.asset.json"
    assert pairs["Level.unity#mesh/14"] == "Level.unity.meshes.asset#mesh/14"
    assert list(out.dump("Level.unity.prefab.json"))[-3:] == ["30", "40", "30/3"]
    [packed] = [name for name in pairs if name.startswith("Art/paint.mat#texture/")]
    assert images.cooked_levels(out, pairs[packed]) == images.cooked_levels(unity, packed)


def test_copies_inside_a_unity_project_do_not_take_its_guids(unity):
    before = unity.dump("Level.unity")
    unity.run("convert", "Level.unity", "-o", "Assets/A/level.prefab.json", "--with-deps").succeeds()
    assert MODEL not in (unity.root / "Assets/A/Art/car.fbx.meta").read_text()
    assert unity.dump("Level.unity") == before
    assert_same_asset(unity, "Level.unity", unity, "A/level.prefab.json")


def test_a_material_converts_by_itself(unity):
    unity.run("convert", "Art/paint.mat", "-o", "Assets/paint.asset.json").succeeds()
    assert unity.run("dump", "paint.asset.json")["value"] == unity.run("dump", "Art/paint.mat")["value"]


def test_a_texture_that_cannot_be_brought_is_a_warning(unity, tmp_path):
    (unity.root / "Assets/Art/metal.png").unlink()
    warnings = unity.run("convert", "Art/paint.mat", "-o", tmp_path / "out", "--with-deps").succeeds().warnings
    assert {(each["code"], each["file"]) for each in warnings} == {("edit-incomplete", "Assets/Art/paint.mat")}
    written = (tmp_path / "out/Art/paint.asset.json").read_text()
    assert all(each["message"].split('"')[1] in written for each in warnings)


def test_a_package_gives_what_its_project_does(unity, tmp_path):
    (tmp_path / "a.unitypackage").write_bytes(package_of_project(unity.root))
    program.run("convert", "a.unitypackage", "-o", "out/a.prefab.json", "--with-deps", cwd=tmp_path).succeeds()
    assert_same_asset(unity, "Level.unity", project_in(tmp_path / "out"), "a.prefab.json")


@pytest.mark.parametrize("marker", [{"project_name": "Game"}, None])
def test_an_o3de_level_brings_its_prefabs_and_its_scenes_manifests(tmp_path, marker):
    game = project_in(tmp_path / "Game")
    wheel = o3de.entity("Wheel", o3de.model("cars/tire.azmodel", "Cars/car.fbx"), Translate=[1, 2, 3])
    moved = o3de.patch("replace", "/Entities/wheel/Name", "Spare")
    game.write("Cars/car.fbx", (program.CARS / "v1/car_basic.fbx").read_bytes())
    game.write("Cars/car.fbx.assetinfo", {"values": [o3de.group("Tire", ["RootNode.tire"])]})
    game.write("Prefabs/Wheel.prefab", o3de.prefab(wheel=wheel))
    game.write("Maps/One.prefab", o3de.prefab(instances={"a": o3de.instance("Prefabs/Wheel.prefab", moved)}))
    if marker:
        game.write("project.json", marker)
    (tmp_path / "elsewhere").mkdir()
    for _ in range(2):
        assert program.run("convert", game.root / "Maps/One.prefab", "-o", "../out/One.prefab.json", "--with-deps",
                           cwd=tmp_path / "elsewhere").diagnostics == []
    pairs = dict(assert_same_asset(game, "Maps/One.prefab", project_in(tmp_path / "out"), "One.prefab.json"))
    assert pairs["Cars/car.fbx#mesh/Tire"] == "Cars/car.fbx#mesh/Tire"
    [nested] = json.loads((tmp_path / "out/One.prefab.json").read_text())["entities"].values()
    assert (nested["prefab"], nested["overrides"]) == ("Prefabs/Wheel.prefab.json", {"wheel": {"name": "Spare"}})


def copy_of(folder, tmp_path):
    shutil.copytree(CORPUS / folder, tmp_path / "source", copy_function=shutil.copyfile)
    for path in [tmp_path / "source", *(tmp_path / "source").rglob("*")]:
        path.chmod(0o755)
    return project_in(tmp_path / "source")


@needs_corpus
def test_a_package_of_real_files_spawns_what_its_project_does(bare, tmp_path):
    source = copy_of("unity/unidot-fbx-tests", tmp_path)
    bare.write("pack.unitypackage", package_of_project(source.root))
    bare.settings(assets=["pack.unitypackage"])
    names = [str(path.relative_to(source.root / "Assets")) for path in source.root.rglob("*.prefab")]
    assert len(names) > 20
    for name in names:
        assert bare.dump(name) == source.dump(name)


@needs_corpus
@pytest.mark.parametrize("folder", ["unity/androidxr-6000", "unity/dodgeball-2020", "unity/googlevr-5.6",
                                    "unity/unidot-fbx-tests", "o3de/development", "o3de/at-4588cb605d",
                                    "o3de/at-4d11131566", "o3de/at-33d2511824"])
def test_every_scene_and_prefab_of_the_corpus_converts(folder, tmp_path):
    source = copy_of(folder, tmp_path)
    files = source.run("convert", ".", "-o", tmp_path / "out", "--with-deps").succeeds()["files"]
    prefabs = [each for each in files if each["file"].endswith(".prefab.json")]
    assert len(prefabs) == len([*source.root.rglob("*.prefab"), *source.root.rglob("*.unity")])
    out, seen = project_in(tmp_path / "out"), set()
    for each in prefabs:
        assert_same_asset(source, each["from"], out, each["file"], seen)
