"""Precast as a game's team gets it: installed and moved, or fetched by CMake."""
import re
import shutil

import pytest

from support import program

pytestmark = pytest.mark.packaging
SPAWNED = "Spawned 23 entities."


@pytest.fixture
def prefix(tmp_path):
    program.output_of("cmake", "--install", program.built(), "--prefix", tmp_path / "first")
    return (tmp_path / "first").rename(tmp_path / "moved here")


def build_and_play(project, *options, env=None):
    program.output_of("cmake", "-S", project.root, "-B", project.root / "build", *options, env=env)
    program.output_of("cmake", "--build", project.root / "build", "-j2")
    return program.output_of(project.root / "build/town")


def test_a_moved_installation_finds_its_modules_and_headers(prefix, town):
    assert program.output_of(prefix / "bin/precast", "doctor").count("missing") == \
        program.run_text("doctor").stdout.count("missing")
    assert "0 failed" in program.output_of(prefix / "bin/precast", "build", cwd=town.root)


def test_find_package_cooks_with_the_targets_includes_and_defines(prefix, town):
    town.write("engine headers/rain.h", "#ifdef WET\ntypedef double Rain;\n#endif\n")
    town.edit("components.h", "typedef enum", '#include "rain.h"\ntypedef enum')
    town.edit("components.h", "float rain", "Rain rain")
    town.edit("CMakeLists.txt", "precast_cook(town)", """precast_cook(town)
add_library(engine INTERFACE)
target_include_directories(engine INTERFACE "engine headers")
target_compile_definitions(engine INTERFACE WET "MOTTO=\\"a $b 'c'\\"")
target_link_libraries(town PRIVATE engine)""")
    town.edit("components.h", "    Team team;", "#ifndef NDEBUG\nint hits;\n#endif\nTeam team;")
    assert "town, rain 0.2" in build_and_play(town, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Release")
    town.edit("assets/levels/town.prefab.json", '"rain": 0.2', '"rain": 0.7')
    assert "town, rain 0.7" in build_and_play(town)


def test_pkg_config_gives_what_a_plain_compiler_needs(prefix, town):
    prefix = prefix.rename(prefix.with_name("plain"))
    flags = program.output_of("pkg-config", "--cflags", "--libs", "precast",
                              env={"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    town.build()
    town.run("types", "--header", "-o", "precast_types.h").succeeds()
    program.output_of("cc", "game.c", *flags.split(), "-o", "game", cwd=town.root)
    assert SPAWNED in program.output_of("./game", cwd=town.root)


def test_two_copied_files_are_the_whole_runtime(prefix, town):
    shutil.copytree(prefix / "share/precast/runtime", town.root, dirs_exist_ok=True)
    for name in ("components.h", "game.c"):
        text = (town.root / name).read_text()
        town.write(name, re.sub(r"#include <precast/\w+.h>", '#include "precast.h"', text))
    town.edit("game.c", '#include "precast_types.h"', '#include "precast.h"\n#include "precast_types.h"')
    town.build()
    town.run("types", "--header", "-o", "precast_types.h").succeeds()
    program.output_of("cc", "-std=c11", "-Wall", "-Wextra", "-Wshadow", "-Werror", "game.c", "precast.c", "-o", "game",
                      cwd=town.root)
    assert SPAWNED in program.output_of("./game", cwd=town.root)


def test_fetch_content_takes_the_runtime_alone_from_a_git_url(town, tmp_path):
    repository = tmp_path / "precast"
    shutil.copytree(program.ROOT, repository, ignore=lambda folder, names: [
        name for name in names if folder == str(program.ROOT) and name.startswith(("build", ".git", "tests"))])
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]):
        program.output_of("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *command,
                          cwd=repository)
    town.edit("CMakeLists.txt", "find_package(precast REQUIRED)", f"""include(FetchContent)
FetchContent_Declare(precast GIT_REPOSITORY file://{repository} GIT_TAG main)
FetchContent_MakeAvailable(precast)""")
    assert SPAWNED in build_and_play(town, f"-DCMAKE_PROGRAM_PATH={program.built('bin')}")
    assert [path.name for path in town.root.glob("build/**/*.a")] == ["libprecast.a"]
    assert "DEFLATE" not in (town.root / "build/CMakeCache.txt").read_text()


def test_the_layer_check_finds_an_include_that_goes_upwards(bare):
    bare.write("src/base/a.c", '#include "base/b.h"\n#include "json/json.h"\n')
    bare.write("apps/player/a.c", '#include "view/view.h"\n#include "base/str.h"\n')
    done = program.execute(program.ROOT / "tools/check_layers.sh", bare.root)
    assert done.returncode != 0 and done.stdout == ("apps/player/a.c:2: player has only the public headers, as a game "
                                                    "does\nsrc/base/a.c:2: base may not use json\n")


def test_the_layer_check_finds_a_gcc_extension_that_only_an_include_guard_surrounds(bare):
    extension = "int a __attribute__((unused));\n"
    bare.write("src/base/a.h", f"#ifndef A_H\n#define A_H\n{extension}#ifdef __GNUC__\n{extension}#endif\n#endif\n")
    bare.write("apps/player/a.c", "int a;\n")
    assert program.execute(program.ROOT / "tools/check_layers.sh", bare.root).stdout == (
        "src/base/a.h:3: an extension of GCC needs an #if, and plain C beside it\n")
