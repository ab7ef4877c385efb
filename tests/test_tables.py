"""Tables from text files: headers, cells, references, builds and the runtime. test_workbooks.py has the rest."""
import csv
import io

import pytest

from support import game, program

PLAIN = "id,title,damage,weight\nsword,Épée,12,1.5\nbow,Bow,,0.75\n"
PLAIN_VALUES = {"sword": ("Épée", 12, 1.5), "bow": ("Bow", 5, 0.75)}


def text_of(*rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("content", [
    PLAIN,
    PLAIN.encode("utf-8-sig"),
    PLAIN.encode("cp1252"),
    PLAIN.replace(",", "\t").encode("utf-16"),
    PLAIN.encode("utf-16-be"),
    PLAIN.replace("\n", "\r\n").strip(),
    PLAIN.replace("\n", "\r"),
    PLAIN.replace(",", ";").replace(".", ","),
    PLAIN.replace(",", " | "),
    "sep=^\n" + PLAIN.replace(",", "^"),
    "Weapons, by id; v2\n\n,,,\n" + PLAIN.replace("\nbow", "\n,,,\n\n# ranged\nid,title,damage,weight\nbow") + ",,,\n",
    ',ID , "Label",Damage,Weight (kg),#notes,\n,sword,Épée,12.0,"1.5",x,\n,\u00a0bow ,Bow, ,75%\n',
], ids=range(12))
def test_a_file_reads_the_same_however_it_is_saved(armoury, content):
    assert armoury.values(content, "title", "damage", "weight") == PLAIN_VALUES
    assert not armoury.run("build").diagnostics


def test_rows_keep_their_order_and_text_stays_as_it_is(armoury):
    titles = {"z": ' a, "b"; ', "a": "two\nlines", "#1": "=1+1", "m/n": "007"}
    rows = armoury.values(text_of(["id", "title"], *titles.items()).replace("two\n", "two\r\n"), "title")
    assert list(rows.items()) == list(titles.items())
    assert armoury.values('id\ttitle\na\t"Big" one\nb\t="007"', "title", extension="tsv") == {
        "a": '"Big" one', "b": "007"}
    assert armoury.values("id,title\n", "title") == {}


@pytest.mark.parametrize("header, cell, name, value", [
    ("Two Handed", "Yes", "two_handed", True),
    ("two-handed?", "WAHR", "two_handed", True),
    ("crit_chance", "12.5 %", "critChance", 0.125),
    ("team", "red", "team", "TEAM_RED"),
    ("team", "Team Red", "team", "TEAM_RED"),
    ("team", "1", "team", "TEAM_RED"),
    ("senses", "sees | HEARS", "senses", ["SEES", "HEARS"]),
    ("senses", "2", "senses", ["HEARS"]),
    ("serial", "18446744073709551615", "serial", 2**64 - 1),
    ("serial", "9,007,199,254,740,993.00", "serial", 2**53 + 1),
    ("serial", "0xff", "serial", 255),
    ("damage", "(1,200)", "damage", -1200),
    ("damage", "\u22123", "damage", -3),
    ("damage", "12,34,567", "damage", 1234567),
    ("weight", "$1,234.50", "weight", 1234.5),
    ("weight", "1\u202f234,5 €", "weight", 1234.5),
    ("weight", "1'234.5", "weight", 1234.5),
    ("weight", "1.125", "weight", 1.125),
    ("weight", "1,234E+03", "weight", 1234),
    ("weight", "-.5", "weight", -0.5),
    ("code", "abc", "code", "abc"),
    ("grip", "(1, 2.5, 3)", "grip", [1, 2.5, 3]),
    ("grip", "1,5 2 3", "grip", [1.5, 2, 3]),
    ("grip", "1,2,3", "grip", [1, 2, 3]),
    ("grip.y", "2", "grip", [0, 2, 0]),
    ("Grip Z", "2", "grip", [0, 0, 2]),
    ("grip[0]", "2", "grip", [2, 0, 0]),
    ("turn", "0 180 0", "turn", pytest.approx([0, 1, 0, 0], abs=1e-6)),
    ("turn.euler.x", "180", "turn", pytest.approx([1, 0, 0, 0], abs=1e-6)),
    ("Stats Reach", "3", "stats", {"speed": 1, "reach": 3}),
    ("stats", '{"reach": 3}', "stats", {"speed": 1, "reach": 3}),
    ("levels", "1,5; 2", "levels", [1.5, 2]),
    ("levels", "[1,\n 2]", "levels", [1, 2]),
    ("levels", "1,2", "levels", [1, 2]),
    ("tags", "sharp, very old", "tags", ["sharp", "very old"]),
    ("tags", "a, b|c", "tags", ["a, b", "c"]),
    ("parts.gem.count", "2", "parts", [{"name": "gem", "count": 2}]),
    ("parts.1.name", "gem", "parts", [{"name": "gem", "count": 1}]),
    ("upgrade", "#row/a", "upgrade", "weapons.csv#row/a"),
    ("extra", "12", "extra", 12),
    ("extra", "twelve", "extra", "twelve"),
])
def test_a_cell_holds_every_kind_of_field(armoury, header, cell, name, value):
    assert armoury.values(text_of(["id", header], ["a", cell]), name) == {"a": value}


def test_columns_of_one_field_come_together_in_any_order(armoury):
    content = "tags 2,stats.reach,id,parts.1.count,tags 1,parts.0.name,stats.speed,parts.1.name\n"
    content += "b,2,k,7,a,p,3,q\nb,,m\n"
    assert armoury.values(content, "tags", "stats", "parts") == {
        "k": (["a", "b"], {"speed": 3, "reach": 2}, [{"name": "p", "count": 1}, {"name": "q", "count": 7}]),
        "m": (["b"], {"speed": 1, "reach": 0}, [])}
    assert armoury.values(",Grip,,Stats\nid,x,y,speed\na,1,2,3\n", "grip", "stats") == {
        "a": ([1, 2, 0], {"speed": 3, "reach": 0})}


@pytest.mark.parametrize("header, cell, code, words", [
    ("damage", "lots", "wrong-type", ["Weapon.damage", "whole number"]),
    ("damage", "1.5", "wrong-type", ["whole number"]),
    ("damage", "-10000", "out-of-range", ["at least"]),
    ("weight", "1,23,4", "wrong-type", ["a number"]),
    ("weight", "NaN", "wrong-type", ["a number"]),
    ("weight", "1e999", "out-of-range", ["too large"]),
    ("weight", "1,234", "ambiguous-value", ['"decimal"']),
    ("serial", "18446744073709551616", "out-of-range", []),
    ("serial", "1.23457E+11", "ambiguous-value", ["as text"]),
    ("team", "TEAM_REB", "unknown-name", ["TEAM_RED"]),
    ("senses", "SEES, SMELLS", "unknown-name", ["SMELLS"]),
    ("two_handed", "maybe", "wrong-type", ["true or false"]),
    ("code", "long", "out-of-range", ["3 bytes"]),
    ("grip", "1 2", "wrong-type", ["3 numbers"]),
    ("title", "#DIV/0!", "bad-table", ["formula"]),
    ("owner", "someone", "wrong-type", ["no entities"]),
    ("model", "#row/first", "wrong-asset-kind", ["prefab"]),
    ("upgrade", "#row/frist", "override-orphaned", ["weapons.csv#row/first"]),
])
def test_a_bad_cell_is_named(armoury, header, cell, code, words):
    content = text_of(["Two\nlines"], ["id", "stats.reach", header], ["first", 1], ["second", 2, cell])
    result = armoury.table(content)
    error = result.error(code, "cell C4", *words)
    assert (error["file"], error["line"], error["column"]) == ("assets/weapons.csv", 5, 10)
    assert len(result.errors) == 1 and not armoury.cooked_file("weapons.csv").exists()


@pytest.mark.parametrize("content, code, words", [
    ("", "bad-table", ["empty"]),
    ("idd,damage\na,1\n", "bad-table", ['"id"', '"idd"']),
    ("id,damge\na,1\n", "unknown-field", ["B1", 'did you mean "damage"']),
    ("id,grip 1,grip 2,grip 3\na,1,2,3\n", "unknown-field", ["D1"]),
    ("id,stats.sped\na,1\n", "unknown-field", ["B1"]),
    ("id,damage,Damage\na,1,2\n", "set-twice", ["B1", "C1"]),
    ("id,grip.x,grip\na,1,2\n", "set-twice", ["B1", "C1"]),
    ("id,damage\na,1\nb,2\na ,3\n", "duplicate-key", ["A4", "A2"]),
    ("id,damage\n,1\n", "bad-table", ["A2", "no key"]),
    ('id,damage\n"a\nb",1\n', "bad-key", ["A2"]),
    ("id,weight\na,1,5\n", "bad-table", ["C2", "more cells"]),
    ('id,title\na,"open\nb,c\n', "bad-table", ["B2", "never closed"]),
    ('id,title\na,"x"y\n', "bad-table", ["B2", "double each quote"]),
    ("id;levels\na;1,5\n", "ambiguous-value", ["B2", "between items"]),
    (b"\x89PNG\r\n\x1a\n\0\0\0", "wrong-format", ["PNG"]),
    ("<!DOCTYPE html><html><body>Sign in", "wrong-format", ["HTML"]),
    ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "lfs-pointer", []),
], ids=range(17))
def test_a_bad_file_says_why(armoury, content, code, words):
    armoury.table(content).error(code, *words)


