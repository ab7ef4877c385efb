import json
import random
import re

import jsonschema
import pytest

from support import program, schemas
from support.project import assert_like_a_clean_build

SCHEMA = "schemas/s.json"
DOCUMENT = "assets/d.json"


def text_of(content):
    return content if isinstance(content, str) else json.dumps(content, indent=2)


def hold(project, schema, document):
    """Text is written as it is."""
    project.settings(rules=[{"match": "d.json", "schema": SCHEMA}])
    project.write(SCHEMA, text_of(schema))
    project.write(DOCUMENT, text_of(document))
    return project.run("build")


def misfits(result):
    assert {each["code"] for each in result.errors} <= {"schema-mismatch"}, result.errors
    return sorted({each["file"] for each in result.errors})


@pytest.mark.parametrize("seed", [1, 2])
def test_verdicts_are_those_of_python_jsonschema(bare, seed):
    chance = random.Random(seed)
    expected, rules, words = {}, [], set()
    for index in range(200):
        schema = schemas.whole_schema(chance)
        words |= set(re.findall(r'"([$\w]+)":', json.dumps(schema["allOf"])))
        bare.write(f"schemas/{index}.json", schema)
        rules.append({"match": f"{index}/*", "schema": f"schemas/{index}.json"})
        for number in range(8):
            document, path = schemas.value(chance), f"assets/{index}/{number}.json"
            bare.write(path, json.dumps(document, ensure_ascii=number % 2 == 0))
            expected[path] = jsonschema.Draft7Validator(schema).is_valid(document)
    found = set()
    # A build shows only so many errors.
    for start in range(0, len(rules), 50):
        bare.settings(rules=rules[start:start + 50])
        found |= set(misfits(bare.run("check")))
    assert [path for path, fits in expected.items() if fits == (path in found)] == []
    assert 0.25 < len(found) / len(expected) < 0.75
    assert words >= set(jsonschema.Draft7Validator.VALIDATORS) - {"format"}


@pytest.mark.parametrize("schema, document, message, column", [
    ({"items": {"type": ["integer", "null"]}}, "[1.0, 1.5]", "this item must be a whole number or null, not 1.5", 7),
    ({"enum": ["red", "blue"]}, '"bleu"', 'must be one of "red", "blue", not "bleu"; did you mean "blue"?', 1),
    ({"properties": {"hp": {"minimum": 0}}}, '{"hp": -5}', '"hp" must be at least 0, not -5', 8),
    ({"maxLength": 1}, '"😀\\ud83d\\ude00"', "the document must have at most 1 character, not 2", 1),
    ({"required": ["a", "b"]}, '{"a": 1}', 'the document must have "b"', 1),
    ({"dependencies": {"a": ["b"]}}, '{"a": 1}', 'must have "b", since it has "a"', 1),
    ({"properties": {"name": True}, "additionalProperties": False}, '{"nmae": 1}',
     'the key "nmae" is not allowed here; did you mean "name"?', 2),
    ({"propertyNames": {"pattern": "^a"}}, '{"a": 1, "b": 2}', 'the key "b" must be text that matches "^a"', 10),
    ({"uniqueItems": True}, '[{"a": 1, "b": 2}, {"b": 2.0, "a": 1}]', "repeats item 1", 20),
    ({"oneOf": [True, False, True]}, "1", "but fits 1 and 3", 1),
    ({"anyOf": [{"type": "null"}, {"required": ["a"]}]}, "{}", 'choice 2, at line 1: the document must have "a"', 1),
])
def test_an_error_says_where_and_what_was_expected(bare, schema, document, message, column):
    result = hold(bare, schema, document)
    error = result.error("schema-mismatch", message, f"schema: {SCHEMA}:")
    assert (len(result.errors), error["file"], error["line"], error["column"]) == (1, DOCUMENT, 1, column)


@pytest.mark.parametrize("schema, fitting, other", [
    ('{"maximum": 18446744073709551616}', "18446744073709551616", "18446744073709551617"),
    ('{"const": 9007199254740993}', "90071992547409.93e2", "9007199254740992"),
    ('{"multipleOf": 0.1}', "0.3", "0.35"),
    ('{"multipleOf": 0.0625}', "1e300", "1e-300"),
    ('{"multipleOf": 7}', "7" * 40, "7" * 39 + "8"),
    ('{"exclusiveMinimum": 0}', "1e-400", "-0.0"),
    ('{"minimum": -0.05}', "-5e-2", "-0.051"),
    ('{"type": "integer"}', "1.50e1", "15e-1"),
    ('{"uniqueItems": true}', "[1, true, 0, false, [1], [true], [], {}, null]", "[0, -0.0]"),
    ('{"pattern": "^a$"}', '"a"', '"a\\n"'),
    ('{"pattern": "^\\\\d$"}', '"3"', '"٣"'),
    ('{"pattern": "^\\\\p{Lu}[^]\\\\u{1F600}$"}', '"É\\n😀"', '"é\\n😀"'),
    ('{"$id": "urn:x", "items": {"$ref": "urn:x#"}, "type": "array"}', "[[]]", "[[1]]"),
])
def test_numbers_are_exact_and_patterns_are_ecma_262s(bare, schema, fitting, other):
    assert hold(bare, schema, fitting).diagnostics == []
    assert misfits(hold(bare, schema, other)) == [DOCUMENT]


