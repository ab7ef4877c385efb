"""What a game has changed in an instance goes into the prefab's source."""
import json

import pytest

from support import program
from support.live_game import compile_play, play
from support.project import field

LEVEL = """{
  "precast": 1,
  "entities": {
    // The hero.
    "hero": { "components": { "Transform": { "position": [1.0, 2.0, 3.0] }, "Health": { "max": 10 } } },
    "crate": { "components": { "Bag": { "items": [{ "name": "rope" }, { "name": "lamp" }] } } },
    "guard": { "components": { "Health": { "guard": "crate" } } },
    "cart": { "prefab": "cart.prefab.json" }
  }
}
"""


@pytest.fixture
def level(project):
    project.prefab("cart", entities={"wheel": {"components": {"Health": {"max": 5}}}, "flag": {},
                                     "axle": {"parent": "wheel"}})
    project.write("assets/level.prefab.json", LEVEL)
    return project


def text_of(project):
    return (project.root / "assets/level.prefab.json").read_text()


def entities_of(project):
    return json.loads(text_of(project).replace("// The hero.", ""))["entities"]


def test_only_the_needed_bytes_change(level):
    play(level, """
        CHECK(!SAVE().text[0]);
        pc_instance other = spawn("level.prefab.json", NULL);
        GET("hero", Transform)->position[1] = 0.1f;
        GET("hero", Health)->max = 25;
        CHECK(!SAVE().text[0]);
        GET("hero", Health)->max = 26;
        UNTIL(changes);
        CHECK(GET("hero", Health)->max == 26);
        CHECK(PC_GET(world, pc_instance_find(context, other, "hero"), Health)->max == 25);
    """)
    assert text_of(level) == LEVEL.replace("2.0", "0.1").replace("10", "25")


def test_every_kind_of_change_is_saved_and_the_reload_changes_nothing(level):
    level.car()
    play(level, """
        pc_entity tent = pc_world_add_entity(world), peg = pc_world_add_entity(world);
        pc_world_set_parent(world, tent, at("cart/wheel"));
        pc_world_set_parent(world, peg, tent);
        pc_world_set_parent(world, at("hero"), tent);
        pc_world_set_parent(world, at("cart/wheel"), at("cart"));
        *ADD(peg, Health) = (PC_STRUCT_Health){.max = 100, .guard = tent};
        ADD(tent, Mesh)->asset = pc_asset_from_name("car.fbx#mesh/tire");
        GET("cart/wheel", Health)->guard = peg;
        GET("cart/wheel", Health)->wreck = pc_asset_from_name("cart.prefab.json");
        ADD(at("cart"), Bag)->serial = UINT64_MAX;
        pc_world_remove(world, at("hero"), PC_TYPE_Health);
        pc_world_remove_entity(world, at("crate"));
        pc_world_remove_entity(world, at("cart/flag"));
        uint32_t count = pc_world_count(world);
        pc_addition made[] = {{peg, "Peg"}, {tent, "Tent"}};
        CHECK(!SAVE(.additions = made, .addition_count = 2).text[0]);
        CHECK(!SAVE(.additions = made, .addition_count = 2).text[0]);
        UNTIL(changes);
        CHECK(pc_world_count(world) == count && pc_world_parent(world, at("hero")) == tent);
        CHECK(GET("cart/wheel", Health)->guard == peg && PC_GET(world, peg, Health)->guard == tent);
        CHECK(!PC_GET(world, peg, Transform) && !GET("hero", Health));
        CHECK(spawn("level.prefab.json", NULL) && pc_world_count(world) == 2 * count);
        pc_despawn(context, instance);
        CHECK(pc_world_count(world) == count && !pc_world_is_alive(world, peg));
    """)
    saved = entities_of(level)
    peg, tent = [key for key in saved if "_" in key]
    assert list(saved) == ["hero", "guard", "cart", peg, tent]
    assert saved["hero"] == {"parent": tent, "components": {"Transform": {"position": [1, 2, 3]}}}
    assert saved["guard"] == {"components": {"Health": {"guard": None}}}
    assert saved[peg] == {"name": "Peg", "parent": tent, "components": {"Health": {"guard": tent}, "Transform": None}}
    assert saved[tent]["parent"] == "cart/wheel"
    assert saved[tent]["components"]["Mesh"] == {"asset": "car.fbx#mesh/tire"}
    assert saved["cart"]["components"]["Bag"]["serial"] == 2**64 - 1
    assert saved["cart"]["overrides"] == {
        "wheel": {"components": {"Health": {"guard": peg, "wreck": "cart.prefab.json"}}}, "flag": {"remove": True}}
    level.build()


