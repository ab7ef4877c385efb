"""The built-in world, and the ways to spawn into it."""
import pytest

from support import program
from support.maths import assert_close


def numbered(count):
    """Each entity's x is its row, so a component that went astray shows."""
    entities = {}
    for row in range(1, count):
        components = {"Transform.position": [row, 0, 0], **({"Health.guard": "e1"} if row % 3 == 0 else {})}
        entities[f"e{row}"] = {
            "parent": f"e{row - 1}" if row % 4 != 1 else ".",
            "active": row % 7 != 6,
            "components": components
        }
    return entities


INVARIANTS = """
static void check_world(void) {
    uint32_t seen = 0, children = 0, parented = 0;
    for (pc_query all = {.includes_inactive = true}; pc_world_next(world, &all);)
        for (uint32_t i = 0; i < all.count; i++, seen++) {
            pc_entity entity = all.entities[i], parent = pc_world_parent(world, entity);
            uint32_t row;
            const Health *health = PC_GET(world, entity, Health);
            pc_identity identity;
            CHECK(pc_world_origin(world, entity, &row) && PC_GET(world, entity, Transform)->position[0] == row);
            CHECK(pc_identify(context, host, entity, &identity) == PC_OK && identity.instance);
            CHECK(!health || health->guard == pc_instance_entities(context, identity.instance, &row)[1]);
            CHECK(!parent || pc_world_is_active(world, parent) || !pc_world_is_active(world, entity));
            parented += parent != 0;
            for (pc_entity child = pc_world_first_child(world, entity); child; child = pc_world_next_sibling(world,
                  child), children++)
                CHECK(pc_world_parent(world, child) == entity);
        }
    CHECK(seen == pc_world_count(world) && children == parented);
    for (pc_query query = {{PC_TYPE_Health, PC_TYPE_Transform}, 2}; pc_world_next(world, &query);)
        for (uint32_t i = 0; i < query.count; i++)
            CHECK(pc_world_is_active(world, query.entities[i]) && &PC_VALUES(&query, Health)[i] == PC_GET(world,
                  query.entities[i], Health));
}

static pc_instance instances[300];

static pc_entity any_entity(uint32_t limit) {
    uint32_t count;
    const pc_entity *entities = pc_instance_entities(context, instances[random_below(limit)], &count);
    return count ? entities[random_below(count)] : 0;
}
"""


@pytest.mark.parametrize("size, copies, steps", [(9, 300, 1500), (1300, 4, 150)])
def test_any_history_leaves_the_world_sound(stages, size, copies, steps):
    stages.level(entities=numbered(size))
    stages.play("""
        uint32_t limit = %d;
        start();
        for (int step = 0; step < %d; step++) {
            uint32_t first = random_below(limit), count = step %% 50 ? 1 : limit - first;
            pc_entity entity = any_entity(limit), other = any_entity(limit);
            switch (step %% 50 ? random_below(9) : 0) {
            case 0: case 1: case 2:
                for (uint32_t i = 0; i < count; i++)
                    pc_despawn(context, instances[first + i]);
                CHECK(SPAWN(&instances[first], .count = count, .skips_inactive = !random_below(5),
                            .parent = random_below(3) || !pc_world_is_alive(world, other) ? 0 : other) == PC_OK);
                break;
            case 3: pc_despawn(context, instances[first]); break;
            case 4: pc_world_remove_entity(world, entity); break;
            case 5: pc_world_set_parent(world, entity, other); break;
            case 6: pc_world_set_active(world, entity, random_below(2)); break;
            case 7: pc_world_add(world, entity, PC_TYPE_Light); break;
            default: pc_world_remove(world, entity, PC_TYPE_Health);
            }
            if (step %% 10 == 0)
                check_world();
        }
        for (uint32_t i = 0; i < limit; i++)
            pc_despawn(context, instances[i]);
        pc_despawn(context, level);
        CHECK(pc_world_count(world) == 0);""" % (copies, steps), INVARIANTS)