def test_a_mark_that_could_be_either_is_settled_by_other_cells_or_the_rule(armoury):
    armoury.table("id;weight\na;1.234\n").error("ambiguous-value", "B2", "1.234")
    assert armoury.values("id;weight\na;1.234\nb;0,5\n", "weight") == {"a": 1234, "b": 0.5}
    assert armoury.values("id;weight\na;1.234\nb;0.5\n", "weight") == {"a": 1.234, "b": 0.5}
    armoury.table("id,weight\na,1.234\nb,0.5\nc,\"0,5\"\n").error("ambiguous-value", "B2")
    assert armoury.values("id;damage\na;1.234\n", "damage") == {"a": 1234}
    for mark, value in (",", 1234), (".", 1.234):
        armoury.rule(decimal=mark)
        assert armoury.values("id;weight\na;1.234\n", "weight") == {"a": value}
    armoury.table("id;weight\na;1,5\n").error("wrong-type", "B2", "as the rule says")


def test_other_columns_are_left_out_with_a_warning_unless_they_are_ignored(armoury):
    content = "id,Designer notes,,damage\na,#REF!,x,1\nb,,y,2\n"
    warnings = armoury.table(content).succeeds().warnings
    assert [(each["code"], each["message"][:7]) for each in warnings] == [
        ("table-part-skipped", "cell B1"), ("table-part-skipped", "cell C2")]
    armoury.rule(ignore=["Designer*", "damage"])
    result = armoury.table(content.replace("x", "").replace("y", "")).succeeds()
    assert not result.diagnostics and result["rows"]["a"]["damage"] == 5