def test_a_parent_and_its_child_change_places(level):
    play(level, """
        pc_world_set_parent(world, at("cart/axle"), at("cart"));
        pc_world_set_parent(world, at("cart/wheel"), at("cart/axle"));
        CHECK(!SAVE().text[0]);
    """)
    assert level.dump("level.prefab.json")["cart/wheel"]["path"] == ["cart", "axle", "wheel"]


def test_many_additions_do_not_each_cost_as_much_as_the_prefab(level):
    game = compile_play(level, """
        static pc_addition made[2000];
        for (int i = 0; i < 2000; i++) {
            made[i] = (pc_addition){pc_world_add_entity(world), "Tree"};
            pc_world_set_parent(world, made[i].entity, at("crate"));
        }
        CHECK(!SAVE(.additions = made, .addition_count = 2000).text[0]);
    """)
    program.output_of(*program.within_memory(256), game, cwd=level.root.parent)
    assert sum(entity.get("parent") == "crate" for entity in entities_of(level).values()) == 2000


def test_lists_and_maps_in_a_nested_prefab(project):
    project.car()
    project.prefab("box", components={"Bag": {"items": [{"name": "rope"}, {"name": "lamp"}], "sizes": [1, 2]},
                                      "Properties": {"values": {"a": 1, "b": 2}}})
    project.prefab("level", entities={"one": {"prefab": "box.prefab.json"}, "two": {"prefab": "box.prefab.json"}})
    play(project, """
        __typeof__(*GET("one", Bag)->items.items) items[] = {{{"rope", 4}, 1}, {{"lamp", 4}, 9}};
        pc_property values[] = {GET("one", Properties)->values.items[0], GET("one", Properties)->values.items[1]};
        pc_entity friends[] = {at("two")};
        values[1].value.integer = 7;
        GET("one", Properties)->values.items = values;
        GET("one", Bag)->items.items = items;
        GET("one", Bag)->friends.items = friends;
        GET("one", Bag)->friends.count = 1;
        GET("two", Bag)->items.count = GET("two", Bag)->sizes.count = GET("two", Properties)->values.count = 1;
        CHECK(!SAVE().text[0]);
        UNTIL(changes);
        CHECK(GET("one", Bag)->friends.items[0] == at("two") && GET("one", Bag)->items.items[1].count == 9);
        instance = spawn("level.prefab.json", NULL);
        CHECK(GET("two", Bag)->items.count == 1 && GET("two", Properties)->values.count == 1);
        CHECK(GET("two", Bag)->sizes.count == 1);
    """)
    assert entities_of(project)["one"]["components"] == {
        "Bag": {"items": {"lamp": {"count": 9}}, "friends": ["two"]}, "Properties": {"values": {"b": 7}}}


def test_values_go_back_to_the_sources_space_and_a_placed_root_stays(level):
    space = {"up": "z", "forward": "x", "handedness": "left", "units_per_metre": 100}
    level.settings(platforms={"host": {"space": space}})
    play(level, """
        pc_transform place = {{5, 5, 5}, {0, 0, 0, 1}, {1, 1, 1}};
        instance = spawn("level.prefab.json", &place);
        CHECK(GET("hero", Transform)->position[2] == 200);
        GET("hero", Transform)->position[2] = 450;
        pc_transform turned = {{0}, {0, 0.6f, 0, 0.8f}, {1, 2, 3}};
        *GET("guard", Transform) = turned;
        CHECK(!SAVE().text[0]);
        UNTIL(changes);
        instance = spawn("level.prefab.json", NULL);
        for (int i = 0; i < 3; i++)
            CHECK(GET("guard", Transform)->rotation[i] == turned.rotation[i] &&
                  GET("guard", Transform)->scale[i] == turned.scale[i] && GET(".", Transform)->position[i] == 0);
    """)
    assert "[1.0, 4.5, 3.0]" in text_of(level)


