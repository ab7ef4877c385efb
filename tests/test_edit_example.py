"""examples/scatter: a game that links the installed editing library, and has a tool of its own."""
import json
import shutil
import subprocess

import pytest

from support import program
from support.display import display, needs_display
from support.project import Project

pytestmark = pytest.mark.packaging
EXAMPLE = program.ROOT / "examples/scatter"
TOOL = r"""
#include <precast/edit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CHECK(fact) if (!(fact)) return printf("not so: %s\n%s", #fact, pc_editor_report(editor)), 1
int main(void) {
    pc_editor *editor = pc_editor_create(&(pc_editor_desc){0});
    uint64_t truck = pc_asset_from_name("truck"), car = pc_asset_from_name("red_car");
    float matrix[16];
    uint32_t count;
    CHECK(pc_editor_open(editor, "levels/town.prefab.json") && !pc_editor_has_unsaved(editor));
    CHECK(!pc_editor_set(editor, truck, "Health.max", "-1") && strstr(pc_editor_report(editor), "out-of-range"));
    CHECK(pc_editor_set(editor, truck, "Health.max", "7") && pc_editor_has_unsaved(editor));
    CHECK(pc_editor_undo(editor) && strcmp(pc_editor_get(editor, truck, "Health.max"), "400") == 0);
    CHECK(pc_editor_redo(editor) && pc_editor_get_matrix(editor, car, matrix) && matrix[3] == 4);
    matrix[3] = 9;
    CHECK(pc_editor_set_matrix(editor, car, matrix) && pc_editor_remove(editor, pc_asset_from_name("driver")));
    pc_editor_select(editor, (uint64_t[]){truck, car}, 2);
    CHECK(pc_editor_selection(editor, &count)[1] == car && count == 2);
    CHECK(system("sed -i 's/0.2/0.5/; s/400/500/' assets/levels/town.prefab.json") == 0);
    CHECK(!pc_editor_refresh(editor, PC_CONFLICT_FAILS) && pc_editor_refresh(editor, PC_CONFLICT_KEEPS_MINE));
    CHECK(pc_editor_save(editor) && !pc_editor_has_unsaved(editor));
    pc_editor_destroy(editor);
}
"""


def test_the_library_shows_only_what_its_header_has():
    library = program.built("lib/libprecast_edit.so")
    symbols = program.output_of("nm", "-D", "--defined-only", "--format=just-symbols", library)
    header = (program.ROOT / "include/precast/edit.h").read_text()
    assert "pc_editor_gizmo" in symbols and all(f"{symbol}(" in header for symbol in symbols.split())
    assert not any(name in program.output_of("ldd", library) for name in ("SDL", "GL"))
    assert len((EXAMPLE / "scatter.c").read_text().splitlines()) < 100


def test_the_public_calls_edit_select_merge_and_save(town, installed):
    town.write("tool.c", TOOL)
    program.output_of("cc", "-Wall", "-Werror", "tool.c", f"-I{installed}/include", f"-L{installed}/lib",
                      f"-Wl,-rpath,{installed}/lib", "-lprecast_edit", "-lprecast", "-o", "tool", cwd=town.root)
    program.output_of("./tool", cwd=town.root)
    entities = town.dump("levels/town.prefab.json")
    assert entities["truck"]["components"]["Health"]["max"] == 7 and entities["red_car"]["world"][3] == 9
    assert entities["."]["components"]["Weather"]["rain"] == 0.5 and "driver" not in entities


@needs_display
def test_a_games_own_tool_gets_undo_and_the_gizmos_work(tmp_path):
    program.output_of("cmake", "--install", program.built(), "--prefix", tmp_path / "sdk")
    project = Project(shutil.copytree(EXAMPLE, tmp_path / "game", ignore=shutil.ignore_patterns("cooked", ".precast")))
    program.output_of("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/sdk", cwd=project.root)
    program.output_of("cmake", "--build", "build", cwd=project.root)
    level = project.root / "assets/meadow.prefab.json"
    original = level.read_text()
    with display(800, 600) as screen, subprocess.Popen(
            [project.root / "build/scatter"], stdout=subprocess.PIPE, text=True,
            env=program.environment(**screen.variables, SDL_RENDER_DRIVER="software")) as game:
        def saved_after(actions):
            screen.xdotool(*actions.split(), "key", "s")
            assert game.stdout.readline() == "Saved.\n"
            return level.read_text()

        try:
            screen.focus("scatter")
            stroke = " ".join(f"mousemove {x} 270" for x in range(300, 620, 40))
            planted = json.loads(saved_after(f"key 4 mousemove 280 270 mousedown 1 {stroke} mouseup 1"))["entities"]
            heights = [each["components"]["Transform"]["position"][1] for each in planted.values() if "prefab" in each]
            assert len(heights) > 8 and min(heights) == 0 and 1 < max(heights) <= 1.5
            assert saved_after("key z") == original
            moved = saved_after("key 1 mousemove 207 280 click 1 "
                                "mousemove 270 281 mousedown 1 mousemove 320 300 mouseup 1")
            assert json.loads(moved)["entities"]["crate"]["components"]["Transform.position"] == [
                pytest.approx(-3, abs=0.2), 0.5, 0]
        finally:
            game.terminate()