def test_thousands_of_copies_each_have_their_place_parent_and_references(stages):
    stages.level(entities={"a": {"components": {"Health.guard": "b", "Bag.friends": ["b", "."]}}, "b": {}})
    stages.play("""
        static pc_instance copies[3000];
        static pc_transform places[3000];
        start();
        for (int i = 0; i < 3000; i++)
            places[i] = (pc_transform){{i, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (int round = 0; round < 2; round++, host->shortcut = NULL) {
            pc_entity parent = pc_world_add_entity(world);
            CHECK(SPAWN(copies, .count = 3000, .transforms = places, .parent = parent) == PC_OK);
            pc_entity root = pc_world_first_child(world, parent);
            for (int i = 0; i < 3000; i++, root = pc_world_next_sibling(world, root)) {
                level = copies[i];
                CHECK(AT(".") == root && OF(".", Transform)->position[0] == i && OF("b", Transform)->position[0] == 0);
                CHECK(OF("a", Health)->guard == AT("b") && OF("a", Bag)->friends.items[1] == root);
                CHECK(pc_world_first_child(world, root) == AT("a") && pc_world_next_sibling(world, AT("a")) == AT("b"));
            }
        }""")


def test_tags_layers_and_handles_that_are_gone(stages):
    stages.level(entities={"a": {"tags": ["x", "enemy"]}, "b": {"tags": ["enemy"], "layer": "Sky", "active": False}})
    stages.play("""
        pc_entity found[1], old;
        start();
        CHECK(pc_world_find_tag(world, "enemy", found, 1) == 2 && pc_world_find_tag(world, "x", found, 1) == 1 &&
              found[0] == AT("a"));
        CHECK(pc_world_find_layer(world, "Sky", found, 1) == 1 && (old = found[0]) == AT("b"));
        pc_despawn(context, level);
        CHECK(SPAWN(&level, .count = 1) == PC_OK && !pc_world_is_alive(world, old) && !PC_GET(world, old, Transform));
        CHECK(!pc_world_add(world, old, PC_TYPE_Light) && !pc_world_set_parent(world, AT("."), AT("a")));
        CHECK(SPAWN(&level, .parent = old) == PC_ERROR_USAGE && strstr(pc_error_message(context), "parent"));""")


def test_world_transforms_are_those_of_dump_and_need_only_two_callbacks(stages):
    place = {"position": [1, 2, 3], "rotation": {"euler": [10, 20, 30]}, "scale": [-1, 2, 3]}
    stages.level(components={"Transform": place},
                 entities={"a": {"components": {"Transform": place, "Shear": {"xy": 0.1, "xz": 0.2, "yz": 0.3}}}})
    printed = stages.play("""
        float matrix[16];
        start();
        pc_host reader = {.user = host->user, .read = host->read};
        CHECK(!pc_matrix(context, &reader, AT("a"), matrix));
        reader.parent_of = host->parent_of;
        CHECK(pc_matrix(context, &reader, AT("a"), matrix));
        for (int i = 0; i < 16; i++)
            printf("%.9g ", matrix[i]);""")
    assert_close([float(each) for each in printed.split()], stages.project.dump("level.prefab.json")["a"]["world"])


def test_a_callback_may_spawn_and_despawn(stages):
    stages.project.prefab("part")
    stages.level(components={"Health": {}})
    stages.play(
        """
        pc_spawner spawner = {PC_TYPE_Health, .component_size = sizeof(pc_instance), .make = make, .destroy = destroy};
        pc_instance many[40];
        CHECK(open_game((pc_files){0}) && pc_world_add_type(world, sizeof(pc_instance), &spawner.component));
        host->spawners = &spawner;
        host->spawner_count = 1;
        CHECK(pc_acquire(context, LEVEL) == PC_OK && pc_acquire(context, ID("part.prefab.json")) == PC_OK);
        CHECK(SPAWN(many, .count = 40) == PC_OK && pc_world_count(world) == 80);
        pc_despawn(context, many[3]);
        pc_world_remove_entity(world, pc_instance_find(context, many[4], "."));
        CHECK(pc_world_count(world) == 76);""", """
static bool make(void *user, const pc_host *in, const pc_entity *entities, const void *definitions, void *made,
      uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        CHECK(!pc_spawn(context, &(pc_spawn_desc){ID("part.prefab.json"), in, .parent = entities[i]},
              (pc_instance *)made + i));
    return pc_poll(context, 0).count == 0;
}

static void destroy(void *user, const pc_entity *entities, void *made, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        pc_despawn(context, ((pc_instance *)made)[i]);
}""")