def test_the_game_limits_a_save_to_entities_or_types(level):
    play(level, """
        GET("hero", Health)->max = GET("guard", Health)->max = GET("hero", Transform)->position[0] = 77;
        pc_world_remove_entity(world, at("cart/flag"));
        CHECK(!SAVE(.entities = (pc_entity[]){at("hero")}, .entity_count = 1,
                    .types = (uint32_t[]){PC_TYPE_Health}, .type_count = 1).text[0]);
        UNTIL(changes);
        CHECK(GET("guard", Health)->max == 77 && !at("cart/flag"));
    """)
    assert text_of(level) == LEVEL.replace("10", "77")


def test_edits_made_meanwhile_stay_or_are_reported(level):
    play(level, """
        edit("assets/level.prefab.json", "s/1.0,/8.0,/; s/ 10 / 11 /; /\\"guard\\": {/d");
        GET("hero", Transform)->position[2] = 9;
        GET("hero", Health)->max = GET("guard", Health)->max = 12;
        pc_report report = SAVE();
        CHECK(report.error_count == 0 && report.warning_count == 2);
        CHECK(SAYS("it was: 11") && SAYS("Health.max of \\"guard\\" is not saved"));
        CHECK(GET("hero", Transform)->position[0] == 8);
    """)
    assert entities_of(level)["hero"]["components"] == {"Transform": {"position": [8, 2, 9]}, "Health": {"max": 12}}


def test_edits_to_an_entity_that_the_game_destroys_are_reported(level):
    play(level, """
        edit("assets/level.prefab.json", "s/ 10 }/ 11 }, \\"Bag\\": {\\"serial\\": 42}/");
        pc_world_remove_entity(world, at("hero"));
        pc_report report = SAVE();
        CHECK(report.error_count == 0 && report.warning_count == 2 && SAYS("11") && SAYS("42"));
    """)
    assert "hero" not in entities_of(level)


def test_a_destroyed_entitys_new_name_and_parent_are_reported(level):
    play(level, """
        edit("assets/level.prefab.json", "s/\\"hero\\": {/& \\"name\\": \\"Boss\\",/;"
                                         "s/\\"guard\\": {/& \\"parent\\": \\"cart\\",/");
        pc_world_remove_entity(world, at("hero"));
        pc_world_remove_entity(world, at("guard"));
        CHECK(SAVE().warning_count == 2 && SAYS("Boss") && SAYS("parent \\"cart"));
    """)


@pytest.mark.parametrize("removal", ['pc_world_remove_entity(world, at("hero"))',
                                     'pc_world_remove(world, at("hero"), PC_TYPE_Health)'])
def test_edits_that_a_reload_could_not_apply_are_reported(level, removal):
    play(level, removal + """;
        edit("assets/level.prefab.json", "s/ 10 / 777 /");
        UNTIL(changes);
        CHECK(SAVE().error_count == 0 && SAYS("777"));
        UNTIL(changes == 2);
        pc_world_remove_entity(world, at("guard"));
        CHECK(!SAVE().text[0]);
    """)


@pytest.mark.parametrize("target", ["boat/deck", "gone", "asleep"])
def test_a_list_keeps_references_that_the_game_never_had(project, target):
    project.settings(orphans="warn")
    project.prefab("level", entities={"boat": {"prefab": "tug.prefab.json"}, "asleep": {"active": False},
                                      "hero": {"components": {"Bag": {"friends": [target]}}}})
    play(project, """
        pc_spawn_desc desc = {.prefab = pc_asset_from_name("level.prefab.json"), .host = pc_world_host(world),
                              .skips_inactive = true};
        CHECK(pc_spawn(context, &desc, &instance) == PC_OK);
        pc_entity friends[] = {GET("hero", Bag)->friends.items[0], at(".")};
        GET("hero", Bag)->friends.items = friends;
        GET("hero", Bag)->friends.count = 2;
        GET("hero", Bag)->serial = 4;
        CHECK(SAVE().warning_count == 1 && SAYS("which the game does not have"));
    """)
    assert entities_of(project)["hero"]["components"]["Bag"] == {"friends": [target], "serial": 4}


