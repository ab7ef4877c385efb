"""Component types, from C and C++ headers and from types files."""
import json

import jsonschema
import pytest

from support import program
from support.fbx import Fbx, user
from support.game import compile_and_run
from support.heavy import needs_glm
from support.project import field

EVERY_FIELD = """
#define SLOTS 3
typedef enum Mode { MODE_OFF, MODE_ON = 7 } Mode;
/// @flags
typedef enum Senses { SEES = 1, HEARS = 2 } Senses;
typedef struct Item { pc_string name; short count; /**< @default 2 */ } Item;
/// @component
typedef struct All {
    bool on;             ///< @default true
    int8_t tiny;         ///< @min -3 @max 3
    uint64_t big;        ///< @default 18446744073709551615
    int64_t low;
    double precise;      ///< @default 0.1
    Mode mode;           ///< @default MODE_ON
    Senses senses;
    float grid[2][SLOTS];
    char label[6];       ///< @default "abc"
    Item item;
    pc_string text;
    pc_entity friend_;
    pc_asset asset;
    PC_LIST(Item) items; ///< @key name
    void *cache;         ///< @skip
} All;
#pragma pack(push, 1)
/// @component
struct Packed { char a; int32_t b; };
#pragma pack(pop)
"""

RENAMED = """
typedef enum Side { SIDE_A, SIDE_B, /**< %s */ } Side;
/// @component %s
typedef struct Life {
    float limit; ///< %s
    Side side;
} Life;
"""


def described(project, name, *options):
    return next(each for each in project.run("types", *options).succeeds()["types"] if each["name"] == name)


def root_components(result):
    return result.succeeds()["entities"][0]["components"]


def test_every_kind_of_field_reaches_a_c_game(bare):
    bare.header(EVERY_FIELD)
    bare.prefab("a", entities={"x": {}}, components={"Packed": {"b": 77}, "All": {
        "tiny": -3, "low": -2**63, "senses": ["HEARS"], "grid": [[1, 2, 3], [4, 5, 6]], "item": {"name": "é"},
        "text": "hello", "friend_": "x", "asset": "a.prefab.json",
        "items": [{"name": "p"}, {"name": "q", "count": 9}]}})
    compile_and_run(bare, "a.prefab.json", """
        const All *all = pc_world_get(world, root, PC_TYPE_All);
        CHECK(all->on && all->tiny == -3 && all->big == UINT64_MAX && all->low == INT64_MIN && all->precise == 0.1);
        CHECK(all->mode == MODE_ON && all->senses == HEARS && all->grid[1][2] == 6 && !strcmp(all->label, "abc"));
        CHECK(!strcmp(all->item.name.data, "é") && all->item.count == 2 && all->text.count == 5 && !all->cache);
        CHECK(all->friend_ == pc_instance_find(context, instance, "x") && all->asset == ASSET_A_PREFAB);
        CHECK(all->items.count == 2 && all->items.items[1].count == 9 && all->items.items[1].name.data[0] == 'q');
        CHECK(((const struct Packed *)pc_world_get(world, root, PC_TYPE_Packed))->b == 77);
    """)


def test_a_reference_into_a_nested_instance_is_remapped_at_each_spawn(town):
    town.edit("assets/levels/town.prefab.json", '"guard": "driver"', '"guard": "truck/carBody"')
    compile_and_run(town, "levels/town.prefab.json", """
        pc_instance second;
        CHECK(pc_spawn(context, &spawn, &second) == PC_OK);
        pc_entity bodies[] = {pc_instance_find(context, instance, "truck/carBody"),
                              pc_instance_find(context, second, "truck/carBody")};
        const Health *a = pc_world_get(world, pc_instance_find(context, instance, "red_car"), PC_TYPE_Health);
        const Health *b = pc_world_get(world, pc_instance_find(context, second, "red_car"), PC_TYPE_Health);
        CHECK(bodies[0] != bodies[1] && a->guard == bodies[0] && b->guard == bodies[1]);
    """)


def test_a_types_file_says_the_same_as_the_header_without_libclang(bare):
    bare.header(EVERY_FIELD)
    bare.prefab("a", components={"All.items": [{"name": "p"}], "Packed.b": 1})
    bare.build()
    cooked = bare.cooked()
    bare.write("game.types.json", bare.run_text("types", "--json").stdout)
    bare.settings(types=["game.types.json"])
    bare.forget()
    bare.run("build", env={"PRECAST_LIBCLANG": "/nowhere"}).succeeds()
    assert bare.cooked() == cooked