def test_a_last_row_of_sums_is_left_out_with_a_warning(armoury):
    result = armoury.table("id,damage\na,1\nb,2\nTotal:,3\n").succeeds()
    assert list(result["rows"]) == ["a", "b"] and "cell A4" in result.warnings[0]["message"]
    assert list(armoury.values("id,damage\ntotal,1\nb,2\n", "damage")) == ["total", "b"]


@pytest.mark.parametrize("rows, keys, cells", [
    ("Total,3\n\n# note\n", "a", ["A3"]),
    ("Total,3\nAverage,1.5\nMax,2\nby Design\n", "a", ["A3", "A4", "A5", "A6"]),
    ("Total,3\nb,2\n", "a Total b", ["A3"]),
    ("\nestimated\n", "a estimated", ["A4"]),
    ("b\n", "a b", []),
    ("\nb,2\n", "a b", []),
    ("#FF0000,1\n#00FF00,2\n//b,3\n# note\n", "a #00FF00", ["A3"]),
])
def test_a_row_that_may_not_be_data_gets_a_warning(armoury, rows, keys, cells):
    result = armoury.table("id,damage\na,1\n" + rows).succeeds()
    assert list(result["rows"]) == keys.split()
    assert [each["message"][5:7] for each in result.warnings] == cells


