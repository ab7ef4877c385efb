#include "import/o3de/mesh_groups.h"

#include "base/path.h"
#include "base/text.h"
#include "import/o3de/values.h"
#include "json/expect.h"

#define PHYSICS_GROUP "5B03C8E6-8CEE-4DA0-A7FA-CD88689DD45B"

typedef enum Mark { MARK_UNLISTED, MARK_SELECTED, MARK_UNSELECTED } Mark;

// By node of the graph.
typedef uint8_t *Marks;

static const Graph *graph_of(MeshGroups *groups) {
    if (groups->graph.nodes.count == 0)
        groups->graph = o3de_graph(groups->arena, groups->request->scene, false);
    return &groups->graph;
}

// Only an FBX file is sure to have a root of that name. Assimp calls that of others ROOT, or makes a lone node the
// root.
static uint32_t find_node(MeshGroups *groups, Arena *scratch, Str path) {
    const Graph *graph = graph_of(groups);
    uint32_t node = str_map_get(&graph->by_path, path);
    if (node != NO_INDEX || str_ends_with_folded(groups->request->scene_name, ".fbx"))
        return node;
    Str rest = path;
    path = str_is(str_cut(&rest, '.'), "ROOT") ? rest : path;
    return str_map_get(&graph->by_path, str_format(scratch, O3DE_ROOT "%s%.*s", path.size ? "." : "", STR_ARG(path)));
}

static void mark_listed(MeshGroups *groups, Arena *scratch, Json list, Mark mark, Marks marks) {
    JSON_EACH (path, json_kind(list) == JSON_OBJECT || json_expect(list, JSON_ARRAY, groups->request->diags)
                         ? list
                         : (Json){0}) {
        uint32_t node = find_node(groups, scratch, json_string(path));
        if (node != NO_INDEX)
            marks[node] = (uint8_t)mark;
    }
}

static Marks read_selection(MeshGroups *groups, Arena *scratch, Json selection) {
    const Graph *graph = graph_of(groups);
    Json unselected = json_get(selection, "unselectedNodes");
    Marks marks = ARENA_ARRAY(scratch, uint8_t, graph->nodes.count);
    json_expect(selection, JSON_OBJECT, groups->request->diags);
    mark_listed(groups, scratch, json_get(selection, "selectedNodes"), MARK_SELECTED, marks);
    mark_listed(groups, scratch, unselected, MARK_UNSELECTED, marks);
    marks[0] = json_first(unselected).node ? MARK_SELECTED : MARK_UNSELECTED;
    for (size_t i = 1; i < graph->nodes.count; i++)
        if (marks[i] == MARK_UNLISTED)
            marks[i] = marks[graph->nodes.items[i].parent];
    return marks;
}

// What takes the place of each node's world matrix.
static const Matrix *read_space(MeshGroups *groups, Arena *scratch, Json rule) {
    Diags *diags = groups->request->diags;
    if (!o3de_switch(json_get(rule, "useAdvancedData"), false, diags))
        return NULL;
    double scale = o3de_number(json_get(rule, "scale"), 1, diags);
    Trs trs = {o3de_swap_point(o3de_vector(json_get(rule, "translation"), (Vec3){0}, diags)),
               o3de_swap_rotation(o3de_quat(json_get(rule, "rotation"), diags)), .scale = VEC3(scale, scale, scale)};
    Matrix space = matrix_from_trs(&trs);
    uint32_t origin = find_node(groups, scratch, json_string(json_get(rule, "originNodeName")));
    origin = origin == NO_INDEX ? NO_INDEX : groups->graph.nodes.items[origin].node;
    if (origin != NO_INDEX && !groups->worlds)
        groups->worlds = scene_world_matrices(groups->arena, groups->request->scene);
    if (origin != NO_INDEX)
        space = matrix_multiply(space, matrix_inverse(groups->worlds[origin]));
    return arena_copy(scratch, &space, 1, sizeof space);
}

static void write_space(JsonWriter *writer, const Matrix *space) {
    if (!space) {
        json_write_text(writer, "scene");
        return;
    }
    json_begin_array(writer);
    for (size_t i = 0; i < 16; i++)
        json_write_double(writer, i < 12 ? space->m[i / 4][i % 4] + 0.0 : i == 15);
    json_end_array(writer);
}