def test_without_libclang_a_header_says_what_to_do(town):
    town.run("build", env={"PRECAST_LIBCLANG": "/nowhere"}).error("part-unavailable", "types.json")


def test_types_from_a_types_file_get_c_structs(project):
    project.prefab("a", components={"Bag": {"items": [{"name": "rope"}], "senses": ["SEES"]}, "Health": {}})
    compile_and_run(project, "a.prefab.json", """
        const Bag *bag = pc_world_get(world, root, PC_TYPE_Bag);
        CHECK(bag->items.items[0].count == 1 && bag->senses == SEES);
        CHECK(((const Health *)pc_world_get(world, root, PC_TYPE_Health))->max == 100);
    """)


def test_the_generated_header_refuses_another_layout(town):
    with pytest.raises(AssertionError, match="Health"):
        compile_and_run(town, "levels/town.prefab.json", "", flags=["-fshort-enums"])


def test_the_runtime_refuses_data_for_other_types_by_name(town):
    def cook_with_another_header():
        town.edit("components.h", "float rain;", "float snow;\nfloat rain;")
        town.build()
        town.edit("components.h", "float snow;\n", "")

    with pytest.raises(AssertionError, match="cannot spawn.*Weather"):
        compile_and_run(town, "levels/town.prefab.json", "", before_running=cook_with_another_header)


def use_former_names(project):
    scene = Fbx()
    scene.model("node", user("Health.hp", "int", 3))
    project.write("assets/s.fbx", scene.binary())
    project.prefab("base", components={"Health": {"hp": 1, "side": "SIDE_OLD"}}, entities={"x": {}})
    overrides = {"x": {"components": {"Health.hp": 2}}}
    return project.prefab("level", entities={"b": {"prefab": "base.prefab.json", "overrides": overrides},
                                             "s": {"prefab": "s.fbx"}})


def test_former_names_keep_prefabs_overrides_and_dcc_properties_working(bare):
    bare.header(RENAMED % ("@was SIDE_OLD", "@was Health", "@was hp"))
    entities = bare.dump(use_former_names(bare))
    assert [entities[each]["components"]["Life"]["limit"] for each in ("b", "b/x", "s/node")] == [1, 2, 3]
    assert entities["b"]["components"]["Life"]["side"] == "SIDE_B"


def test_a_field_renamed_without_was_is_an_error_at_each_use(bare):
    bare.header(RENAMED % ("@was SIDE_OLD", "@was Health", ""))
    use_former_names(bare)
    errors = [each for each in bare.run("build").errors if each["code"] == "unknown-field"]
    assert {each["file"] for each in errors} == {"assets/s.fbx", "assets/base.prefab.json", "assets/level.prefab.json"}
    assert all("limit" in json.dumps(each) for each in errors)


def test_a_component_renamed_without_was_suggests_the_new_name(bare):
    bare.header(RENAMED % ("@was SIDE_OLD", "", "@was hp"))
    use_former_names(bare)
    result = bare.run("build")
    result.error("unknown-component", "Life")
    assert any(each["file"] == "assets/s.fbx" and "Life" in json.dumps(each) for each in result.diagnostics)


@pytest.mark.parametrize("forgotten", [("", "@was hp"), ("@was Health", "")], ids=["component", "field"])
def test_a_rename_without_was_drops_no_value(bare, forgotten):
    bare.header(RENAMED % ("@was SIDE_OLD", *forgotten))
    level = use_former_names(bare)
    assert {"assets/base.prefab.json", f"assets/{level}"} <= {each["file"] for each in bare.run("build").errors}
    assert not bare.cooked_file(level).exists()
    bare.run("migrate")
    bare.header(RENAMED % ("@was SIDE_OLD", "@was Health", "@was hp"))
    assert [bare.component(level, each, "Life")["limit"] for each in ("b", "b/x", "s/node")] == [1, 2, 3]


def test_cxx_namespaces_bases_initialisers_and_scoped_enums(bare):
    bare.header("""
        namespace game {
        enum class Gait : uint8_t { Walk, Run };
        struct Base { int id = 4; };
        struct Pair { float a = 1, b = 2; };
        /// @component Mover
        struct Movement : Base { float speed = 2.5f * 2; Gait gait = Gait::Run; Pair pair{5}; int list[3] = {1, 2}; };
        }""", name="components.hpp")
    assert root_components(bare.root_with(Mover={"id": 9}))["Mover"] == {
        "id": 9, "speed": 5, "gait": "Run", "pair": {"a": 5, "b": 2}, "list": [1, 2, 0]}
    compile_and_run(bare, "sample.prefab.json", """
        const auto *mover = static_cast<const game::Movement *>(pc_world_get(world, root, PC_TYPE_Mover));
        CHECK(mover->id == 9 && mover->gait == game::Gait::Run && mover->pair.b == 2);
    """, language="c++")


