"""The zip, and what is only compiled."""
import pathlib
import shutil
import zipfile

import pytest

from support import program
from windows.wine import COMPILER, wrap

INCLUDE = pathlib.Path("/usr/include")
OWN_HEADERS = [f"-I{program.ROOT / folder}" for folder in ("include", "src", "apps", "examples")]


def sources(*patterns):
    return sorted(path for pattern in patterns for path in program.ROOT.glob(pattern))


def test_the_zip_works_where_it_is_unpacked_and_a_game_builds_against_it(tmp_path, town):
    program.output_of("cpack", "--config", program.built("CPackConfig.cmake"), "-B", tmp_path / "made")
    (archive,) = tmp_path.glob("made/*.zip")
    zipfile.ZipFile(archive).extractall(tmp_path / "Program Files é")
    (unpacked,) = (tmp_path / "Program Files é").iterdir()
    for part in ("share/man/man1/precast.1", "share/precast/runtime/precast.c", "lib/precast/precast_blender.zip",
                 "lib/precast/python/precast/__init__.py", "share/precast/manifest.schema.json",
                 "share/bash-completion/completions/precast", "share/doc/precast/licences/libzstd.txt"):
        assert (unpacked / part).stat().st_size
    command = wrap(unpacked / "bin/precast.exe")
    assert "0 failed" in program.output_of(command, "build", cwd=town.root)
    program.output_of(command, "types", "--header", "-o", "precast_types.h", cwd=town.root)
    program.output_of(COMPILER, "-std=c11", "game.c", unpacked / "share/precast/runtime/precast.c", "-o", "game.exe",
                      f"-I{unpacked}/include", '-DPRECAST_COOKED_DIR="cooked/v1/host"', cwd=town.root)
    assert "red_car" in program.output_of(wrap(town.root / "game.exe"), cwd=town.root)


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_the_editors_own_sources_compile(tmp_path, language):
    """Against Debian's headers of its libraries, which are the same on every system but for SDL's configuration."""
    for folder in ("cglm", "fontconfig", "GL", "imgui", "KHR", "ode", "stb"):
        (tmp_path / folder).symlink_to(INCLUDE / folder)
    for folder in INCLUDE.glob("*-linux-gnu/SDL2"), [INCLUDE / "SDL2"]:
        shutil.copytree(*folder, tmp_path / "SDL2", dirs_exist_ok=True, ignore_dangling_symlinks=True)
    (tmp_path / "SDL2/SDL_config.h").write_text('#include "SDL_platform.h"\n#include <stddef.h>\n'
                                                '#define HAVE_STDINT_H 1\n')
    headers = [f"-isystem{tmp_path / folder}" for folder in (".", "SDL2", "imgui", "stb")]
    files = sources(f"apps/editor/**/*.{language}", f"apps/view/*.{language}")
    program.output_of(COMPILER, "-c", "-std=c11" if language == "c" else "-std=c++17", "-Wall", "-Wextra", "-Werror",
                      *OWN_HEADERS, *headers, *files, cwd=tmp_path)
    assert len(list(tmp_path.glob("*.o"))) > 4


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_public_headers_and_the_runtime_compile_after_those_of_windows(tmp_path, language):
    """windows.h has macros such as near and PC_WIDE, and a unity build puts the runtime after it."""
    files = sources("include/precast/*.h", "include/precast/*.hpp" if language == "c++" else "src/runtime/**/*.c")
    (tmp_path / "all").write_text("#include <windows.h>\n" + "".join(f'#include "{path}"\n' for path in files))
    program.output_of(COMPILER, "-x", language, "-fsyntax-only", "-Wall", "-Werror", *OWN_HEADERS, tmp_path / "all")
