"""The suite for hosts: the built-in world keeps every rule, and each rule catches a host that breaks it."""
import pytest

from support import program
from support.project import Project

# The first argument names a fault, which is put into the built-in world's callbacks.
HOSTS = r"""
#include "precast_types.h"
#include <precast/conformance.h>
#include <precast/world.h>
#include <stdio.h>
#include <string.h>

static const char *fault;
static pc_host real, host;
static pc_world *world;
static bool is(const char *name) { return strcmp(fault, name) == 0; }
static size_t size_of(uint32_t type) { return pc_types()[type].layout->size; }

static bool create(void *user, const pc_prefab *prefab, const uint32_t *rows, pc_entity *entities, uint32_t count) {
    static const uint32_t first_rows[512] = {0};
    bool is_made = real.create(user, prefab, is("ignores-rows") ? first_rows : rows, entities, count);
    if (is("repeats-a-handle") && count > 1)
        entities[count - 1] = entities[count - 2];
    return is_made;
}

static bool set_parents(void *user, const pc_entity *entities, const pc_entity *parents, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = is("reverses-children") ? count - 1 - i : i;
        if (!(is("never-moves") && real.parent_of(user, entities[at])))
            real.set_parents(user, entities + at, parents + at, 1);
    }
    return true;
}

static bool add_column(void *user, uint32_t type, const pc_entity *entities, const void *values, uint32_t count) {
    static pc_lod_level shared_levels[3][4];
    if (is("cuts-batches") && count > 100)
        count = 100;
    bool is_added = real.add_column(user, type, entities, values, count);
    if (is("repeats-a-value") && type == PC_TYPE_Transform && count > 1)
        real.update(user, type, entities[1], values, 0, size_of(type));
    for (uint32_t i = 0; is("shares-lists") && type == PC_TYPE_Lod && count > 2 && i < 3; i++) {
        pc_lod *lod = PC_GET(world, entities[i], Lod);
        for (size_t level = 0; level < lod->levels.count; level++)
            shared_levels[i][level] = lod->levels.items[level];
        lod->levels.items = shared_levels[i];
    }
    return is_added;
}

static void destroy(void *user, const pc_entity *entities, uint32_t count) {
    for (uint32_t i = 0; i < count && !(is("stops-at-zero") && !entities[i]); i++)
        while (real.is_alive(user, entities[i]) && !(is("never-destroys") && count > 1)) {
            pc_entity below = entities[i];
            while (is("cascades") && pc_world_first_child(world, below))
                below = pc_world_first_child(world, below);
            real.destroy(user, &below, 1);
        }
}

static bool is_alive(void *user, pc_entity entity) {
    return real.is_alive(user, entity) || (is("keeps-the-dead") && entity);
}

static bool read_value(void *user, uint32_t type, pc_entity entity, void *value) {
    return !(is("hides-spawned") && type >= PC_TYPES_COUNT) && real.read(user, type, entity, value);
}

static bool update(void *user, uint32_t type, pc_entity entity, const void *value, uint32_t offset, uint32_t size) {
    if (type >= PC_TYPES_COUNT)
        return is("never-updates-spawned") || real.update(user, type, entity, value, offset, size);
    return is("updates-all") ? real.update(user, type, entity, value, 0, size_of(type))
                             : real.update(user, type, entity, value, offset, size);
}

static bool remove_value(void *user, uint32_t type, pc_entity entity) {
    return is("never-removes") || real.remove(user, type, entity);
}

static bool relabel(void *user, pc_entity entity, const pc_prefab *prefab, uint32_t row) {
    return real.relabel(user, entity, prefab, is("mislabels") ? 0 : row);
}

static pc_host *make_host(void *, pc_context *context) {
    world = pc_world_create(context);
    host = real = *pc_world_host(world);
    host.shortcut = NULL;
    if (is("shortcut") || is("callbacks"))
        return is("shortcut") ? pc_world_host(world) : &host;
    host.create = create, host.set_parents = set_parents, host.add_column = add_column, host.destroy = destroy;
    host.is_alive = is_alive, host.read = is("cannot-read") ? NULL : read_value, host.update = update;
    host.remove = remove_value, host.relabel = relabel;
    return &host;
}

int main(int, char **arguments) {
    pc_conformance_desc desc = {};
    fault = arguments[1];
    desc.types = pc_types();
    desc.type_count = PC_TYPES_COUNT;
    desc.make_host = make_host;
    desc.add_type = [](void *, pc_host *, uint32_t size, uint32_t *type) {
        return pc_world_add_type(world, size, type);
    };
    desc.free_host = [](void *, pc_host *) { pc_world_destroy(world); };
    desc.last_child = [](void *, const pc_host *, pc_entity entity) {
        pc_entity child = pc_world_first_child(world, entity);
        while (pc_world_next_sibling(world, child))
            child = pc_world_next_sibling(world, child);
        return child;
    };
    desc.name_of = [](void *, const pc_host *, pc_entity entity) {
        uint32_t row = 0;
        const pc_prefab *prefab = pc_world_origin(world, entity, &row);
        return pc_prefab_entity(prefab, row).name;
    };
    desc.report = [](void *, const char *rule, const char *text) { printf("%s: %s\n", rule, text ? text : ""); };
    printf("broken: %u\n", pc_check_host(&desc));
}
"""
OWN_TYPES = """
/// @builtin Transform
typedef struct Place { double scale[3], position[3], rotation[4]; } Place;
typedef struct Squad { pc_string name; PC_LIST(pc_entity) members; bool is_ready; } Squad;
/// @component
typedef struct Army { char code[5]; PC_LIST(Squad) squads; pc_entity chiefs[2]; pc_value motto; } Army;
"""
CAUGHT_BY = {
    "cannot-read": "setup",
    "repeats-a-handle": "handles",
    "keeps-the-dead": "fresh-handles gone-handles saved-games",
    "reverses-children": "parents",
    "never-moves": "parents reload",
    "cascades": "destroy placed",
    "stops-at-zero": "destroy inactive",
    "never-destroys": "copies gradual spawner-failure",
    "updates-all": "update reload",
    "never-removes": "remove reload reload-keeps-losses",
    "repeats-a-value": "columns",
    "shares-lists": "copies",
    "cuts-batches": "bulk",
    "hides-spawned": "spawners",
    "never-updates-spawned": "spawner-reload",
    "ignores-rows": "labels",
    "mislabels": "labels",
}