@pytest.mark.parametrize("name, cell, decimal, value", [
    ("turn", "0 180,0 0", ",", pytest.approx([0, 1, 0, 0], abs=1e-6)),
    ("turn", "0 22,5 0", None, None),
    ("turn", "0,22,5,0", ",", None),
    ("turn", "0,0,0,1", None, [0, 0, 0, 1]),
    ("grip", "100,200,300", None, [100, 200, 300]),
    ("costs", "500, 1,200, 2,000", None, [500, 1200, 2000]),
    ("costs", "1,2,3", None, [1, 2, 3]),
    ("costs", "1,200|", None, [1200]),
    ("costs", "1,200", None, None),
    ("costs", "500,1,200,2,000", None, None),
    ("costs", "1 200, 500", None, None),
    ("levels", "1,200.5, 2.5", None, [1200.5, 2.5]),
    ("levels", "1.200,5 2,5", ",", [1200.5, 2.5]),
    ("levels", "1,200.5", ".", None),
])
def test_commas_among_numbers_are_read_rightly_or_refused(armoury, name, cell, decimal, value):
    armoury.rule(**({"decimal": decimal} if decimal else {}))
    content = text_of(["id", name], ["a", cell])
    if value is None:
        armoury.table(content).error("ambiguous-value", "B2")
    else:
        assert armoury.values(content, name) == {"a": value}


def test_words_in_brackets_are_part_of_a_name_before_they_are_a_remark(armoury):
    content = "id,Damage (min),Damage (hp),Parts (JSON)\na,1,2,[]\n"
    assert armoury.values(content, "damage_min", "damage", "parts") == {"a": (1, 2, [])}


@pytest.mark.parametrize("options", [[], ["--strict"]])
def test_a_fault_in_a_base_row_is_reported_once_at_its_cell(armoury, options):
    armoury.write("assets/weapons.csv", "id,model\na,weapon.wav\n")
    derived = armoury.data("derived", type="Weapon", base="weapons.csv#row/a")
    for targets in [derived], []:
        result = armoury.run("build", *options, *targets)
        missing, = [each["message"] for each in result.diagnostics if each["code"] == "asset-missing"]
        assert "cell B2" in missing and "did you mean" not in missing


def test_a_title_that_is_a_fields_name_groups_no_columns(armoury):
    assert armoury.values("Parts\nid,damage\na,1\n", "id", "damage", "parts") == {"a": ("a", 1, [])}


def test_a_pack_ships_a_row_and_the_runtime_survives_a_damaged_table(armoury):
    armoury.write("assets/weapons.csv", "id,tags\na,x|y\nb,z\n")
    level = armoury.prefab("level", components={"Armed": {"weapon": "weapons.csv#row/a", "all": "weapons.csv"}})
    armoury.build()
    program.output_of(program.built("unit/strain_runtime"), level, cwd=armoury.root)
    assert "weapons.csv#row/a" in armoury.run_text("pack", level, "-o", "game.pack", "--list").stdout


def test_the_key_may_be_a_number_an_enum_or_no_field(armoury):
    for key, cell, expected in ("damage", "007", "7"), ("team", "red", "TEAM_RED"), ("Short name", "x y", "x y"):
        armoury.rule(key=key)
        assert armoury.values(f"title,{key.upper()}\nT,{cell}\n", "title") == {expected: "T"}


