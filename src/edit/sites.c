#include "edit/sites.h"

#include "export/loaded.h"

#include <math.h>

static void read_component(Editor *editor, Site *site, const Component *component) {
    Fields fields = {component->type, component->value};
    Str name = component->type->origin == ORIGIN_GAME ? (Str){0} : component->type->name;
    if (str_is(name, "Transform")) {
        fields_numbers(fields, "position", site->local.position.v, 3);
        fields_numbers(fields, "rotation", site->local.rotation.v, 4);
        fields_numbers(fields, "scale", site->local.scale.v, 3);
        site->local.rotation = quat_normalize(site->local.rotation);
    } else if (str_is(name, "Shear")) {
        site->local.shear =
            VEC3(fields_number(fields, "xy", 0), fields_number(fields, "xz", 0), fields_number(fields, "yz", 0));
    } else if (str_is(name, "Mesh") && fields_text(fields, "asset").size) {
        site->mesh = meshes_add(editor->meshes, fields_text(fields, "asset"));
    }
    site->has_icon |= str_is(name, "Light") || str_is(name, "Camera");
}

static void read_site(Editor *editor, uint32_t entity, Arena *scratch) {
    Site *site = &editor->sites->items[entity];
    Prefab prefab = prefab_borrow(&editor->stage->prefab, scratch);
    Components components = prefab_inner_components(&prefab, entity, 0, scratch);
    *site = (Site){TRS_IDENTITY, .mesh = NO_INDEX};
    for (size_t i = 0; i < components.count; i++)
        read_component(editor, site, &components.items[i]);
    arena_reset(scratch);
}

// Rows are depth first, so those below the first follow it.
static void place_subtree(const Editor *editor, uint32_t top) {
    const Prefab *prefab = &editor->stage->prefab;
    Site *sites = editor->sites->items;
    uint32_t first = prefab->entities[top].row;
    for (uint32_t row = first; row < prefab->rows.count; row++) {
        uint32_t entity = prefab->rows.items[row];
        uint32_t parent = prefab->entities[entity].parent;
        if (row > first && prefab->entities[parent].row < first)
            break;
        Matrix local = matrix_from_trs(&sites[entity].local);
        sites[entity].world = row ? matrix_multiply(sites[parent].world, local) : local;
        sites[entity].is_shown = (!row || sites[parent].is_shown) && prefab_entity_facts(prefab, entity).active;
    }
}

const Site *sites_of(Editor *editor) {
    Sites *sites = editor->sites;
    const Prefab *prefab = &editor->stage->prefab;
    Arena scratch = {0};
    if (sites->items)
        return sites->items;
    sites->items = ARENA_ARRAY(&sites->arena, Site, prefab->document->entity_count);
    for (size_t row = 0; row < prefab->rows.count; row++)
        read_site(editor, prefab->rows.items[row], &scratch);
    arena_free(&scratch);
    place_subtree(editor, 0);
    return sites->items;
}

void sites_follow(Editor *editor, const IndexVec *touched) {
    Arena scratch = {0};
    for (size_t i = 0; editor->sites->items && i < touched->count; i++) {
        Site *site = &editor->sites->items[touched->items[i]];
        Site former = *site;
        read_site(editor, touched->items[i], &scratch);
        Matrix before = matrix_from_trs(&former.local);
        Matrix after = matrix_from_trs(&site->local);
        site->world = former.world;
        site->is_shown = former.is_shown;
        if (!matrix_equal(&before, &after))
            place_subtree(editor, touched->items[i]);
    }
    arena_free(&scratch);
}

void sites_forget(Sites *sites) {
    arena_free(&sites->arena);
    *sites = (Sites){0};
}

Matrix editor_world(Editor *editor, uint32_t entity) {
    return sites_of(editor)[entity].world;
}

Matrix editor_parent_world(Editor *editor, uint32_t entity) {
    return entity ? editor_world(editor, editor->stage->prefab.entities[entity].parent) : MATRIX_IDENTITY;
}

static void add_to_box(Editor *editor, Box *box, const Site *site) {
    const PickMesh *mesh = site->mesh == NO_INDEX ? &(PickMesh){0} : meshes_get(editor, site->mesh);
    Vec3 centre = matrix_point(&site->world, mesh->centre);
    for (int i = 0; i < 3; i++) {
        double reach = 0;
        for (int k = 0; k < 3; k++)
            reach += fabs(site->world.m[i][k]) * mesh->half_size.v[k];
        box->min.v[i] = fmin(box->min.v[i], centre.v[i] - reach);
        box->max.v[i] = fmax(box->max.v[i], centre.v[i] + reach);
    }
}

Box editor_bounds(Editor *editor, const Ids *ids) {
    const Box empty = {VEC3(INFINITY, INFINITY, INFINITY), VEC3(-INFINITY, -INFINITY, -INFINITY)};
    Box meshes = empty;
    Box points = empty;
    for (size_t i = 0; editor->stage && i < MAX(ids->count, 1); i++) {
        const Prefab *prefab = &editor->stage->prefab;
        uint32_t top = ids->count ? editor_number(editor, ids->items[i]) : 0;
        uint32_t first = top == NO_INDEX ? (uint32_t)prefab->rows.count : prefab->entities[top].row;
        for (uint32_t row = first; row < prefab->rows.count; row++) {
            uint32_t entity = prefab->rows.items[row];
            const Site *site = &sites_of(editor)[entity];
            if (row > first && prefab->entities[prefab->entities[entity].parent].row < first)
                break;
            if (site->is_shown || row == first)
                add_to_box(editor, site->mesh == NO_INDEX ? &points : &meshes, site);
        }
    }
    return meshes.min.v[0] <= meshes.max.v[0] ? meshes : points.min.v[0] <= points.max.v[0] ? points : (Box){0};
}
