"""The generated registration, and the adapters for EnTT and flecs."""
import shutil

import pytest

from support import program
from support.game import compile_and_run
from support.heavy import CONDA, needs_entt, needs_glm

HOSTS = program.ROOT / "tests/hosts"
WIDE_IDS = "ENTT_ID_TYPE=std::uint64_t"


def use_entt_components(project, defines=()):
    project.header((HOSTS / "entt_components.hpp").read_text(), name="components.hpp", include=[str(CONDA / "include")],
                   foreign_types={"game::Id": "entity"}, defines=list(defines))


def compile_and_run_on_entt(project, source, *flags):
    project.run("types", "--header", "-o", "precast_types.h").succeeds()
    sanitizers = program.sanitizer_flags()
    program.output_of("c++", "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror",
                      *sanitizers, *flags, HOSTS / source, "-o", "check", "-I.", f"-I{program.ROOT}/include",
                      f"-I{program.ROOT}/integrations", "-isystem", CONDA / "include",
                      program.built("libprecast_conformance.a"), program.built("libprecast.a"), cwd=project.root)
    program.output_of("./check", cwd=project.root)


def cook_level(project, folder, route, entities):
    project.prefab("level", components={"Route": route}, entities=entities)
    project.build()
    shutil.copytree(project.root / "cooked/v1/host", project.root / folder)


@needs_entt
def test_entt_gets_converted_members_and_keeps_live_state_through_a_reload(bare):
    use_entt_components(bare)
    route = {"title": "North", "speeds": [1, 2], "stops": [{"name": "one", "at": "a"}, {"name": "two", "at": "b"}],
             "groups": [[], ["a", "c"]], "ends": ["a", "z"], "open": [True, False], "note": {"text": "slow"},
             "raw": "raw", "numbers": [8, 9], "handle": "a", "id": "b"}
    goods = {"Gold": {"value": 1}, "Wood": {"value": 2}}
    cook_level(bare, "before", route, {
        "a": {"tags": ["red"], "components": {"Health": {"max": 10}, "Enemy": {}, **goods}},
        "b": {"components": {"RigidBody": {"mass": 3}}}, "c": {}})
    route.update(title="South", speeds=[1, 4], home={"at": "d"}, groups=[["d"]], ends=["a", "y"])
    cook_level(bare, "after", route, {
        "a": {"tags": ["blue"], "active": False, "components": {"Health": {"max": 20}, **goods}},
        "b": {"components": {"RigidBody": {"mass": 6}}}, "d": {}})
    compile_and_run_on_entt(bare, "entt_checks.cpp")


@needs_entt
def test_entt_with_wide_ids_keeps_every_rule_for_hosts(bare):
    use_entt_components(bare, [WIDE_IDS])
    compile_and_run_on_entt(bare, "entt_conformance.cpp", f"-D{WIDE_IDS}")


@needs_entt
@needs_glm
@pytest.mark.packaging
def test_the_entt_example_builds_against_an_installation(tmp_path):
    game = shutil.copytree(program.ROOT / "examples/entt_game", tmp_path / "game")
    program.output_of("cmake", "--install", program.built(), "--prefix", tmp_path / "prefix")
    program.output_of("cmake", "-S", game, "-B", game / "build", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'};{CONDA}",
                      "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
    program.output_of("cmake", "--build", game / "build")
    assert program.output_of(game / "build/entt_game") in (game / "README.md").read_text()


def test_the_x_macro_lists_components_and_no_data_types(bare):
    bare.header("/// @component\nstruct Door { int width; };\n/// @asset\nstruct Rules { int lives; };")
    compile_and_run(bare, bare.prefab("a"), """
        #define NAME(name) " " #name " "
        CHECK(strstr(PC_COMPONENTS(NAME), " Door ") && strstr(PC_COMPONENTS(NAME), " Transform "));
        CHECK(!strstr(PC_COMPONENTS(NAME), " Rules ") && !strstr(PC_COMPONENTS(NAME), " Material "));""")


def test_a_types_file_keeps_what_conversion_needs(bare):
    bare.header("#include <string>\n/// @component\nstruct Sign { std::string text; };", name="c.hpp")
    bare.run("types", "--header", "-o", "from_header.txt").succeeds()
    bare.run("types", "-o", "game.types.json").succeeds()
    bare.settings(types=["game.types.json"])
    bare.run("types", "--header", "-o", "from_file.txt").succeeds()
    assert (bare.root / "from_file.txt").read_text() == (bare.root / "from_header.txt").read_text()
    assert "game.text" in (bare.root / "from_file.txt").read_text()