// False if it has no mesh, and then nothing is written.
static bool write_group(MeshGroups *groups, Str name, const uint8_t *marks, const Matrix *space) {
    const Graph *graph = graph_of(groups);
    StrVec keys = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (marks[i] == MARK_SELECTED && graph_node_is_mesh(&graph->nodes.items[i]))
            VEC_PUSH(groups->arena, &keys, groups->request->keys->nodes.items[graph->nodes.items[i].node]);
    if (keys.count == 0)
        return false;
    json_begin_object(json_write_key(groups->writer, name));
    json_write_strings(json_member(groups->writer, "nodes"), &keys);
    write_space(json_member(groups->writer, "space"), space);
    json_end_object(groups->writer);
    return true;
}

// Takes the levels' meshes out of `base`. Levels that have none close up.
static void write_levels(MeshGroups *groups, Str name, Marks *levels, size_t count, Marks base, const Matrix *space) {
    for (size_t i = 0, number = 1; i < count; i++) {
        number += write_group(groups, str_format(groups->arena, "%.*s" O3DE_LOD_ENDING "%zu", STR_ARG(name), number),
                              levels[i], space);
        for (size_t k = 0; k < groups->graph.nodes.count; k++)
            base[k] = levels[i][k] == MARK_SELECTED ? MARK_UNSELECTED : base[k];
    }
}

typedef struct Rules {
    const Matrix *space;
    Marks levels[O3DE_MOST_LODS];
    size_t level_count;
} Rules;

static Rules read_rules(MeshGroups *groups, Arena *scratch, Json group) {
    // These change nothing that Precast would otherwise do.
    static const char *const idle[] = {"CommentRule", "MaterialRule", "ProceduralMeshGroupRule", "UnmodifiableRule",
                                       NULL};
    Json list = json_get(group, "rules");
    Rules rules = {0};
    JSON_EACH (rule, json_kind(list) == JSON_OBJECT ? json_get(list, "rules") : list) {
        Str type = o3de_type_name(rule);
        if (str_is(type, "CoordinateSystemRule"))
            rules.space = read_space(groups, scratch, rule);
        else if (!str_is(type, "LodRule") && str_choice(type, idle) == NOT_FOUND)
            VEC_PUSH(groups->arena, groups->unmapped, type);
        JSON_EACH (level, str_is(type, "LodRule") ? json_get(rule, "nodeSelectionList") : (Json){0})
            if (rules.level_count < O3DE_MOST_LODS)
                rules.levels[rules.level_count++] = read_selection(groups, scratch, level);
            else
                VEC_PUSH(groups->arena, groups->unmapped, STR("level of detail past the fifth"));
    }
    return rules;
}

static const char *ending_of_collider(MeshGroups *groups, Json group) {
    static const char *const methods[] = {"TriMesh", "Convex", "Primitive", NULL};
    size_t method = o3de_choice(json_get(group, "export method"), methods, 0, groups->request->diags);
    if (method == 2 || json_bool(json_get(group, "DecomposeMeshes")))
        VEC_PUSH(groups->arena, groups->unmapped,
                 method == 2 ? STR("primitive collider (it is a hull)") : STR("DecomposeMeshes"));
    JSON_EACH (slot, o3de_member(group, "PhysicsMaterialSlots/Slots"))
        if (json_first(json_get(slot, "MaterialAsset")).node)
            VEC_PUSH(groups->arena, groups->unmapped, STR("physics material"));
    return method ? O3DE_CONVEX_ENDING : O3DE_TRIANGLES_ENDING;
}

static void skip(const MeshGroups *groups, Json group, const char *why, const char *fix) {
    Json name = json_get(group, "name");
    diag_report(groups->request->diags, DIAG_SCENE_SKIPPED, json_place(json_exists(name) ? name : group),
                "the mesh group \"%.*s\" %s, so it is left out", STR_ARG(json_string(name)), why);
    diag_note(groups->request->diags, "fix: %s", fix);
}

