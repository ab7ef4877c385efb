"""The add-on on a large scene, against Blender's own export. Blender takes the times itself."""
import pathlib
import shutil

from support import program
from support.project import Project
from support.studio import Studio, user_variables
from verdicts import at_most

SETUP = """
    import time
    from precast_blender import command, exporting, panels
    def seconds(work, rounds=1):
        times = []
        for _ in range(rounds):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        return min(times)
    class Layout:
        def __getattr__(self, name):
            return lambda thing=None, *words, **options: [getattr(thing, word) for word in words[:1]] and self or self
    def drawing():
        return seconds(lambda: panels.draw_components(Layout(), C), 200)
    C.scene.precast_export = "//../assets/level.glb"
    save("art/level.blend")
    first = add("first")
    ops.precast.add_component(component="Health")
    drawing()
"""
GROW = """
    meshes = [first.data.copy() for _ in range(mesh_count - 1)] + [first.data]
    for number in range(1, 10000):
        thing = D.objects.new(f"prop{number}", meshes[number % mesh_count])
        thing.location = (number % 100 * 3, number // 100 * 3, 0)
        thing["Health.max"] = number
        C.scene.collection.objects.link(thing)
    seconds(exporting.prepare)
"""
OWN_EXPORT = 'seconds(lambda: ops.export_scene.gltf(filepath="own.glb", export_extras=True), 2)'
CHECKS = 'seconds(lambda: command.ask(project.current.root, "replace", "level.glb", "own.glb"))'


def compare_scene(build: pathlib.Path, home: pathlib.Path, mesh_count: int) -> bool:
    project = Project(build / f"bench/files/addon{mesh_count}").with_standard_types()
    project.settings()
    project.prefab("town", prefab="level.glb", overrides={"first": {"active": False}})
    blender = Studio(project, home)
    small_draw = blender(SETUP)
    stamping = blender(GROW.replace("mesh_count", str(mesh_count)))
    large_draw = blender("drawing()")
    own = blender(OWN_EXPORT)
    whole = blender("seconds(exporting.export, 2)")
    checks = blender(CHECKS)
    blender.close()
    meshes = f"{mesh_count:,} meshes" if mesh_count > 1 else "one mesh"
    print(f"The add-on, 10,000 objects of {meshes}: Blender's export {own:.1f} s; stamping "
          f"{stamping * 1000:.0f} ms; checks {checks * 1000:.0f} ms; the whole button {whole:.1f} s; the panel "
          f"{large_draw * 1e6:.0f} us, and {small_draw * 1e6:.0f} us with one object")
    added = (stamping + checks) / own
    return all([at_most(f"Add-on, {meshes}: added share of the export", added, 0.1, strictly=True),
                at_most(f"Add-on, {meshes}: growth of the panel's time", large_draw / small_draw, 1.5)])


def compare_addon(build: pathlib.Path) -> bool:
    if not shutil.which("blender"):
        print("The add-on: skipped, since there is no Blender")
        return True
    program.use_build(build)
    home = build / "bench/files/home"
    program.output_of(build / "bin/precast", "addon", env=user_variables(home))
    return all([compare_scene(build, home, mesh_count) for mesh_count in (10000, 1000, 1)])