@pytest.mark.parametrize("schema, code, words", [
    ("{", "json-syntax", ""),
    ([], "bad-schema", "not a list"),
    ({"properties": {"a": "string"}}, "bad-schema", "a schema is an object"),
    ({"type": "strnig"}, "unknown-name", '"string"'),
    ({"required": True}, "wrong-type", '"required" must be a list'),
    ({"exclusiveMinimum": True}, "wrong-type", "a number"),
    ({"minItems": -1}, "bad-schema", "0 or more"),
    ({"multipleOf": 0}, "bad-schema", "more than 0"),
    ({"anyOf": []}, "bad-schema", "one or more"),
    ({"pattern": "(a"}, "bad-schema", "parenthesis"),
    ({"$schema": "https://json-schema.org/draft/2020-12/schema"}, "bad-schema", "2020-12"),
    ({"definitions": {"unused": {"prefixItems": []}}}, "bad-schema", '"prefixItems"'),
    ({"$ref": "#/definitions/vectro", "definitions": {"vector": {}}}, "bad-schema", 'did you mean "vector"'),
    ({"$ref": "#name"}, "bad-schema", '"#name"'),
    ({"$ref": "other.json"}, "file-missing", "schemas/other.json"),
    ({"$ref": "S.json"}, "wrong-case", SCHEMA),
    ({"$ref": "../../outside.json"}, "bad-schema", "outside the project"),
    ({"$ref": "%2e%2e/..%5coutside.json"}, "bad-schema", "outside the project"),
    ({"$ref": "https://schemas.invalid/a.json"}, "bad-schema", "fetches no schema"),
    ({"$ref": "#"}, "bad-schema", "never end"),
    ({"items": {"anyOf": [True, {"not": {"$ref": "s.json#/items"}}]}}, "bad-schema", "never end"),
    ({"$ref": "#/$defs/0", "$defs": {str(i): {"$ref": f"#/$defs/{i + 1}"} if i < 2000 else {} for i in range(2001)}},
     "limit-exceeded", "deep"),
], ids=lambda each: each if isinstance(each, str) else "")
def test_a_bad_schema_is_reported_once_in_its_own_file(bare, schema, code, words):
    (bare.root.parent / "outside.json").write_text("{}")
    hold(bare, schema, "1")
    bare.write("assets/e.json", "2")
    bare.settings(rules=[{"match": "*.json", "schema": SCHEMA}])
    result = bare.run("build")
    assert (result.error(code, words)["file"], len(result.errors)) == (SCHEMA, 1)


@pytest.mark.parametrize("schema, words", [
    ({"format": "date", "items": {"format": "uri"}}, '"format" is not checked'),
    ({"requird": ["a"]}, 'did you mean "required"'),
    ({"$ref": "#/$defs/a", "type": "null", "$defs": {"a": True}}, '"type" has no effect beside "$ref"'),
    ({"items": {"$id": "elsewhere/"}}, 'inner "$id"'),
])
def test_a_keyword_without_effect_is_a_warning_in_every_build(bare, schema, words):
    for result in hold(bare, schema, "{}"), bare.run("build"), bare.run("check"):
        warning, = result.diagnostics
        assert (warning["code"], warning["severity"], warning["file"]) == ("keyword-ignored", "warning", SCHEMA)
        assert words in warning["message"]


@pytest.mark.parametrize("keyword", ["anyOf", "allOf", "oneOf"])
def test_a_schema_with_exponentially_many_paths_gets_its_answer(bare, keyword):
    levels = {str(i): {keyword: [{"$ref": f"#/$defs/{i + 1}"}] * 2} for i in range(200)}
    result = hold(bare, {"$ref": "#/$defs/0", "$defs": {**levels, "200": {"type": "null"}}}, "1")
    assert [each["code"] for each in result.errors] == ["schema-mismatch"]


def test_a_pattern_that_would_never_end_is_stopped_even_under_a_not(bare):
    result = hold(bare, {"not": {"pattern": "^(a+)+$"}}, f'"{"a" * 200}b"')
    assert result.error("limit-exceeded", "pattern", SCHEMA)["file"] == DOCUMENT


def test_large_and_deep_documents_are_checked(bare):
    assert hold(bare, {"uniqueItems": True}, json.dumps([[i] for i in range(200000)] + [[7]])).error(
        "schema-mismatch", "item 8")
    assert hold(bare, {"type": "array", "items": {"$ref": "#"}}, "[" * 250 + "1" + "]" * 250).error(
        "schema-mismatch")["column"] == 251