@pytest.mark.parametrize("mount", ["files", "game.pack"])
def test_files_of_format_1_load(stages, mount):
    """They were cooked from the sources beside them, and must never be cooked again."""
    kept = program.ROOT / "tests/data/format1"
    stages.project.write("game.types.json", (kept / "sources/game.types.json").read_bytes())
    stages.play("""
        size_t size;
        CHECK(open_game((pc_files){0}) && pc_mount(context, "%s") == PC_OK && pc_acquire(context, LEVEL) == PC_OK);
        CHECK(SPAWN(&level, .count = 1) == PC_OK && OF("hero", Health)->guard == AT("box/lid") && OF("hero",
              Health)->max == 20);
        CHECK(OF("hero", Bag)->friends.items[0] == AT(".") && strcmp(OF("hero", Bag)->items.items[0].name.data,
              "rope") == 0);
        CHECK(pc_get_mesh(context, OF("box/lid", Mesh)->asset)->index_count == 3 && OF("hero", Light)->intensity == 2);
        CHECK(((const pc_material *)pc_get_data(context, OF("box/lid", Mesh)->materials.items[0].material,
              PC_TYPE_Material))->metallic == 0.5f);
        CHECK(pc_acquire(context, ID("guns.csv")) == PC_OK && pc_acquire(context, ID("note.txt")) == PC_OK);
        CHECK(((const Weapon *)pc_find_row(pc_get_table(context, ID("guns.csv"), PC_TYPE_Weapon), "bow"))->damage == 7);
        CHECK(memcmp(pc_get_file(context, ID("note.txt"), &size), "hello", 5) == 0 && size == 6);""" % (kept / mount))


def test_a_changed_type_is_refused_by_name(stages):
    stages.level(components={"Health": {}})
    stages.project.edit("game.types.json", '"guard"', '"friend"')
    stages.play("""
        CHECK(open_game((pc_files){0}) && pc_acquire(context, LEVEL) == PC_ERROR_MISMATCH);
        CHECK(strstr(pc_error_message(context), "Health") && strstr(pc_error_message(context), "rebuild"));""")


BODIES = """
static int bodies;
static pc_identity last;

static bool make(void *user, const pc_host *in, const pc_entity *entities, const void *from, void *made,
      uint32_t count) {
    for (uint32_t i = 0; i < count; i++, bodies++) {
        CHECK(pc_identify(context, in, entities[i], &last) == PC_OK && last.key && last.id);
        ((Health *)made)[i] = ((const Health *)from)[i];
    }
    return true;
}

static void destroy(void *user, const pc_entity *entities, void *made, uint32_t count) {
    bodies -= (int)count;
    for (uint32_t i = 0; i < count && user; i++) {
        pc_world_remove_entity(world, ((Health *)made)[i].guard);
        pc_despawn(context, level);
    }
}

static const uint32_t inputs[] = {PC_TYPE_Transform};
static pc_spawner spawner = {PC_TYPE_Health, 0, sizeof(Health), make, destroy, .inputs = inputs, .input_count = 1};

static void start_with_bodies(void) {
    CHECK(open_game((pc_files){0}) && pc_world_add_type(world, sizeof(Health), &spawner.component));
    host->spawners = &spawner;
    host->spawner_count = 1;
    CHECK(pc_acquire(context, LEVEL) == PC_OK && SPAWN(&level, .key = 1) == PC_OK);
}
"""


def test_destructors_run_once_whatever_they_destroy_and_spawners_can_identify(stages):
    stages.level(entities={"a": {"components": {"Health.guard": "b"}}, "b": {"components": {"Health.guard": "a"}}})
    stages.play("""
        start_with_bodies();
        spawner.user = &spawner;
        pc_world_remove_entity(world, AT("a"));
        CHECK(bodies == 0 && pc_world_count(world) == 0);
        for (int way = 0; way < 2; way++) {
            CHECK(SPAWN(&level, .key = 2, .is_gradual = way) == PC_OK);
            pc_poll(context, 0);
            CHECK(bodies == 2 && last.instance == level);
            pc_despawn(context, level);
            CHECK(bodies == 0);
        }""", BODIES)


def test_a_component_is_made_anew_from_the_live_definition_unless_the_game_removed_it(stages):
    for x, team in ((0, "TEAM_BLUE"), (1, "TEAM_RED")):
        stages.level(entities={"a": {"components": {"Health.team": team}},
                               "b": {"components": {"Health": {}, "Transform.position.x": x}}})
    stages.play("""
        start_with_bodies();
        OF("a", Health)->max = 3;
        pc_world_remove(world, AT("b"), spawner.component);
        reload(1);
        const Health *made = pc_world_get(world, AT("a"), spawner.component);
        CHECK(made->max == 3 && made->team == TEAM_RED && !pc_world_get(world, AT("b"), spawner.component));""", BODIES)