def test_cxx_strings_and_vectors_cook_in_a_plain_form(bare):
    bare.header("#include <string>\n#include <vector>\n/// @component\n"
                'struct Sign { std::string text = "hi"; std::vector<int> marks; };')
    assert root_components(bare.root_with(Sign={"marks": [1, 2]}))["Sign"] == {"text": "hi", "marks": [1, 2]}
    compile_and_run(bare, "sample.prefab.json", "CHECK(pc_world_get(world, root, PC_TYPE_Sign));", language="c++")


@needs_glm
def test_a_games_own_transform_with_foreign_types_takes_the_built_ins_place(bare):
    bare.header("""
        #include <glm/gtc/quaternion.hpp>
        enum class Handle : uint64_t {};
        /// @builtin Transform
        struct Pose { glm::quat rotation; glm::dvec3 position; };
        /// @component
        struct Link { Handle to; };""", name="c.hpp", defines=["GLM_FORCE_QUAT_DATA_WXYZ"],
                foreign_types={"glm::quat": "quaternion", "glm::dvec3": "vector", "Handle": "entity"})
    bare.prefab("a", prefab=bare.car(), components={"Link.to": "tire"})
    assert bare.dump("a.prefab.json")["tire"]["world"][3] == 3
    compile_and_run(bare, "a.prefab.json", """
        pc_entity tire = pc_instance_find(context, instance, "tire");
        const auto *pose = static_cast<const Pose *>(pc_world_get(world, tire, PC_TYPE_Transform));
        CHECK(pose->position.x == 3 && pose->rotation.w == 1);
        CHECK(static_cast<const Link *>(pc_world_get(world, root, PC_TYPE_Link))->to == Handle(tire));
    """, language="c++", flags=["-DGLM_FORCE_QUAT_DATA_WXYZ"])


def test_a_games_component_hides_a_built_in_of_its_name(bare):
    bare.header("/// @component\nstruct Light { int lumens; };")
    assert root_components(bare.root_with(Light={"lumens": 3}))["Light"] == {"lumens": 3}
    assert [each["code"] for each in bare.run("dump", bare.car()).succeeds().warnings] == ["builtin-hidden"]


def test_each_platform_has_its_own_layout_and_defines(bare):
    bare.header("/// @component\nstruct S {\nchar c; long n;\n#ifdef WEB\nint extra;\n#endif\n};",
                platforms={"web": {"target": "wasm32-unknown-unknown", "defines": ["WEB"]}})
    assert [each["offset"] for each in described(bare, "S")["fields"]] == [0, 8]
    assert [each["offset"] for each in described(bare, "S", "--platform", "web")["fields"]] == [0, 4, 8]
    prefab = bare.prefab("a", components={"S.n": -5})
    assert bare.dump(prefab, "--platform", "web")["."]["components"]["S"] == {"c": 0, "n": -5, "extra": 0}
    assert (bare.root / "cooked/v1/web").is_dir() and not (bare.root / "cooked/v1/host").exists()
    bare.run("build", "--platform", "wbe").error("unknown-name", "web")


def test_include_folders_come_from_the_settings_and_the_command(bare):
    bare.write("one/size.h", "#define SIZE 2")
    bare.write("two/more.h", "")
    bare.header('#include "size.h"\n#include <more.h>\n/// @component\nstruct S { int a[SIZE + MORE]; };',
                include=["one"])
    assert bare.run("types").error("header-error", "more.h")["line"] == 3
    assert described(bare, "S", "-I", "two", "-DMORE=3")["size"] == 20