@pytest.fixture(scope="module")
def faults_of(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("conformance"))
    project.header(OWN_TYPES)
    project.run("types", "--header", "-o", "precast_types.h").succeeds()
    sanitizers = program.sanitizer_flags()
    program.output_of("c++", "-std=c++17", *sanitizers, project.write("hosts.cpp", HOSTS), "-o", "hosts",
                      f"-I{program.ROOT}/include", program.built("libprecast_conformance.a"),
                      program.built("libprecast.a"), cwd=project.root)

    def run(host):
        found = dict(line.split(": ", 1) for line in program.output_of(project.root / "hosts", host).splitlines())
        assert int(found.pop("broken")) == sum(map(bool, found.values()))
        return found
    return run


@pytest.mark.parametrize("host", ["shortcut", "callbacks", "wrapped"])
def test_the_built_in_world_keeps_every_rule(faults_of, host):
    assert faults_of(host) == {rule: "" for rules in CAUGHT_BY.values() for rule in rules.split()}


@pytest.mark.parametrize("fault", CAUGHT_BY)
def test_a_broken_host_is_reported_by_rule(faults_of, fault):
    found = faults_of(fault)
    assert all(found[rule] for rule in CAUGHT_BY[fault].split()), found


def test_a_fault_names_the_type_and_the_field_and_spoils_no_other_rule(faults_of):
    assert [rule for rule, text in faults_of("updates-all").items() if text] == ["update", "reload"]
    assert faults_of("repeats-a-value")["columns"] == 'the Transform of "arm" has a wrong field at byte 0'
