#include "import/fbx/objects.h"

#include "base/hash.h"

enum { OLDEST_VERSION = 6100, NEWEST_VERSION = 7700 };

FbxClass fbx_class_of(Str record_name) {
    static const char *const names[] = {"",
                                        "Model",
                                        "Geometry",
                                        "NodeAttribute",
                                        "Material",
                                        "Texture",
                                        "LayeredTexture",
                                        "Video",
                                        "Deformer",
                                        "AnimationStack",
                                        "AnimationLayer",
                                        "AnimationCurveNode",
                                        "AnimationCurve",
                                        NULL};
    size_t index = str_choice(record_name, names);
    return index == NOT_FOUND ? FBX_CLASS_OTHER : (FbxClass)index;
}

static uint64_t id_of(FbxValue reference) {
    return reference.kind == FBX_BYTES ? hash_quick(reference.bytes) : (uint64_t)reference.integer;
}

FbxObject *fbx_find_object(const FbxGraph *graph, FbxValue reference) {
    uint32_t index = reference.kind == FBX_NONE ? NO_INDEX : id_map_get(&graph->by_id, id_of(reference));
    return index == NO_INDEX ? NULL : &graph->objects.items[index];
}

FbxObject *fbx_first_source(const FbxGraph *graph, const FbxObject *object, FbxClass class, const char *subclass) {
    FBX_EACH_LINK (link, graph, object) {
        FbxObject *source = fbx_source(graph, link);
        if (source->class == class && (!subclass || str_is(source->subclass, subclass)))
            return source;
    }
    return NULL;
}

// FBX 6 has no ids, and starts with the name.
static Str take_name(const FbxFile *file, FbxRecord *values, FbxValue *id) {
    *id = fbx_take_value(file, values);
    return id->kind == FBX_BYTES ? id->bytes : fbx_take_value(file, values).bytes;
}

// Binary files write "name\0\1Class", and ASCII ones "Class::name".
Str fbx_object_name(const FbxGraph *graph, const FbxObject *object) {
    FbxRecord values = object->record;
    Str name = take_name(&graph->file, &values, &(FbxValue){0});
    size_t colons = graph->file.text.data ? str_find_text(name, STR("::")) : NOT_FOUND;
    name = colons == NOT_FOUND ? str_prefix(name, str_find(name, 0)) : str_skip(name, colons + 2);
    return fbx_text(&graph->file, name);
}

static void add_root(FbxGraph *graph, FbxRecord documents) {
    Arena *arena = &graph->import->working;
    FbxValue stated = fbx_child_value(&graph->file, fbx_child(&graph->file, documents, "Document"), "RootNode");
    VEC_PUSH(arena, &graph->objects, (FbxObject){.first_link = NO_INDEX, .made = NO_INDEX});
    id_map_add(arena, &graph->by_id, 0, 0);
    id_map_add(arena, &graph->by_id, id_of(stated), 0);
    id_map_add(arena, &graph->by_id, hash_quick(graph->file.text.data ? STR("Model::Scene") : STR("Scene\0\1Model")),
               0);
}

static void add_objects(FbxGraph *graph, FbxRecord objects) {
    Arena *arena = &graph->import->working;
    const FbxFile *file = &graph->file;
    FBX_EACH_CHILD (record, file, objects) {
        FbxObject object = {record, .class = fbx_class_of(fbx_name(file, record)), .first_link = NO_INDEX,
                            .made = NO_INDEX};
        FbxRecord values = record;
        FbxValue id = {0};
        if (object.class != FBX_CLASS_OTHER)
            take_name(file, &values, &id);
        if (id.kind == FBX_NONE)
            continue;
        object.subclass = fbx_take_value(file, &values).bytes;
        uint32_t index = (uint32_t)graph->objects.count;
        if (id_map_add(arena, &graph->by_id, id_of(id), index) == index)
            VEC_PUSH(arena, &graph->objects, object);
        else if (object.class == FBX_MODEL || object.class == FBX_GEOMETRY)
            import_warn(graph->import, fbx_place(file, record),
                        "\"%.*s\" has the id of an earlier object, and is left out",
                        STR_ARG(fbx_object_name(graph, &object)));
    }
}

static void add_links(FbxGraph *graph, FbxRecord connections) {
    Arena *arena = &graph->import->working;
    const FbxFile *file = &graph->file;
    uint32_t *last_links = ARENA_RAW(arena, uint32_t, graph->objects.count);
    FBX_EACH_CHILD (record, file, connections) {
        FbxRecord values = record;
        Str kind = fbx_take_value(file, &values).bytes;
        if (!str_is(kind, "OO") && !str_is(kind, "OP"))
            continue;
        FbxObject *source = fbx_find_object(graph, fbx_take_value(file, &values));
        FbxObject *target = fbx_find_object(graph, fbx_take_value(file, &values));
        if (!source || !target)
            continue;
        uint32_t *last = &last_links[target - graph->objects.items];
        uint32_t index = (uint32_t)graph->links.count;
        Str property = str_is(kind, "OP") ? fbx_take_value(file, &values).bytes : (Str){0};
        VEC_PUSH(arena, &graph->links, (FbxLink){property, (uint32_t)(source - graph->objects.items), NO_INDEX});
        *(target->first_link == NO_INDEX ? &target->first_link : &graph->links.items[*last].next) = index;
        *last = index;
    }
}

static FbxRecord require_section(const FbxFile *file, const char *name) {
    FbxRecord section = fbx_child(file, fbx_root(file), name);
    if (!section.start)
        fbx_fail(file, section, "the file has no \"%s\" section, so it is cut short or holds no scene", name);
    return section;
}

void fbx_read_graph(Import *import, FbxGraph *graph) {
    *graph = (FbxGraph){.import = import};
    const FbxFile *file = &graph->file;
    fbx_open(import, &graph->file);
    if (file->version == 0)
        fbx_fail(file, (FbxRecord){0}, "the file does not say its FBX version");
    if (file->version < OLDEST_VERSION || file->version > NEWEST_VERSION)
        import_fail(import, DIAG_VERSION, (Place){0},
                    "this is FBX version %u, and %d to %d are read; export it as FBX 2020", file->version,
                    OLDEST_VERSION, NEWEST_VERSION);
    // No section has this name, so the search walks to the end, and finds a cut before any work is done.
    fbx_child(file, fbx_root(file), "\n");
    fbx_read_templates(graph, fbx_child(file, fbx_root(file), "Definitions"));
    add_root(graph, fbx_child(file, fbx_root(file), "Documents"));
    add_objects(graph, require_section(file, "Objects"));
    add_links(graph, require_section(file, "Connections"));
    // Only the takes of FBX 6 name objects after this.
    if (file->version >= 7000)
        id_map_free(&import->working, &graph->by_id);
}
