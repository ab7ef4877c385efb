"""Runs inside Blender: exports the open file as GLB, and lists the files that it uses. Nothing is saved."""
import hashlib
import importlib
import json
import math
import os
import re
import struct
import sys
import urllib.parse
from typing import Any, Iterator

# Only Blender has these.
bpy: Any = importlib.import_module("bpy")
bmesh: Any = importlib.import_module("bmesh")
# Blender runs this as a lone file, and the rest of the package is not for its Python.
sys.dont_write_bytecode = True
sys.path.append(os.path.dirname(__file__))
prefabs: Any = importlib.import_module("_blender_prefabs")

MOST_INSTANCES = 10000


def warn(text: str) -> None:
    print("\nwarning:", text.replace("\n", " "), flush=True)


def paths_of(block: Any) -> Iterator[str]:
    if getattr(block, "source", "") == "TILED":
        for tile in block.tiles:
            row, column = divmod(tile.number - 1001, 10)
            yield block.filepath.replace("<UDIM>", str(tile.number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")
    elif getattr(block, "source", "") not in ("GENERATED", "VIEWER") and block.filepath not in ("", "<builtin>"):
        yield block.filepath


def only_shows(block: Any) -> bool:
    """Whether its images are for the artist's eyes alone, as a sky or a drawing to model from is."""
    if isinstance(block, bpy.types.Object):
        return bool(block.type == "EMPTY")
    return isinstance(block, (bpy.types.World, bpy.types.Camera, bpy.types.Screen))


def scene_images() -> list[Any]:
    users = bpy.data.user_map(subset=list(bpy.data.images))
    return [image for image in bpy.data.images if not users[image] or not all(map(only_shows, users[image]))]


def full_path(path: str, library: Any) -> str:
    """On Windows a share's two backslashes must stay, since two slashes mean the file's own folder."""
    return str(bpy.path.abspath(path.replace("\\", os.sep), library=library))


def named_paths() -> Iterator[tuple[str, Any]]:
    """Each with the library that it starts from."""
    data = bpy.data
    for block in (*data.libraries, *scene_images(), *data.fonts, *data.cache_files, *data.volumes):
        if block.users and not getattr(block, "packed_file", None):
            yield from ((path, block.library) for path in paths_of(block))
    for thing in data.objects:
        yield from ((each.filepath, thing.library) for each in thing.modifiers
                    if each.type == "MESH_CACHE" and each.filepath)


def used_files() -> Iterator[str]:
    """A path that the file keeps relative stays so, and then holds in every checkout."""
    for path, library in named_paths():
        full = full_path(path, library)
        if not path.startswith("//"):
            warn(f'the path of "{os.path.basename(full)}" is absolute, so no other checkout can use it; '
                 "choose File > External Data > Make Paths Relative")
        yield os.path.relpath(full) if path.startswith("//") else full


def write_depfile(path: str) -> None:
    """The exporter has a version of its own. It comes first, since it alone may lie outside the project."""
    files = [str(importlib.import_module("io_scene_gltf2").__file__), *sorted(set(used_files()))]
    names = (re.sub(r"([ \t#])", r"\\\1", name).replace("$", "$$") for name in files)
    with open(path, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(f"out: {' '.join(names)}\n")


def exported_objects() -> list[Any]:
    things = list(bpy.context.scene.objects)
    seen = set(things)
    for thing in things:
        if thing.instance_type == "COLLECTION" and thing.instance_collection:
            things += [each for each in thing.instance_collection.all_objects if each not in seen]
            seen.update(thing.instance_collection.all_objects)
    return things


def is_finite(value: Any) -> bool:
    if hasattr(value, "to_dict"):
        return all(map(is_finite, value.values()))
    if hasattr(value, "to_list") or isinstance(value, list):
        return all(map(is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)


def refuse_infinite_properties() -> None:
    holders = [bpy.context.scene]
    for thing in exported_objects():
        holders += [thing, thing.data, *(slot.material for slot in thing.material_slots)]
        holders += [*thing.pose.bones, *thing.data.bones] if thing.pose else []
    faults = [f'the property "{key}" of the {holder.bl_rna.name.lower()} "{holder.name}" is not a finite number'
              for holder in dict.fromkeys(holders) if holder is not None
              for key, value in holder.items() if not is_finite(value)]
    if faults:
        sys.exit("\n".join([*faults, "fix: glTF cannot hold inf or nan, so give it a large number or a text"]))


def generated_meshes(makers: set[Any]) -> dict[Any, list[tuple[Any, Any]]]:
    """Each one's instances or metaball surface, as a mesh and a world matrix. The mesh is None if it cannot be had."""
    graph = bpy.context.evaluated_depsgraph_get()
    found: dict[Any, list[tuple[Any, Any]]] = {}
    meshes: dict[int, Any] = {}
    for instance in graph.object_instances:
        maker = instance.parent.original if instance.is_instance else None
        if maker is None or maker not in makers or instance.object.type == "EMPTY":
            continue
        # What is no mesh object has its own surface as an instance, and the exporter writes that of a curve.
        if maker.type in ("CURVE", "SURFACE", "FONT") and instance.persistent_id[0] == 0 and \
                instance.object.original == maker and instance.matrix_world == instance.parent.matrix_world:
            continue
        key = instance.object.data.as_pointer()
        if key not in meshes:
            meshes[key] = bpy.data.meshes.new_from_object(instance.object) if instance.object.type == "MESH" else None
        found.setdefault(maker, []).append((meshes[key], instance.matrix_world.copy()))
    return found


def make_generated_meshes_real() -> None:
    """The exporter passes over metaballs and the instances of geometry nodes, so they become children."""
    collection = bpy.context.scene.collection
    makers = {thing for thing in exported_objects()
              if thing.type == "META" or any(each.type == "NODES" for each in thing.modifiers)}
    guests = makers - set(bpy.context.scene.objects)
    for thing in guests:
        collection.objects.link(thing)
    found = generated_meshes(makers) if makers else {}
    for maker in sorted(found, key=repr):
        parts = [part for part in found[maker] if part[0] and maker not in guests][:MOST_INSTANCES]
        if len(parts) < len(found[maker]):
            warn(f'{len(found[maker]) - len(parts)} of what "{maker.name}" generates are left out; only meshes are '
                 f"exported, up to {MOST_INSTANCES}, and none from an instanced collection")
        for number, (mesh, matrix) in enumerate(parts):
            child = bpy.data.objects.new(f"{maker.name}_{number}", mesh)
            child.parent = maker
            child.matrix_basis = maker.matrix_world.inverted_safe() @ matrix
            collection.objects.link(child)
    for thing in guests:
        collection.objects.unlink(thing)
    bpy.context.view_layer.update()


def is_modified(thing: Any) -> bool:
    return any(modifier.show_viewport and modifier.type != "ARMATURE" for modifier in thing.modifiers)


def has_polygons(mesh: Any) -> bool:
    return bool(mesh.uv_layers) and any(face.loop_total > 4 for face in mesh.polygons)


def split_polygons(mesh: Any) -> None:
    editable = bmesh.new()
    editable.from_mesh(mesh)
    bmesh.ops.triangulate(editable, faces=[face for face in editable.faces if len(face.verts) > 4])
    editable.to_mesh(mesh)
    editable.free()


def allow_tangents(things: list[Any]) -> None:
    """Blender gives no tangents to a mesh with a face of more than four corners. A modifier that splits those would
    stop objects from sharing the mesh, so it is only for where editing the mesh would change the result."""
    fragile = {thing.data for thing in things if is_modified(thing) or thing.data.has_custom_normals}
    for mesh in {thing.data for thing in things} - fragile:
        if has_polygons(mesh):
            split_polygons(mesh)
    for thing in things:
        if is_modified(thing) or (thing.data in fragile and not thing.data.shape_keys and has_polygons(thing.data)):
            modifier = thing.modifiers.new("Triangulate", "TRIANGULATE")
            modifier.min_vertices = 5
            if hasattr(modifier, "keep_custom_normals"):
                modifier.keep_custom_normals = True


def include(layer: Any) -> None:
    for child in layer.children:
        if child.exclude:
            child.exclude = False
        include(child)


def reveal_everything() -> None:
    """The exporter writes what is switched off too, but Blender would not apply its modifiers."""
    include(bpy.context.view_layer.layer_collection)
    # Each assignment costs as much as the scene is large, even one that changes nothing.
    for block in (*bpy.data.collections, *bpy.data.objects):
        if block.hide_viewport:
            block.hide_viewport = False


def warn_of_losses() -> None:
    units = bpy.context.scene.unit_settings
    if units.system != "NONE" and units.scale_length != 1:
        warn(f"the scene's unit scale of {units.scale_length:g} is ignored, so each Blender unit is a metre")
    for thing in bpy.context.scene.objects:
        if thing.type == "MESH" and is_modified(thing) and thing.data.shape_keys:
            warn(f'the shape keys of "{thing.name}" are left out, because it has modifiers to apply')
        elif thing.type == "LIGHT" and thing.data.type == "AREA":
            warn(f'"{thing.name}" gives no light, because glTF has no area lights')


def export(path: str, folder: str) -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    prefabs.nest_collections(folder)
    prefabs.mark_linked_stamps()
    reveal_everything()
    refuse_infinite_properties()
    prefabs.mark_pointers([bpy.context.scene, *exported_objects()])
    warn_of_losses()
    make_generated_meshes_real()
    allow_tangents([thing for thing in bpy.data.objects if thing.type == "MESH"])
    applies = any(is_modified(thing) for thing in bpy.data.objects)
    outcome = bpy.ops.export_scene.gltf(
        filepath=path, export_format="GLB", use_active_scene=True, export_yup=True, export_extras=True,
        export_lights=True, export_cameras=True, export_tangents=True, export_apply=applies,
        export_all_influences=True)
    if outcome != {"FINISHED"}:
        raise RuntimeError("the glTF exporter gave up")
    # Most texts that ask to run only add a rig's buttons, but a driver changes the scene.
    if bpy.app.autoexec_fail and bpy.app.autoexec_fail_message.startswith("Driver"):
        warn(f"Python in the file is not run: {bpy.app.autoexec_fail_message}")


def image_files(folder: str) -> dict[bytes, str]:
    """Those with relative paths, by their digests. Each path starts at the folder."""
    files: dict[bytes, str] = {}
    for image in scene_images():
        full = full_path(image.filepath, image.library)
        if image.users and not image.packed_file and image.filepath.startswith("//") and os.path.isfile(full):
            with open(full, "rb") as file:
                digest = hashlib.sha256(file.read()).digest()
            files.setdefault(digest, os.path.relpath(full, folder))
    return files


def name_originals(document: dict[str, Any], binary: memoryview, folder: str) -> None:
    """The exporter embeds every image. One that is just a copy of a file says so, and scenes can then share it."""
    originals = image_files(folder)
    for image in document.get("images", ()) if originals else ():
        view = document["bufferViews"][image["bufferView"]]
        start = 8 + view.get("byteOffset", 0)
        original = originals.get(hashlib.sha256(binary[start:start + view["byteLength"]]).digest())
        if original:
            image["extras"] = {"precast.original": urllib.parse.quote(os.fsencode(original))}


def finish(path: str, folder: str) -> None:
    with open(path, "r+b") as file:
        size, = struct.unpack("<12xI4x", file.read(20))
        document, rest = json.loads(file.read(size)), memoryview(file.read())
        prefabs.finish_document(document)
        name_originals(document, rest, folder)
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        file.seek(0)
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text)
        file.write(rest)
        file.truncate()


def main() -> None:
    out, depfile, *destination = sys.argv[sys.argv.index("--") + 1:]
    # After failing to open a file, Blender may go on with its default cube.
    if not bpy.data.filepath:
        raise RuntimeError("Blender could not open the file")
    write_depfile(depfile)
    # Paths in the result start at the folder that it will lie in.
    folder = os.fsdecode(urllib.parse.unquote_to_bytes(destination[0])) if destination else \
        os.path.dirname(bpy.data.filepath)
    export(out, folder)
    finish(out, folder)


if __name__ == "__main__":
    main()
