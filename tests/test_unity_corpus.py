"""Real Unity projects, against the counts and the answers that their SOURCE.md files give."""
import shutil

import pytest

from support.heavy import CORPUS, needs_corpus
from support.maths import assert_close, multiply, position
from support.meshes import read_meshes
from support.project import Project

pytestmark = needs_corpus
COUNTS = {
    "androidxr-6000": {"Menus.prefab": 119, "RecordingPanel.prefab": 42, "Drone.prefab": 17, "ArrowButton.prefab": 15,
                       "DonutRound.prefab": 10},
    "dodgeball-2020": {"CaptureTheFlag.unity": 802, "CaptureTheFlag_Training.unity": 7527},
    "googlevr-5.6": {"HelloVR.unity": 25, "HelloMR.unity": 37, "VideoDemo.unity": 159},
    "unidot-fbx-tests": {"fbxscaletest.unity": 682, "sideways_rotate_cube*.unity": 13, "UnpackedPrefab.prefab": 85},
}


def copy_of(name, tmp_path):
    project = Project(tmp_path / "project")
    shutil.rmtree(project.root)
    shutil.copytree(CORPUS / "unity" / name, project.root, copy_function=shutil.copyfile)
    return project


def entities(project, pattern):
    return list(project.dump(str(next(project.root.rglob(pattern)))).values())


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name, tmp_path):
    project = copy_of(name, tmp_path)
    for pattern, count in COUNTS[name].items():
        assert len(entities(project, pattern)) == count + pattern.endswith(".unity"), pattern
    assert project.run("check").succeeds()


def test_roots_and_a_deep_position(tmp_path):
    project = copy_of("dodgeball-2020", tmp_path)
    level, training = (entities(project, name) for name in COUNTS["dodgeball-2020"])
    assert [sum(each["parent"] == 0 for each in scene) for scene in (level, training)] == [10, 25]
    flag, = (each for each in level
             if "/".join(each["path"]) == "DynamicPlatform3v3/DodgeballAgentPurple (2)/AgentBlueFlag/Meshes")
    assert_close(position(flag["world"]), [-11.48, 1.027, -34.68])


def test_nested_models_and_variants_equal_what_unity_unpacked(tmp_path):
    project = copy_of("unidot-fbx-tests", tmp_path)
    unpacked = entities(project, "UnpackedPrefab.prefab")
    for name in ("NestedPrefab", "ModelPrefabVariantsPrefab", "ModelPrefabOriginalsPrefab"):
        found = entities(project, f"{name}.prefab")
        assert [each["path"] for each in found] == [each["path"] for each in unpacked]
        for ours, unitys in zip(found, unpacked):
            assert_close(ours["world"], unitys["world"], 1e-4, scale=1)
            assert ours["components"].get("Mesh", {}).get("asset") == unitys["components"].get("Mesh", {}).get("asset")
    assert not [each for each in project.build().warnings if "no longer" in each["message"]]


def test_models_equal_what_unity_imported(tmp_path):
    project = copy_of("unidot-fbx-tests", tmp_path)
    originals = list(project.root.rglob("PrefabOriginals/*.prefab"))
    assert len(originals) == 12
    for path in originals:
        model, original = entities(project, f"{path.stem}.fbx"), entities(project, f"PrefabOriginals/{path.name}")
        assert [each["path"] for each in model] == [each["path"] for each in original]
        for ours, unitys in zip(model, original):
            assert_close(multiply(original[0]["world"], ours["world"]), unitys["world"], 1e-4, scale=1)


def test_boxes_that_unity_fitted_fit_our_meshes(tmp_path):
    """Adding a BoxCollider fits it to the mesh as Unity imported it. Designers then changed some."""
    fitted = set()
    for name in ("dodgeball-2020", "androidxr-6000"):
        project = copy_of(name, tmp_path / name)
        for path in project.root.rglob("*.prefab"):
            if "BoxCollider" not in path.read_text():
                continue
            for parts in (each["components"] for each in project.dump(str(path)).values()):
                if ".fbx#" not in parts.get("Mesh", {}).get("asset", "") or "Collider" not in parts:
                    continue
                axes = list(zip(*read_meshes(project, [parts["Mesh"]["asset"]])[0]["position"]))
                box = [(max(axis) + min(axis)) / 2 for axis in axes] + [max(axis) - min(axis) for axis in axes]
                if all(abs(a - b) < 1e-3 for a, b in zip(box, parts["Collider"]["center"] + parts["Collider"]["size"])):
                    fitted.add(parts["Mesh"]["asset"])
    assert {name.split("/")[-1] for name in fitted} >= {"Block_3x1", "Cube.2963"}
