"""A pytest plugin that keeps what the tests hand to the program as seeds, in the folder PRECAST_FUZZ_SEEDS."""
import contextlib
import gzip
import hashlib
import io
import itertools
import json
import os
import pathlib
import zipfile
import zlib

from fuzz.samples import parts, split_glb
from support import program, project, tables

TESTS = """aerscene animation colliders fbx_animation ifc ifc_solids images lods manifests material_readers merge o3de
o3de_scenes packages prefabs readers reexport schemas skinning tables types unity unity_components unity_values
workbooks""".split()
LARGEST, MOST_FILES = 40000, 80
SINGLE_FILES = {
    "fbx": ".fbx", "gltf": ".gltf", "ifc": ".ifc", "identity": ".ids", "image": (".psd", ".dds"), "cooked": ".pc",
    "sheet": (".csv", ".tsv", ".fods", ".xml"), "types": ".types.json", "settings": "precast.json", "json": ".json"}
# The first whose ending a file of the project has takes all of its sources.
WHOLE_PROJECTS = {"aerscene": ".aerscene", "unity": ".meta", "o3de": ("prefab", ".assetinfo"),
                  "manifest": ".manifest.json", "prefab": (".prefab.json", ".asset.json")}
KNOWN_TYPES = [json.dumps({"types": each}, indent=2).encode() for each in (project.STANDARD_TYPES, tables.TYPES)]


def keep(target, seed):
    if len(seed) <= LARGEST:
        pathlib.Path(os.environ["PRECAST_FUZZ_SEEDS"], target, hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def keep_file(name, content):
    for target, endings in SINGLE_FILES.items():
        if name.lower().endswith(endings):
            keep(target, content)
    if name.endswith(".glb") and len(content) > 28:
        keep("gltf", split_glb(content))
    with contextlib.suppress(zipfile.BadZipFile, OSError, EOFError, RuntimeError, zlib.error):
        if name.endswith((".xlsx", ".ods")):
            archive = zipfile.ZipFile(io.BytesIO(content))
            keep("sheet", parts("", *((each, archive.open(each).read(LARGEST)) for each in archive.namelist())))
        elif name.endswith(".unitypackage"):
            keep("package", gzip.open(io.BytesIO(content)).read(LARGEST))


def keep_project(files):
    sources = {name.replace("assets/", "Assets/", 1): content for name, content in files.items()
               if name.startswith(("assets/", "Assets/", "ProjectSettings/", "game.types.json"))
               and content not in KNOWN_TYPES}
    for target, endings in WHOLE_PROJECTS.items():
        if any(name.endswith(endings) for name in sources):
            return keep(target, parts("", *sorted(sources.items())))


def look_at(path):
    inside = itertools.islice(path.rglob("*"), MOST_FILES) if path.is_dir() else [path]
    files = {str(each.relative_to(path) if each != path else each): each.read_bytes() for each in inside
             if os.path.isfile(each) and os.access(each, os.R_OK) and each.stat().st_size <= LARGEST}
    for name, content in files.items():
        keep_file(name, content)
    keep_project(files)


def pytest_configure():
    execute = program.execute

    def execute_and_look(*command, cwd=None, **options):
        done = execute(*command, cwd=cwd, **options)
        # An input that runs into a limit is slow, and so are its mutations.
        for path in () if "limit-exceeded" in done.stdout else (cwd, *command[1:]):
            if isinstance(path, pathlib.Path) and not path.is_relative_to("/usr"):
                look_at(path)
        return done

    program.execute = execute_and_look