@pytest.mark.parametrize("member, code, words", [
    ("int *p;", "member-not-plain", ["p", "spawner"]),
    ("union { int a; float b; } u;", "member-not-plain", ["u"]),
    ("int bits : 3;", "member-not-plain", ["bits"]),
    ("flaot f;", "header-error", ["flaot"]),
    ("int n; ///< @default many", "wrong-type", ["S.n"]),
    ("int n; ///< @min 5 @max 1", "bad-type", ["min"]),
    ("int n; ///< @kind prefab", "bad-type", ["pc_asset"]),
])
def test_a_wrong_member_is_an_error_at_its_line(bare, member, code, words):
    bare.header(f"/// @component\nstruct S {{\n{member}\n}};")
    error = bare.run("types").error(code, *words)
    assert (error["file"], error["line"]) == ("components.h", 4)


@pytest.mark.parametrize("member, cause", [
    ("int n; ///< @min 1", "no default"),
    ("float n[2]; ///< @max -0.5", "no default"),
    ("int n[2]; ///< @default [1, 9] @max 5", "its default"),
])
def test_a_field_that_starts_outside_its_range_warns_in_every_build(bare, member, cause):
    bare.header(f"/// @component\nstruct S {{\n{member}\n}};")
    bare.write("assets/a.prefab.json", {"precast": 1, "components": {"S": {}}})
    for command in ("types", "build", "build"):
        [warning] = bare.run(command).warnings
        assert (warning["code"], warning["file"], warning["line"]) == ("out-of-range", "components.h", 4)
        assert "S.n" in warning["message"] and cause in warning["message"]


def test_a_field_that_starts_in_its_range_or_at_a_written_zero_does_not_warn(bare):
    bare.header("""/// @component
        struct S {
            int inside;         ///< @default 1 @min 1
            int unset;          ///< @default 0 @min 1
            int8_t below[2];    ///< @default [-3, -1] @min -3 @max -1
            float edge[2];      ///< @default [0.1, 0] @min 0.1
            PC_LIST(int) empty; ///< @min 1
        };""")
    assert described(bare, "S") and not bare.run("types").warnings


@pytest.mark.parametrize("limit", ["0xff", "255u", "0xFFu"])
def test_a_limit_may_be_spelt_as_in_c(bare, limit):
    bare.header(f"/// @component\nstruct S {{ int n; /**< @max {limit} */ }};")
    bare.root_with(S={"n": 255}).succeeds()
    bare.root_with(S={"n": 256}).error("out-of-range", "255")


def test_defaults_do_not_each_cost_as_much_as_their_header(bare):
    fields = "".join(f"    int n{number}; ///< {'Some words. ' * 8} @default 1\n" for number in range(10))
    bare.header("".join(f"/// @component\nstruct S{number} {{\n{fields}}};\n" for number in range(300)))
    bare.prefab("level", components={"S299": {}})
    bare.build()
    program.output_of(*program.within_memory(64), program.built("bin/precast"), "why", "level.prefab.json", ".",
                      "S299.n9", cwd=bare.root, env=bare.environment())


def test_a_misspelt_annotation_warns(bare):
    bare.header("/// @component\nstruct S { int n; /**< @defualt 3 */ };")
    assert [each["code"] for each in bare.run("types").warnings] == ["annotation-misspelt"]


@pytest.mark.parametrize("types, words", [
    ([{"name": "A", "fields": [field("x", "flaot")]}], ["float"]),
    ([{"name": "A", "fields": [field("x", "A")]}], ["itself"]),
    ([{"name": "A", "fields": [field("x", "float[99999999]")]}], ["limit"]),
    ([{"name": "A"}, {"name": "A"}], ["two types"]),
    ([{"name": "A); evil("}], ["no name"]),
    ([{"name": "A", "kind": "enum", "values": [{"name": "X", "value": 0}, {"name": "Y", "value": 1, "was": ["X"]}]}],
     ["both X and Y", "ambiguous"]),
])
def test_a_wrong_types_file_is_an_error(bare, types, words):
    bare.write("game.types.json", {"types": types})
    assert bare.run("types").error("bad-type", *words)["file"] == "game.types.json"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_header_as_windows_saves_it_reads_like_a_clean_one(town, encoding):
    clean = town.run("types")["types"]
    town.write("components.h", (town.root / "components.h").read_text().replace("\n", "\r\n").encode(encoding))
    assert town.run("types")["types"] == clean


def test_a_pattern_lists_types_with_their_parts(town):
    assert [each["name"] for each in town.run("types", "health")["types"]] == ["Team", "Health"]
    assert "max: float = 100" in town.run_text("types", "H*").stdout
    assert town.run("types", "Helth").warnings[0]["code"] == "pattern-matches-nothing"