def test_files_may_be_saved_as_all_others_are(bare):
    hold(bare, {}, {})
    bare.write(SCHEMA, '// Ours.\r\n{\r\n"items": {"const": "é"},\r\n}'.encode("utf-16"))
    bare.write(DOCUMENT, '["é", // Fine.\r\n"e",]'.encode("utf-8-sig"))
    assert bare.run("build").error("schema-mismatch", f"{SCHEMA}:3")["line"] == 2


def test_rules_add_up_and_null_clears_them(bare):
    for key in "abc":
        bare.write(f"{key}.json", {"required": [key]})
    for name in "one", "two", "three":
        bare.write(f"assets/{name}.json", {})
    bare.settings(platforms={"web": {}}, rules=[
        {"match": "*", "schema": "a.json"}, {"match": "t*", "schema": ["a.json", "b.json"]},
        {"match": "three.json", "schema": None}, {"match": "*", "schema": "c.json", "platform": "web"}])
    assert sorted((each["file"][7:], each["message"][-2]) for each in bare.run("build").errors) == [
        ("one.json", "a"), ("two.json", "a"), ("two.json", "b")]
    assert "assets/three.json" in misfits(bare.run("build", "--platform", "web"))


def test_a_missing_schema_is_reported_at_its_rule(bare):
    hold(bare, {}, {})
    (bare.root / SCHEMA).unlink()
    error = bare.run("build").error("file-missing", SCHEMA)
    assert (error["file"], error["line"]) == ("precast.json", bare.line_of("precast.json", SCHEMA))
    bare.write(SCHEMA, {})
    assert bare.run("build").diagnostics == []


@pytest.fixture
def level(project):
    """A level that reaches every kind of JSON asset but the plain file. Nothing fits the schema."""
    project.write(SCHEMA, {"required": ["absent"]})
    project.write("assets/copied.json", {})
    project.write("assets/plain.json", {})
    project.data("base", type="Weapon", values={})
    needs = {"later": project.data("sword", type="Weapon", base="base.asset.json", values={})}
    project.prefab("level", components={"Bag": needs}, entities={
        "a": {"prefab": project.prefab("nested"), "components": {"Bag": {"later": "copied.json"}}}})
    project.settings(rules=[{"match": "copied.json", "copy": True}, {"match": "*.json", "schema": SCHEMA}])
    return project


def test_every_command_holds_every_kind_of_asset(level):
    reached = [f"assets/{stem}.json" for stem in ("base.asset", "copied", "level.prefab", "nested.prefab",
                                                  "sword.asset")]
    for command in ["build", "level.prefab.json"], ["pack", "level.prefab.json", "-o", "game.pack"]:
        assert misfits(level.run(*command)) == reached
    for command in ["check"], ["build"], ["pack", "-o", "game.pack"]:
        assert misfits(level.run(*command)) == sorted([*reached, "assets/plain.json"])
    for command in ["plain.json"], ["copied.json"], ["--only", "level.prefab.json"]:
        assert misfits(level.run("build", *command)) == [f"assets/{command[-1]}"]
    assert not (level.root / "game.pack").exists()


def test_a_syntax_error_is_reported_once(level):
    level.write(SCHEMA, {})
    level.write("assets/level.prefab.json", "{")
    assert [each["code"] for each in level.run("build").errors] == ["json-syntax"]


def test_only_a_change_to_the_asset_or_its_schemas_checks_it_again(level):
    level.write(SCHEMA, {"$ref": "parts/common.json#/definitions/all"})
    level.write("schemas/parts/common.json", {"definitions": {"all": {"maxProperties": 9}}})
    level.build()
    assert level.build()["built"] == 0
    level.write("schemas/unused.json", {})
    level.edit("precast.json", '"rules"', '"orphans": "error", "rules"')
    assert level.build()["built"] == 0
    level.write("assets/plain.json", {"a": 1})
    assert level.build()["built"] == 1
    for path in SCHEMA, "schemas/parts/common.json":
        level.edit(path, "{\n  \"", '{"title": "Ours", "')
        assert level.build()["built"] == 6
    assert "schemas/parts/common.json" in level.run_text("deps", "level.prefab.json").stdout
    level.edit("schemas/parts/common.json", "9", "0")
    assert len(misfits(level.run("build"))) == 5
    assert_like_a_clean_build(level)
    level.settings(rules=[{"match": "copied.json", "copy": True}])
    assert level.build().diagnostics == level.build("level.prefab.json").diagnostics == []
    level.edit("precast.json", '"copy"', f'"schema": "{SCHEMA}", "copy"')
    level.write("assets/copied.json", {"a": 1})
    assert misfits(level.run("build", "level.prefab.json")) == ["assets/copied.json"]


def test_the_manual_names_every_keyword():
    page = (program.ROOT / "docs/schemas.md").read_text()
    names = re.findall(r'^    \{"(.+?)",', (program.ROOT / "src/json/schema_keywords.c").read_text(), re.M)
    assert set(names) >= set(jsonschema.Draft7Validator.META_SCHEMA["properties"])
    assert [name for name in names if f"`{name}`" not in page] == []
