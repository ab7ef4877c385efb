#include "import/o3de/sources.h"

#include "base/path.h"
#include "base/text.h"
#include "import/formats.h"
#include "import/o3de/guid.h"
#include "import/o3de/mesh_groups.h"
#include "import/o3de/values.h"

static const char *const SCENE_ENDINGS[] = {".fbx", ".glb", ".gltf", ".stl", ".obj", ".dae"};

// A product's reference.
typedef struct Product {
    Str hint;
    Str stem; // The hint without the product's ending.
    Str guid; // Empty if it has none.
} Product;

static Str without_ending(Str path) {
    return str_prefix(path, path.size - path_extension(path).size);
}

static Str joined(const Sources *sources, Str start, const char *ending) {
    return str_format(sources->translation->arena, "%.*s%s", STR_ARG(start), ending);
}

static Product product_of(const Sources *sources, Json reference) {
    Arena *arena = sources->translation->arena;
    Str hint = path_normalize(arena, json_string(json_get(reference, "assetHint")));
    Str guid = json_string(o3de_member(reference, "assetId/guid"));
    guid = guid.size && guid.data[0] != '{' ? str_format(arena, "{%.*s}", STR_ARG(guid)) : guid;
    return (Product){hint, without_ending(hint),
                     str_is(guid, "{00000000-0000-0000-0000-000000000000}") ? (Str){0} : folded_copy(arena, guid)};
}

Str sources_find(Sources *sources, Str from, Str path) {
    Reader *reader = sources->translation->reader;
    for (size_t end = 0; path.size && end < from.size; end++) {
        if (end > 0 && from.data[end] != '/')
            continue;
        Found found = reader->find_owner(reader, path_join(sources->translation->arena, str_prefix(from, end), path));
        if (found.outcome != OUTCOME_MISSING && !found.is_part)
            return found.owner;
    }
    return (Str){0};
}

static Str guid_of(const Sources *sources, Str path) {
    return folded_copy(sources->translation->arena, o3de_source_guid(sources->translation->arena, path));
}

static Str folder_key(const Sources *sources, Str folder) {
    return folded_copy(sources->translation->arena, path_file_name(folder));
}

static void add_to_folder(Sources *sources, Str key, Str scene) {
    Arena *arena = sources->translation->arena;
    uint32_t index = str_map_add(arena, &sources->by_folder, key, (uint32_t)sources->folders.count);
    if (index == sources->folders.count)
        VEC_PUSH(arena, &sources->folders, (StrVec){0});
    VEC_PUSH(arena, &sources->folders.items[index], scene);
}

// This makes the job depend on every asset's name, so it comes last. Any folder above a file may be its root.
static void list_sources(Sources *sources) {
    Translation *translation = sources->translation;
    if (sources->is_listed)
        return;
    sources->is_listed = true;
    StrVec all = translation->reader->list_assets(translation->reader, STR("**"));
    for (size_t i = 0; i < all.count; i++) {
        if (!import_knows(all.items[i]) || import_translates(all.items[i]))
            continue;
        str_map_add(translation->arena, &sources->by_guid, guid_of(sources, all.items[i]),
                    (uint32_t)sources->names.count);
        VEC_PUSH(translation->arena, &sources->names, all.items[i]);
        add_to_folder(sources, folder_key(sources, path_folder(all.items[i])), all.items[i]);
    }
    for (uint32_t i = 0; i < sources->names.count; i++)
        for (Str rest = sources->names.items[i]; str_cut(&rest, '/'), rest.size;)
            str_map_add(translation->arena, &sources->by_guid, guid_of(sources, rest), i);
}

// The result is valid until the next call.
static const SceneGroups *groups_of(Sources *sources, Str scene) {
    Translation *translation = sources->translation;
    Arena *arena = translation->arena;
    uint32_t index = str_map_add(arena, &sources->groups_by_scene, scene, (uint32_t)sources->groups.count);
    if (index < sources->groups.count)
        return &sources->groups.items[index];
    Str text = scene.size ? translation->read_groups(translation, scene) : (Str){0};
    SceneGroups groups = {.json = json_parse(arena, translation->file, text,
                                             (JsonOptions){.generated = true, .allow_duplicates = true}, NULL)};
    JSON_EACH (mesh, json_get(groups.json, "meshes")) {
        str_map_add(arena, &groups.by_name, folded_copy(arena, json_key(mesh)), (uint32_t)groups.meshes.count);
        VEC_PUSH(arena, &groups.meshes, mesh);
    }
    VEC_PUSH(arena, &sources->groups, groups);
    return VEC_LAST(&sources->groups);
}

static Json mesh_called(Sources *sources, Str scene, Str name, const char *ending) {
    Arena *arena = sources->translation->arena;
    const SceneGroups *groups = groups_of(sources, scene);
    uint32_t index =
        str_map_get(&groups->by_name, folded_copy(arena, joined(sources, o3de_part_name(arena, name), ending)));
    return index == NO_INDEX ? (Json){0} : groups->meshes.items[index];
}

