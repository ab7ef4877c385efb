"""Compares what a converted prefab spawns with what its source does."""
from support.project import Project


def without_names(value, pairs):
    """Asset names differ between projects, so they are gathered in `pairs` and left out."""
    if isinstance(value, dict):
        return {key: each if key in ("name", "path") and "id" in value else without_names(each, pairs)
                for key, each in value.items()}
    if isinstance(value, list):
        return [without_names(each, pairs) for each in value]
    if isinstance(value, str) and value.split("#")[0].lower().endswith(ENDINGS):
        pairs.append(value)
        return "an asset"
    return value


ENDINGS = (".mat", ".asset", ".json", ".prefab", ".unity", ".fbx", ".obj", ".glb", ".gltf", ".png", ".jpg", ".tga",
           ".psd", ".aerscene")


def assert_same_asset(source, name, result, new_name, seen=None):
    """With all the assets that it names, each against its twin. Returns the pairs of names."""
    seen = set() if seen is None else seen
    if (name, new_name) not in seen:
        seen.add((name, new_name))
        names, new_names = [], []
        before, after = source.run("dump", name).succeeds(), result.run("dump", new_name).succeeds()
        del before["diagnostics"], after["diagnostics"]
        assert without_names(after, new_names) == without_names(before, names), (name, new_name)
        for pair in zip(names, new_names):
            assert_same_asset(source, pair[0], result, pair[1], seen)
    return seen


def project_in(folder):
    """Without making anything in it."""
    project = Project(folder.with_name(f"{folder.name}-scratch"))
    project.root = folder
    return project