@pytest.mark.parametrize("missing", ["gem.prefab.json", "sword.asset.json", "car.fbx#mesh/gone"])
def test_a_list_keeps_missing_assets(bare, missing):
    bare.settings(orphans="warn")
    bare.car()
    bare.write("a.types.json", json.dumps({"precast": 1, "types": [
        {"name": "Loot", "fields": [{"name": "drops", "type": "list<asset>"}]}]}))
    bare.prefab("level", components={"Loot": {"drops": [missing]}})
    before = text_of(bare)
    play(bare, """
        pc_asset drops[] = {GET(".", Loot)->drops.items[0], 0};
        GET(".", Loot)->drops.items = drops;
        GET(".", Loot)->drops.count = 2;
        CHECK(SAVE().warning_count == 1 && SAYS("is not saved"));
    """)
    assert text_of(bare) == before


def test_materials_keep_a_slot_that_the_mesh_has_lost(project):
    project.settings(orphans="warn")
    red = project.data("red", type="Material")
    project.prefab("level", components={"Mesh": {"asset": ".builtin/shapes#mesh/cube",
                                                 "materials": {"default": red, "old": red}}})
    before = text_of(project)
    play(project, """
        __typeof__(*GET(".", Mesh)->materials.items) slots[] = {{{"new.001", 7}, 0}};
        GET(".", Mesh)->materials.items = slots;
        CHECK(SAVE().warning_count == 1 && SAYS("\\"old\\", which the game does not have"));
    """)
    assert text_of(project) == before


def test_a_keyed_list_gains_and_loses_items_one_by_one(level):
    level.write("assets/level.prefab.json", LEVEL.replace('{ "name": "lamp" }', '/* Quest. */ { "name": "lamp" }'))
    play(level, """
        __typeof__(*GET("crate", Bag)->items.items) items[] = {{{"lamp", 4}, 1}, {{"gem", 3}, 2}, {{"lamp", 4}, 1}};
        GET("crate", Bag)->items.items = items;
        CHECK(!SAVE().text[0]);
        edit("assets/level.prefab.json", "w project/first.txt");
        GET("crate", Bag)->items.items = items + 1;
        CHECK(!SAVE().text[0]);
    """)
    first = (level.root / "first.txt").read_text()
    assert '/* Quest. */ { "name": "lamp" }' in first and "gem" in first and "rope" not in first
    assert [item["name"] for item in entities_of(level)["crate"]["components"]["Bag"]["items"]] == ["gem", "lamp"]


def test_a_nested_list_and_map_gain_items_by_key(project):
    project.prefab("box", components={"Bag": {"items": [{"name": "rope"}]}, "Properties": {"values": {"a": 1}}})
    project.prefab("level", entities={"one": {"prefab": "box.prefab.json"}})
    play(project, """
        __typeof__(*GET("one", Bag)->items.items) items[] = {{{"rope", 4}, 1}, {{"gem", 3}, 9}};
        pc_property value = GET("one", Properties)->values.items[0];
        value.name = (pc_string){"b", 1};
        GET("one", Properties)->values.items = &value;
        GET("one", Bag)->items.items = items;
        GET("one", Bag)->items.count = 2;
        CHECK(!SAVE().text[0]);
        instance = spawn("level.prefab.json", NULL);
        UNTIL(changes);
        CHECK(GET("one", Bag)->items.count == 2 && GET("one", Bag)->items.items[1].count == 9);
        CHECK(GET("one", Properties)->values.count == 1 && GET("one", Properties)->values.items[0].name.data[0] == 'b');
    """)
    assert list(entities_of(project)["one"]["components"]["Bag"]["items"]) == ["gem"]


def items_of(project, address):
    return [(item["name"], item["count"]) for item in project.component("level.prefab.json", address, "Bag")["items"]]


def test_an_item_that_comes_back_has_the_games_values_and_place(project):
    coin, rope = {"name": "coin", "count": 5}, {"name": "rope"}
    project.prefab("box", components={"Bag.items": [coin, rope]})
    project.prefab("case", components={"Bag.items": [rope, coin]})
    project.prefab("level", entities={
        "first": {"prefab": "box.prefab.json", "components": {"Bag.items": {"coin": None}}},
        "last": {"prefab": "case.prefab.json", "components": {"Bag.items": {"coin": None}}},
        "own": {"components": {"Bag.items": {"coin": None, "rope": {}}}}})
    play(project, """
        __typeof__(*GET("own", Bag)->items.items) items[] = {{{"rope", 4}, 1}, {{"coin", 4}, 1}};
        const char *bags[] = {"first", "last", "own"};
        for (int i = 0; i < 3; i++) {
            GET(bags[i], Bag)->items.items = items;
            GET(bags[i], Bag)->items.count = 2;
        }
        CHECK(!SAVE().text[0]);
    """)
    assert [items_of(project, bag) for bag in ("first", "last", "own")] == [[("rope", 1), ("coin", 1)]] * 3
    assert entities_of(project)["last"]["components"] == {"Bag.items": {"coin": {"count": 1}}}


