// <precast/edit.h>, but for its frames.
#include "edit/frame.h"
#include "edit/session.h"
#include "pipeline/game_options.h"
#include "prefab/references.h"

static void reload_in_game(void *user, Str bytes) {
    Editor *editor = user;
    if (pc_reload_bytes(editor->context, bytes.data, bytes.size) != PC_OK)
        diag_report(editor->said, DIAG_RUNTIME, (Place){0}, "%s", pc_error_message(editor->context));
}

pc_editor *pc_editor_create(const pc_editor_desc *desc) {
    Editor *editor = editor_create(&(ProjectOptions){0}, (EditorOutlet){0});
    pc_builder_desc project = {desc->cook_options, desc->project, desc->platform, desc->include_folders, desc->defines};
    game_options_read(&editor->arena, &project, editor->said, &editor->options);
    editor->context = desc->context;
    editor->outlet = (EditorOutlet){desc->context ? reload_in_game : NULL, .user = editor};
    return editor;
}

void pc_editor_destroy(pc_editor *editor) {
    editor_destroy(editor);
}

const char *pc_editor_report(pc_editor *editor) {
    editor->report.size = 0;
    for (size_t i = 0; i < editor->said->list.count; i++)
        diag_render(&editor->report, &editor->said->list.items[i], false);
    editor_clear_said(editor);
    return str_chars(buffer_text(&editor->report));
}

bool pc_editor_open(pc_editor *editor, const char *prefab) {
    Reader *reader = editor_open_project(editor) ? editor->workspace->reader : NULL;
    Found found = reader ? reader->find_asset(reader, str_from(prefab)) : (Found){0};
    return reader &&
           (found.outcome != OUTCOME_FOUND || asset_has_kind(editor->said, &found, STR("prefab"), (Place){0})) &&
           editor_open(editor, str_from(prefab));
}

bool pc_editor_save(pc_editor *editor) {
    return editor_save(editor);
}

bool pc_editor_has_unsaved(pc_editor *editor) {
    return editor_has_unsaved(editor);
}

bool pc_editor_refresh(pc_editor *editor, pc_conflict_choice choice) {
    return editor_refresh(editor, choice);
}

bool pc_editor_set(pc_editor *editor, uint64_t entity, const char *path, const char *json) {
    Arena arena = {0};
    Assignment assignment = {entity, str_from(path), str_from(json)};
    bool is_done = assignment.path.size
                       ? editor_assign(editor, label_of_assignment(&arena, assignment.path, assignment.json),
                                       &(Assignments){&assignment, 1, 1}, false)
                       : editor_refuse(editor, "the path of a value is empty");
    arena_free(&arena);
    return is_done;
}

const char *pc_editor_get(pc_editor *editor, uint64_t id, const char *path) {
    uint32_t entity = editor_number(editor, id);
    if (entity == NO_INDEX)
        return NULL;
    Arena arena = {0};
    Prefab prefab = prefab_borrow(&editor->stage->prefab, &arena);
    Explanation explanation;
    bool is_known =
        prefab_explain(&prefab, prefab_entity_address(&arena, &prefab, entity), str_from(path), &explanation);
    editor->answer.size = 0;
    buffer_add(&editor->answer, explanation.value);
    arena_free(&arena);
    return is_known ? buffer_text(&editor->answer).data : NULL;
}

static bool expect_sound(Editor *editor, const Matrix *matrix) {
    return matrix_is_sound(matrix) || editor_refuse(editor, "a matrix has a number that is not finite");
}

uint64_t pc_editor_add(pc_editor *editor, const pc_new_entity *entity) {
    Matrix world = entity->matrix ? matrix_from_floats(entity->matrix) : MATRIX_IDENTITY;
    NewEntity added = {str_from(entity->name), str_from(entity->prefab), entity->parent,
                       .world = entity->matrix ? &world : NULL};
    return expect_sound(editor, &world) ? editor_add(editor, &added) : 0;
}

bool pc_editor_remove(pc_editor *editor, uint64_t entity) {
    return editor_remove(editor, &(Ids){&entity, 1, 1});
}

bool pc_editor_get_matrix(pc_editor *editor, uint64_t id, float matrix[16]) {
    uint32_t entity = editor_expect_entity(editor, id);
    Matrix world = entity == NO_INDEX ? MATRIX_IDENTITY : editor_world(editor, entity);
    for (int i = 0; i < 16; i++)
        matrix[i] = i < 12 ? (float)world.m[i / 4][i % 4] : (float)(i == 15);
    return entity != NO_INDEX;
}

bool pc_editor_set_matrix(pc_editor *editor, uint64_t id, const float matrix[16]) {
    uint32_t entity = editor_expect_entity(editor, id);
    Matrix world = matrix_from_floats(matrix);
    if (entity == NO_INDEX || !expect_sound(editor, &world))
        return false;
    Arena arena = {0};
    Assignments assignments = {0};
    assign_world(editor, &arena, &assignments, entity, editor_parent_world(editor, entity), world);
    bool is_done = editor_assign(editor, "Move", &assignments, false);
    arena_free(&arena);
    return is_done;
}

bool pc_editor_undo(pc_editor *editor) {
    return editor_undo(editor);
}

bool pc_editor_redo(pc_editor *editor) {
    return editor_redo(editor);
}

const uint64_t *pc_editor_selection(const pc_editor *editor, uint32_t *count) {
    *count = (uint32_t)editor->selection.ids.count;
    return editor->selection.ids.items;
}

void pc_editor_select(pc_editor *editor, const uint64_t *entities, uint32_t count) {
    editor_select(editor, entities, count, SELECT_ONLY);
}

pc_hit pc_editor_pick(pc_editor *editor, const pc_ray *public_ray) {
    Ray ray = ray_from_public(public_ray);
    Hit hit = editor_cast(editor, &ray);
    pc_hit result = {0};
    if (hit.entity == NO_INDEX)
        return result;
    result.entity = prefab_entity_id(&editor->stage->prefab, hit.entity);
    vec3_to_floats(ray_at(&ray, hit.distance), result.point);
    vec3_to_floats(hit.normal, result.normal);
    return result;
}