// A path one step below a node may be one of its end points, and O3DE adds the optimised meshes itself.
static void warn_of_unknown_path(MeshGroups *groups, Arena *scratch, Json selection) {
    JSON_EACH (item, json_get(selection, "selectedNodes")) {
        Str path = json_string(item);
        uint32_t above = find_node(groups, scratch, str_prefix(path, str_find_last(path, '.')));
        if (find_node(groups, scratch, path) != NO_INDEX || str_find_text(path, STR("_optimized")) != NOT_FOUND ||
            (above != NO_INDEX && groups->graph.nodes.items[above].node != NO_INDEX))
            continue;
        diag_report(groups->request->diags, DIAG_NO_MATCH, json_place(item), "%.*s has no node \"%.*s\" to select",
                    STR_ARG(groups->request->scene_name), STR_ARG(path));
        return;
    }
}

void mesh_groups_add(MeshGroups *groups, Json group) {
    Json physical = json_get(group, "NodeSelectionList");
    bool is_collider = json_exists(physical) || str_equal_folded(o3de_type_uuid(group), STR(PHYSICS_GROUP));
    Str written = o3de_part_name(groups->arena, json_string(json_get(group, "name")));
    Str name =
        str_format(groups->arena, "%.*s%s", STR_ARG(written), is_collider ? ending_of_collider(groups, group) : "");
    uint32_t count = (uint32_t)groups->taken.count;
    groups->has_model |= !is_collider;
    if (!written.size || str_map_add(groups->arena, &groups->taken, folded_copy(groups->arena, name), count) != count) {
        skip(groups, group, written.size ? "has the name of an earlier one" : "has no name", "give it its own");
        return;
    }
    Arena scratch = {0};
    Rules rules = read_rules(groups, &scratch, group);
    Json selection = is_collider ? physical : json_get(group, "nodeSelectionList");
    Marks marks = read_selection(groups, &scratch, selection);
    write_levels(groups, name, rules.levels, rules.level_count, marks, rules.space);
    if (write_group(groups, name, marks, rules.space))
        warn_of_unknown_path(groups, &scratch, selection);
    // O3DE's editor saves a collider that selects nothing with every scene.
    else if (!is_collider || json_first(json_get(selection, "selectedNodes")).node)
        skip(groups, group, "selects no mesh of the scene",
             "select nodes by their whole paths, as in RootNode.car.tire");
    arena_free(&scratch);
}

// Zero for the model itself, a level of detail, or one more than those for the collider.
static size_t role_by_name(Str name) {
    if (str_ends_with_folded(name, "_phys"))
        return O3DE_MOST_LODS + 1;
    int digit = name.size ? name.data[name.size - 1] - '0' : 0;
    Str start = str_prefix(name, name.size - 1);
    bool is_level = str_ends_with_folded(start, "_lod") || str_ends_with_folded(start, "_lod_");
    return is_level && digit >= 1 && digit <= O3DE_MOST_LODS ? (size_t)digit : 0;
}

void mesh_groups_add_defaults(MeshGroups *groups) {
    const Graph *graph = graph_of(groups);
    Str name = o3de_part_name(groups->arena, path_stem(groups->request->scene_name));
    Marks by_role[O3DE_MOST_LODS + 2];
    size_t *roles = ARENA_ARRAY(groups->arena, size_t, graph->nodes.count);
    for (size_t i = 0; i < COUNT_OF(by_role); i++)
        by_role[i] = ARENA_ARRAY(groups->arena, uint8_t, graph->nodes.count);
    for (size_t i = 1; i < graph->nodes.count; i++) {
        size_t own = role_by_name(graph->nodes.items[i].path);
        roles[i] = own ? own : roles[graph->nodes.items[i].parent];
        by_role[roles[i]][i] = MARK_SELECTED;
    }
    write_levels(groups, name, by_role + 1, O3DE_MOST_LODS, by_role[0], NULL);
    write_group(groups, name, by_role[0], NULL);
    if (groups->taken.count == 0)
        write_group(groups, str_format(groups->arena, "%.*s" O3DE_TRIANGLES_ENDING, STR_ARG(name)),
                    by_role[O3DE_MOST_LODS + 1], NULL);
}