def test_the_schema_accepts_the_example_and_refuses_mistakes(town):
    schema = json.loads(town.run_text("types", "--schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in town.root.glob("assets/**/*.json"):
        validator.validate(json.loads(path.read_text()))
    for components in ({"Helth": {}}, {"Health": {"mx": 1}}, {"Health.max": "x"}, {"Health": {"team": "TEAM_X"}}):
        assert not validator.is_valid({"precast": 1, "entities": {"a": {"components": components}}})


def test_an_unchanged_header_is_not_written_again(town):
    town.run("types", "--header", "-o", "out/types.h").succeeds()
    stamp = (town.root / "out/types.h").stat()
    town.run("types", "--header", "-o", "out/types.h").succeeds()
    assert (town.root / "out/types.h").stat().st_ino == stamp.st_ino
    assert '#include "../components.h"' in (town.root / "out/types.h").read_text()


def test_the_built_in_types_match_their_header():
    fresh = program.output_of(program.ROOT / "tools/builtin_types.sh", program.built("bin/precast"))
    assert fresh == (program.ROOT / "src/types/builtin.types.json").read_text()


@pytest.mark.parametrize("before, member, expected", [
    ("", "/// @default 6\nalignas(16) float v;", 6),
    ("", "/// @default 6\n[[maybe_unused]]\nfloat v;", 6),
    ("", "/// @default 6\n#ifdef __cplusplus\nfloat v;\n#endif", 6),
    ("", "/** @default 6\n * From sounds/*.wav */\nfloat v;", 6),
    ("", "float v; ///< Metres (@default 6).", 6),
    ("", "float v; ///< @default 6 - or more", 6),
    ("", "Z() : v(6) {}\nfloat v;", 6),
    ("#define FIELD(t, n, x) t n = x", "FIELD(float, v, 6.f);", 6),
    ("#define ROW(n) int n[2]", "ROW(v);", [0, 0]),
    ("template <class T> struct R { T lo = 6; };", "R<float> v;", {"lo": 6}),
    ("struct C { C(float r = 6) : r(r) {} float r; };", "C v{};", {"r": 6}),
    ("struct V { float x, y, z; V(float x = 0, float y = 0, float z = 1) : x(x), y(y), z(z) {} };", "V v{6};",
     {"x": 6, "y": 0, "z": 1}),
])
def test_a_default_is_found_wherever_cxx_puts_it(bare, before, member, expected):
    bare.header(f"{before}\n#define API\n/// @component\n#pragma pack(push, 16)\nAPI struct Z {{\n{member}\n}};",
                "c.hpp")
    result = bare.root_with(Z={})
    assert root_components(result)["Z"]["v"] == expected and not result.warnings


@pytest.mark.parametrize("text, code", [
    ("struct Z { Z() { v = 6; } float v; };", "default-unknown"),
    ("struct Z { pc_asset v = 6; };", "bad-annotation"),
    ("struct Z { int v; /**< @default 10 * 60 */ };", "wrong-type"),
    ("struct Z { pc_asset v; /**< @kind prefb */ };", "annotation-misspelt"),
])
def test_what_cannot_be_understood_is_never_taken_for_zero(bare, text, code):
    bare.header(f"/// @component\n{text}", "c.hpp")
    assert [each["code"] for each in bare.run("types").diagnostics] == [code]


def test_an_alias_of_a_template_can_be_a_component(bare):
    bare.header("template <class T> struct R { T lo = 1; };\n/// @component\nusing Z = R<float>;", "c.hpp")
    assert root_components(bare.root_with(Z={}))["Z"] == {"lo": 1}


def test_a_stand_ins_field_under_another_name_warns_until_it_has_was(bare):
    bare.header("/// @builtin Transform\nstruct Xf { float pos[3]; };")
    assert bare.run("types").warnings[0]["code"] == "field-never-filled"
    bare.edit("components.h", "pos[3];", "pos[3]; /**< @was position */")
    result = bare.root_with(Transform={"position": [4, 5, 6]})
    assert root_components(result)["Transform"] == {"pos": [4, 5, 6]} and result["entities"][0]["world"][3] == 4


@needs_glm
def test_a_matrix_of_foreign_vectors_is_plain_data(bare):
    bare.header("#include <glm/glm.hpp>\n/// @component\nstruct Z { glm::mat4 m; };", "c.hpp")
    assert described(bare, "Z")["size"] == 64


def test_a_header_with_cr_alone_names_the_cause(town):
    town.edit("components.h", "\n", "\r")
    town.run("types").error("header-error", "CR")