def test_rules_add_up_and_take_only_spreadsheets(armoury):
    armoury.settings(rules=[{"match": "*weapons.*", "table": {"row": "Weapon"}},
                            {"match": "*.dat", "table": {"row": "Weapon", "separator": ":"}},
                            {"match": "*.csv", "table": {"decimal": ","}}, {"match": "*.txt", "table": False}])
    for name in "weapons.wav", "weapons.txt", "~$weapons.xlsx":
        armoury.write(f"assets/{name}", b"\0\0")
    armoury.prefab("weapons")
    assert armoury.values("id;weight\na;1,234\n", "weight") == {"a": 1.234}
    assert armoury.values("id:damage\na:1\n", "damage", extension="dat") == {"a": 1}
    armoury.build()
    assert len(armoury.cooked()) == 3
    armoury.write("assets/other.csv", PLAIN)
    armoury.run("build").error("missing-key", '"row"')
    armoury.rule(row="Waepon")
    armoury.run("build").error("unknown-name", 'did you mean "Weapon"')
    armoury.rule(decimal=";")
    assert armoury.run("build").errors[0]["file"] == "precast.json"


def test_a_row_is_an_asset(armoury):
    armoury.table(PLAIN)
    armed = armoury.root_with(Armed={"weapon": "weapons.csv#row/bow", "all": "weapons.csv"}).succeeds()
    assert armed["entities"][0]["components"]["Armed"] == {"weapon": "weapons.csv#row/bow", "all": "weapons.csv"}
    assert armoury.run("dump", "weapons.csv#row/sword").succeeds()["value"]["damage"] == 12
    better = armoury.data("better", type="Weapon", base="weapons.csv#row/sword", values={"damage": 20})
    value = armoury.run("dump", better).succeeds()["value"]
    assert (value["damage"], value["weight"]) == (20, 1.5)
    armoury.run("dump", "weapons.csv#row/swrod").error("asset-missing", "weapons.csv#row/sword")
    armoury.root_with(Armed={"weapon": "weapons.csv#row/bwo"}).error("override-orphaned", "weapons.csv#row/bow")
    armoury.root_with(Armed={"weapon": "weapons.csv"}).error("wrong-asset-kind", "table")
    armoury.write("assets/weapons.csv", PLAIN + "axe,,many\n")
    assert [each["code"] for each in armoury.root_with(Armed={"weapon": "weapons.csv#row/bow"}).errors] == [
        "wrong-type", "dependency-failed"]


def test_a_row_brings_only_what_it_needs_and_an_edit_cooks_no_prefab(armoury):
    armoury.write("assets/weapons.csv", f"id,damage,model\na,1,{armoury.prefab('a')}\nb,2,{armoury.prefab('b')}\n")
    level = armoury.prefab("level", components={"Armed": {"weapon": "weapons.csv#row/a"}})
    armoury.build(level)
    assert set(armoury.cooked()) == {armoury.cooked_file(name).name
                                     for name in (level, "weapons.csv#row/a", "a.prefab.json")}
    armoury.edit("assets/weapons.csv", "a,1", "a,3")
    assert armoury.build(level)["built"] == 2
    assert armoury.run("dump", "weapons.csv#row/a")["value"]["damage"] == 3
    armoury.build()
    assert armoury.build()["built"] == 0
    incremental = armoury.cooked()
    armoury.forget()
    armoury.build()
    assert armoury.cooked() == incremental
    armoury.edit("game.types.json", '"default": 5', '"default": 6')
    assert armoury.values("id\na\n", "damage") == {"a": 6}