def test_putting_an_item_back_in_its_place_keeps_what_the_source_has_gained(project):
    project.prefab("box", components={"Bag.items": [{"name": "coin"}, {"name": "rope", "count": 77}]})
    project.prefab("level", prefab="box.prefab.json", components={"Bag.items": {"coin": None}})
    play(project, """
        __typeof__(*GET(".", Bag)->items.items) items[] = {{{"rope", 4}, 77}, {{"coin", 4}, 1}};
        GET(".", Bag)->items.items = items;
        GET(".", Bag)->items.count = 2;
        edit("assets/box.prefab.json", "s/77/78/");
        CHECK(!SAVE().text[0]);
    """)
    assert items_of(project, ".") == [("rope", 78), ("coin", 1)]


def test_a_map_inside_a_value_that_is_written_whole_replaces_the_one_below(bare):
    bare.write("a.types.json", json.dumps({"precast": 1, "types": [
        {"name": "Pair", "kind": "struct", "fields": [field("k", "string"), field("v", "int32")]},
        {"name": "Sheet", "kind": "struct", "fields": [field("stats", "list<Pair>", map="k")]},
        {"name": "Hero", "fields": [field("sheet", "Sheet")]}]}))
    bare.prefab("base", components={"Hero.sheet.stats": {"hp": 1}})
    bare.prefab("level", prefab="base.prefab.json", components={"Hero": None})
    play(bare, 'ADD(at("."), Hero); CHECK(!SAVE().text[0]);')
    assert not bare.component("level.prefab.json", ".", "Hero")["sheet"]["stats"]


def test_a_value_that_the_file_would_not_give_back_is_refused(level):
    play(level, """
        memcpy(GET("crate", Bag)->label, "a\\xff", 3);
        CHECK(SAVE().error_count && SAYS("Bag.label"));
    """)
    assert text_of(level) == LEVEL


def test_a_rotation_need_not_be_of_unit_length(level):
    play(level, 'GET("hero", Transform)->rotation[0] = 0.5f; CHECK(!SAVE().text[0]);')


@pytest.mark.parametrize("others", [0, 1000])
def test_old_orphans_do_not_hide_a_new_one(project, others):
    project.settings(orphans="warn")
    project.prefab("level", entities={
        "crate": {"components": {"Health.guard": "gone"}}, "guard": {"components": {"Health.guard": "crate"}},
        "crowd": {"components": {"Bag.friends": [f"lost{i}" for i in range(others)]}}})
    before = text_of(project)
    play(project, """
        pc_entity crate = at("crate");
        pc_world_remove_entity(world, crate);
        CHECK(SAVE(.entities = &crate, .entity_count = 1).error_count && SAYS("lose its entity"));
    """)
    assert text_of(project) == before


def test_a_save_that_is_reverted_at_once_is_reverted_in_the_game(level):
    play(level, """
        GET("hero", Health)->max = 25;
        CHECK(!SAVE().text[0]);
        edit("assets/level.prefab.json", "s/25/10/");
        pc_builder_files(builder).size(builder, "none", &(size_t){0});
        UNTIL(GET("hero", Health)->max == 10);
    """)


def test_what_no_file_can_hold_is_reported_and_the_rest_is_saved(level):
    play(level, """
        pc_entity stranger = pc_world_add_entity(world);
        *GET("hero", Health) = (PC_STRUCT_Health){.max = 3, .guard = stranger, .wreck = 12345};
        GET("guard", Health)->max = NAN;
        GET("crate", Bag)->senses = 64;
        pc_world_set_parent(world, at("cart"), stranger);
        pc_report report = SAVE();
        CHECK(report.error_count == 0 && report.warning_count == 5);
        CHECK(SAYS("outside the instance") && SAYS("no asset") && SAYS("finite") && SAYS("flag") && SAYS("the parent"));
        CHECK(GET("hero", Health)->guard == stranger);
    """)
    assert text_of(level) == LEVEL.replace("10", "3")