// What is looked for in a scene. The result is missing if it has none.
typedef Json (*Probe)(Sources *sources, Str scene, Str name);

static Json find_model(Sources *sources, Str scene, Str name) {
    return mesh_called(sources, scene, name, "");
}

static Json find_shape(Sources *sources, Str scene, Str name) {
    Json mesh = mesh_called(sources, scene, name, O3DE_TRIANGLES_ENDING);
    return json_exists(mesh) ? mesh : mesh_called(sources, scene, name, O3DE_CONVEX_ENDING);
}

static Json find_prefab(Sources *sources, Str scene, Str name) {
    JSON_EACH (group, o3de_member(groups_of(sources, scene)->json, "o3de/values"))
        if (json_exists(o3de_prefab_group_document(group)) &&
            str_equal_folded(o3de_prefab_group_name(sources->translation->arena, group), name))
            return group;
    return (Json){0};
}

static bool has_assetinfo(const Sources *sources, Str scene) {
    Reader *reader = sources->translation->reader;
    return reader->find_owner(reader, joined(sources, scene, ASSETINFO_SUFFIX)).outcome != OUTCOME_MISSING;
}

// A product lies in its scene's folder, but need not have its name. A manifest's own scene comes first. Each scene that
// is tried must be built, so those that have an .assetinfo come next.
static Str neighbour_with(Sources *sources, Str from, Str folder, Str name, Probe probe) {
    if (!import_translates(from) && json_exists(probe(sources, from, name)))
        return from;
    list_sources(sources);
    uint32_t index = str_map_get(&sources->by_folder, folder_key(sources, folder));
    for (int pass = 0; index != NO_INDEX && pass < 2; pass++)
        for (size_t i = 0; i < sources->folders.items[index].count; i++) {
            Str scene = sources->folders.items[index].items[i];
            Str own = path_folder(scene);
            if (own.size >= folder.size && str_equal_folded(str_skip(own, own.size - folder.size), folder) &&
                (pass > 0 || has_assetinfo(sources, scene)) && json_exists(probe(sources, scene, name)))
                return scene;
        }
    return (Str){0};
}

// The scene that is named like the product. `path` is from its root, and is the likeliest if there is none.
static Str namesake_of(Sources *sources, Str from, Str stem, Str guid, Str *path) {
    Str scene = {0};
    bool is_whole = import_knows(stem);
    *path = is_whole ? stem : joined(sources, stem, SCENE_ENDINGS[0]);
    for (size_t i = 0; i < (is_whole ? 1 : COUNT_OF(SCENE_ENDINGS)); i++) {
        Str tried = is_whole ? stem : joined(sources, stem, SCENE_ENDINGS[i]);
        bool is_sure = guid.size && str_equal(guid_of(sources, tried), guid);
        if (is_sure || !scene.size) {
            scene = sources_find(sources, from, tried);
            *path = is_sure || scene.size ? tried : *path;
        }
        if (is_sure)
            break;
    }
    return scene;
}

static Str scene_of(Sources *sources, Str from, const Product *product, Str name, Probe probe, Str *path) {
    Str scene = namesake_of(sources, from, product->stem, product->guid, path);
    if (product->guid.size && str_equal(guid_of(sources, *path), product->guid) && scene.size)
        return scene;
    if (product->guid.size)
        list_sources(sources);
    uint32_t index = str_map_get(&sources->by_guid, product->guid);
    if (index != NO_INDEX)
        return sources->names.items[index];
    Str other = json_exists(probe(sources, scene, name))
                    ? (Str){0}
                    : neighbour_with(sources, from, path_folder(product->hint), name, probe);
    return other.size ? other : scene;
}

static void add_levels(Sources *sources, Str scene, Str name, Model *model) {
    Arena *arena = sources->translation->arena;
    for (int level = 1; level <= O3DE_MOST_LODS; level++) {
        Json mesh = mesh_called(sources, scene, name, str_format(arena, O3DE_LOD_ENDING "%d", level).data);
        if (json_exists(mesh))
            VEC_PUSH(arena, &model->levels, scene_part_name(arena, scene, "mesh", json_key(mesh)));
    }
}

static Model search_for_model(Sources *sources, Str from, Product product, bool is_shape) {
    Arena *arena = sources->translation->arena;
    Probe probe = is_shape ? find_shape : find_model;
    Str name = path_file_name(import_knows(product.stem) ? without_ending(product.stem) : product.stem);
    Str path;
    Str scene = scene_of(sources, from, &product, name, probe, &path);
    Str usual = path_stem(scene);
    Json mesh = probe(sources, scene, name.size ? name : usual);
    // The id outweighs a hint from before the file was renamed.
    if (!json_exists(mesh) && product.guid.size && !str_starts_with(name, "default_") &&
        !str_equal_folded(path_file_name(path), path_file_name(scene)))
        mesh = probe(sources, scene, usual);
    Model model = {.materials = mesh, .is_hull = str_ends_with(json_key(mesh), O3DE_CONVEX_ENDING)};
    const char *kind = !is_shape ? "mesh" : model.is_hull ? "hull" : "collision";
    if (json_exists(mesh)) {
        model.asset = scene_part_name(arena, scene, kind, json_key(mesh));
        add_levels(sources, scene, json_key(mesh), &model);
    } else if (!scene.size && name.size && !is_shape) {
        model.asset = scene_part_name(arena, path, kind, name);
    } else {
        model.asset = product.hint.size ? product.hint : product.guid;
        bool is_whole = !name.size || str_equal_folded(name, usual);
        model.scene = is_whole && !is_shape && !str_equal(scene, sources->translation->name) ? scene : (Str){0};
    }
    return model;
}