def test_a_move_rewrites_references_to_rows_and_points_at_cells(armoury):
    armoury.settings(rules=[{"match": "*.csv", "table": {"row": "Weapon"}}])
    armoury.write("assets/weapons.csv", f"id,model,upgrade\na,{armoury.prefab('a')},#row/a\n")
    level = armoury.prefab("level", components={"Armed": {"weapon": "weapons.csv#row/a"}})
    assert not armoury.run("mv", "weapons.csv", "arms.csv").diagnostics
    assert armoury.component(level, ".", "Armed")["weapon"] == "arms.csv#row/a"
    warning, = armoury.run("mv", "a.prefab.json", "b.prefab.json").succeeds().warnings
    assert warning["file"] == "assets/arms.csv" and "cell B2" in warning["message"]


def test_a_large_table_is_whole_and_its_errors_are_few(armoury):
    count = 5000
    content = "id,damage,upgrade\n" + "".join(f"w{i},{i},#row/w{i % 3}\n" for i in range(count))
    assert list(armoury.values(content, "damage").items()) == [(f"w{i}", i) for i in range(count)]
    assert armoury.run("dump", "weapons.csv#row/w4321")["value"]["damage"] == 4321
    assert len(armoury.table(content.replace("#row/", "#row/x")).errors) == 100
    assert len(armoury.table(content.replace(",#", "x,#")).errors) == 100


HEADER = """
%s
typedef struct Gun { int32_t damage; pc_string title; PC_LIST(float) spread; pc_asset next; } Gun;
/// @component
typedef struct Armed { pc_asset gun; /**< @kind Gun */ pc_asset all; %s } Armed;
"""

CHECKS = """
    const Armed *armed = (const Armed *)pc_world_get(world, root, PC_TYPE_Armed);
    const pc_table *table = pc_get_table(context, ASSET_GUNS_CSV, PC_TYPE_Gun);
    CHECK(table && table->count == 2 && !pc_get_table(context, ASSET_GUNS_CSV, PC_TYPE_Armed));
    const Gun *guns = (const Gun *)table->rows;
    CHECK(strcmp(table->keys[1].data, "bow") == 0 && guns[1].spread.count == 2 && guns[1].spread.items[1] == 2);
    CHECK(pc_find_row(table, "sling") == guns && strcmp(guns->title.data, "Sling") == 0);
    CHECK(pc_get_row(table, guns->next) == guns + 1 && pc_get_row(table, armed->gun) == guns);
    CHECK(((const Gun *)pc_get_data(context, armed->gun, PC_TYPE_Gun))->damage == 3);
    CHECK(!pc_find_row(table, "Sling") && !pc_get_row(table, 0) && !pc_find_row(NULL, "bow") && !pc_get_row(NULL, 1));
"""


@pytest.mark.parametrize("mark, member, language", [
    ("/// @asset", "", "c"), ("/// @component", "", "c"), ("", "", "c"), ("", "Gun spare;", "c++")])
def test_a_game_finds_rows_however_the_struct_is_marked(bare, mark, member, language):
    bare.header(HEADER % (mark, member), language=language,
                rules=[{"match": "guns.csv", "table": {"row": "Gun", "key": "id"}}])
    bare.write("assets/guns.csv", "id,damage,title,spread,next\nsling,3,Sling,,#row/bow\nbow,4,,1|2,\n")
    derived = bare.data("derived", type="Gun", base="guns.csv#row/bow")
    level = bare.prefab("level", components={"Armed": {"gun": "guns.csv#row/sling", "all": "guns.csv"}})
    game.compile_and_run(bare, level, CHECKS, language=language)
    assert bare.run("dump", derived)["value"]["damage"] == 4


def test_a_new_rule_finds_a_struct_that_the_last_build_passed_over(bare):
    header = "struct Coin { int worth; };\n"
    bare.header(header)
    bare.write("assets/coins.csv", "worth\n5\n")
    bare.build()
    bare.header(header, rules=[{"match": "coins.csv", "table": {"row": "Coin"}}])
    assert bare.run("dump", "coins.csv").succeeds()["rows"] == {"5": {"worth": 5}}


def test_a_plain_struct_of_a_types_file_can_be_a_row(armoury):
    armoury.rule(row="Item", key="name")
    assert armoury.values("name,count\ngem,2\n", "count") == {"gem": 2}