def test_refusals_write_nothing(level):
    level.car()
    play(level, """
        pc_instance first = instance;
        GET("hero", Health)->max = -1;
        CHECK(SAVE().error_count && SAYS("out-of-range"));
        instance = spawn("level.prefab.json", NULL);
        pc_entity crate = at("crate");
        pc_world_remove_entity(world, crate);
        CHECK(SAVE(.entities = &crate, .entity_count = 1).error_count && SAYS("would lose its entity"));
        pc_entity wheel = at("cart/wheel");
        pc_destroy(context, pc_world_host(world), &wheel, 1);
        CHECK(SAVE().error_count && SAYS("\\"cart/axle\\" would go"));
        pc_addition alien = {pc_instance_find(context, first, "hero"), "Alien"};
        CHECK(SAVE(.additions = &alien, .addition_count = 1).error_count && SAYS("another instance"));
        instance = spawn("level.prefab.json", NULL);
        pc_world_remove_entity(world, at("."));
        CHECK(SAVE().error_count && SAYS("root cannot be removed"));
        instance = spawn("car.fbx", NULL);
        CHECK(SAVE().error_count && SAYS("generated from the scene"));
        pc_despawn(context, instance);
        CHECK(SAVE().error_count && SAYS("despawned"));
        instance = first;
        GET("hero", Health)->max = 1;
        edit("assets/level.prefab.json", "s/^}/}}/");
        CHECK(SAVE().error_count && SAYS("level.prefab.json:10:"));
    """)
    assert text_of(level) == LEVEL[:-1] + "}\n"


def test_a_type_that_has_changed_is_not_misread(bare):
    bare.write("a.types.json", json.dumps({"precast": 1, "types": [
        {"name": "Mass", "fields": [{"name": "kilos", "type": "int32"}]}]}))
    bare.prefab("level", components={"Mass": {"kilos": 2}})
    play(bare, """
        GET(".", Mass)->kilos = 3;
        edit("a.types.json", "s/int32/float/");
        CHECK(SAVE().error_count == 1 && SAYS("Mass has changed since the game was compiled"));
    """)


@pytest.mark.parametrize("has_command", [False, True])
def test_a_read_only_file_is_checked_out(level, has_command):
    if has_command:
        level.settings(checkout=["chmod", "u+w", "$file"])
    (level.root / "assets/level.prefab.json").chmod(0o444)
    play(level, f'GET("hero", Health)->max = 4; CHECK(SAVE().error_count == {int(not has_command)});')
    assert text_of(level) == (LEVEL.replace("10", "4") if has_command else LEVEL)


@pytest.mark.parametrize("change, keys", [
    ('pc_world_remove_entity(world, at("door"));', ["a", "b"]),
    ("""Links *links = GET("switch", Links);
        Link more[] = {links->to.items[0], links->to.items[1], {{"c", 1}, 0}};
        links->to.items = more;
        links->to.count = 3;""", ["a", "b", "c"])], ids=["destroyed", "added"])
def test_a_null_reference_stays_in_its_map(bare, change, keys):
    link = {"name": "Link", "kind": "struct", "fields": [field("k", "string"), field("v", "entity")]}
    bare.write("a.types.json", {"types": [link, {"name": "Links", "fields": [field("to", "list<Link>", map="k")]}]})
    level = bare.prefab("level", entities={
        "door": {}, "lamp": {}, "switch": {"components": {"Links": {"to": {"a": "door", "b": "lamp"}}}}})
    play(bare, change + "CHECK(!SAVE().error_count);")
    links = bare.component(level, "switch", "Links")["to"]
    assert list(links) == keys and list(links.values()).count(None) == 1


def test_any_byte_but_zero_is_saved_as_true(bare):
    bare.write("a.types.json", {"types": [{"name": "Lamp", "fields": [field("lit", "bool")]}]})
    level = bare.prefab("level", components={"Lamp": {}})
    play(bare, 'memset(&GET(".", Lamp)->lit, 2, 1); CHECK(!SAVE().error_count);')
    assert bare.component(level, ".", "Lamp")["lit"] is True