Model sources_model(Sources *sources, Str from, Json reference, bool is_shape) {
    Arena *arena = sources->translation->arena;
    Product product = product_of(sources, reference);
    if (!product.hint.size && !product.guid.size)
        return (Model){0};
    Str key =
        str_format(arena, "%d%.*s\n%.*s\n%.*s", is_shape, STR_ARG(from), STR_ARG(product.guid), STR_ARG(product.hint));
    uint32_t index = str_map_add(arena, &sources->by_reference, key, (uint32_t)sources->models.count);
    if (index == sources->models.count) {
        Model model = search_for_model(sources, from, product, is_shape);
        VEC_PUSH(arena, &sources->models, model);
    }
    return sources->models.items[index];
}

// "car_paint_1234" is the material "paint" of the scene "car".
static Str material_in_scene(Sources *sources, Str from, const Product *product) {
    Translation *translation = sources->translation;
    Str name = str_prefix(product->stem, str_find_last(product->stem, '_'));
    Number number;
    if (!number_parse(str_skip(product->stem, name.size + 1), &number))
        return (Str){0};
    for (size_t end = name.size - path_file_name(name).size + 1; end < name.size; end++) {
        const Scene *scene;
        const SceneKeys *keys;
        Str path;
        Str owner =
            name.data[end] == '_' ? namesake_of(sources, from, str_prefix(name, end), product->guid, &path) : (Str){0};
        if (!owner.size || !translation->open_scene(translation, owner, &scene, &keys))
            continue;
        for (size_t i = 0; i < scene->materials.count; i++)
            if (str_equal_folded(str_replace(translation->arena, scene->materials.items[i].name, '.', '_'),
                                 str_replace(translation->arena, str_skip(name, end + 1), '.', '_')))
                return scene_part_name(translation->arena, owner, "material", keys->materials.items[i]);
    }
    return (Str){0};
}

Str sources_material(Sources *sources, Str from, Json reference) {
    Product product = product_of(sources, reference);
    Str own = product.stem.size ? sources_find(sources, from, joined(sources, product.stem, ".asset.json")) : (Str){0};
    return own.size ? own : material_in_scene(sources, from, &product);
}

Procedural sources_procedural(Sources *sources, Str from, Str path) {
    Arena *arena = sources->translation->arena;
    Str stem = without_ending(path);
    Str name = path_file_name(stem);
    size_t joint = str_find_last(name, '_');
    Str file = str_format(arena, "%.*s.%.*s", STR_ARG(str_prefix(name, joint)), STR_ARG(str_skip(name, joint + 1)));
    file = path_join(arena, path_folder(stem), file);
    bool is_usual = joint != NOT_FOUND && import_knows(file) && !import_translates(file);
    Str scene = is_usual ? sources_find(sources, from, file) : (Str){0};
    scene = scene.size ? scene : neighbour_with(sources, from, path_folder(stem), name, find_prefab);
    Json group = find_prefab(sources, scene, name);
    if (!scene.size)
        return (Procedural){is_usual ? file : path, .is_missing = true};
    return (Procedural){scene, false, o3de_prefab_group_name(arena, group), o3de_prefab_group_document(group)};
}

Str sources_asset(Sources *sources, Str from, Json reference) {
    Product product = product_of(sources, reference);
    Reader *reader = sources->translation->reader;
    Str ending = folded_copy(sources->translation->arena, str_skip(product.hint, product.stem.size));
    if (str_is(ending, ".azmodel") || str_is(ending, ".pxmesh"))
        return sources_model(sources, from, reference, str_is(ending, ".pxmesh")).asset;
    if (str_is(ending, ".azmaterial"))
        return sources_material(sources, from, reference);
    if (str_is(ending, ".procprefab")) {
        Procedural prefab = sources_procedural(sources, from, product.hint);
        return prefab.name.size ? scene_part_name(sources->translation->arena, prefab.scene, "prefab", prefab.name)
                                : prefab.scene;
    }
    Str path = str_is(ending, ".spawnable")        ? joined(sources, product.stem, ".prefab")
               : str_is(ending, ".streamingimage") ? product.stem
                                                   : product.hint;
    Str name = sources_find(sources, from, path);
    return !name.size ? path : reader->find_asset(reader, name).is_not_cooked ? (Str){0} : name;
}
