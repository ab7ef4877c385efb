// The hierarchy of models, and the order in which the rest is read.
#include "import/fbx/read.h"

#include "base/hash.h"
#include "base/text.h"
#include "import/fbx/fbx.h"

bool fbx_recognises(Str bytes) {
    if (str_starts_with(bytes, "Kaydara FBX Binary"))
        return true;
    Arena arena = {0};
    Str start = str_trim(text_decode(&arena, str_prefix(bytes, 4096)));
    bool is_ascii = str_starts_with(start, ";") || str_starts_with(start, "FBXHeaderExtension");
    arena_free(&arena);
    return is_ascii;
}

static NodeKind kind_of(Str subclass) {
    static const struct {
        const char *subclass;
        NodeKind kind;
    } kinds[] = {{"Mesh", NODE_MESH},     {"Null", NODE_EMPTY},  {"", NODE_EMPTY},
                 {"LimbNode", NODE_BONE}, {"Limb", NODE_BONE},   {"Root", NODE_BONE},
                 {"Camera", NODE_CAMERA}, {"Light", NODE_LIGHT}, {"LodGroup", NODE_LOD_GROUP}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_is(subclass, kinds[i].subclass))
            return kinds[i].kind;
    return NODE_OTHER;
}

// FBX 6 keeps an attribute inside a model. Instances name it, and only one of them holds the data.
static IdMap find_shared_attributes(Fbx *fbx) {
    IdMap holders = {0};
    for (uint32_t i = 0; i < fbx->graph.objects.count && fbx->file->version < 7000; i++) {
        FbxRecord record = fbx->graph.objects.items[i].record;
        Str name = fbx_child_value(fbx->file, record, "NodeAttributeName").bytes;
        if (name.size && fbx_child(fbx->file, record, "Vertices").start)
            id_map_add(&fbx->import->working, &holders, hash_quick(name), i);
    }
    return holders;
}

static FbxObject *attribute_of(const Fbx *fbx, FbxObject *model, const IdMap *holders) {
    FbxObject *found = NULL;
    FBX_EACH_LINK (link, &fbx->graph, model) {
        FbxObject *source = fbx_source(&fbx->graph, link);
        bool is_attribute = (source->class == FBX_GEOMETRY || source->class == FBX_ATTRIBUTE) && !link->property.size;
        if (is_attribute && (!found || (str_is(source->subclass, "Mesh") && !str_is(found->subclass, "Mesh"))))
            found = source;
    }
    if (found || fbx_child(fbx->file, model->record, "Vertices").start)
        return found ? found : model;
    if (fbx->file->version >= 7000)
        return NULL;
    uint32_t holder =
        id_map_get(holders, hash_quick(fbx_child_value(fbx->file, model->record, "NodeAttributeName").bytes));
    return holder == NO_INDEX ? model : &fbx->graph.objects.items[holder];
}

typedef struct Child {
    Str name; // Empty unless they are sorted.
    size_t place;
    FbxObject *model;
} Child;

typedef VEC(Child) Children;

static int compare_children(const void *a, const void *b) {
    int order = str_compare_items(a, b);
    return order ? order : COMPARE(((const Child *)a)->place, ((const Child *)b)->place);
}

static Children find_children(Fbx *fbx, const FbxObject *parent) {
    bool sorts = fbx->import->request->options.sorts_by_name;
    Children children = {0};
    FBX_EACH_LINK (link, &fbx->graph, parent) {
        Child child = {.place = children.count, fbx_source(&fbx->graph, link)};
        if (child.model->class != FBX_MODEL || link->property.size)
            continue;
        child.name = sorts ? folded_copy(&fbx->import->working, fbx_object_name(&fbx->graph, child.model)) : (Str){0};
        VEC_PUSH(&fbx->import->step, &children, child);
    }
    if (sorts)
        VEC_SORT(&children, compare_children);
    return children;
}

static void add_children(Fbx *fbx, const FbxObject *parent, uint32_t depth, const IdMap *holders) {
    Children children = find_children(fbx, parent);
    for (size_t i = 0; i < children.count; i++) {
        FbxObject *model = children.items[i].model;
        if (model->made != NO_INDEX)
            continue;
        model->made = (uint32_t)fbx->nodes.count;
        Node *node = import_add_node(fbx->import, fbx_object_name(&fbx->graph, model), parent->made, depth);
        FbxNode source = {.model = model, .attribute = attribute_of(fbx, model, holders)};
        node->kind = source.attribute ? kind_of(source.attribute->subclass) : NODE_EMPTY;
        fbx_read_properties(&fbx->graph, model->record, FBX_MODEL, NULL, &fbx->properties);
        fbx_read_transform(fbx, &source);
        fbx_user_properties(&fbx->properties, &node->properties);
        node->hidden = fbx_number(&fbx->properties, "Visibility", 1) == 0;
        VEC_PUSH(&fbx->import->working, &fbx->nodes, source);
        add_children(fbx, model, depth + 1, holders);
    }
    arena_resize(&fbx->import->step, children.items, children.capacity * sizeof(Child), 0);
}

// Exporters leave helper cameras and curves outside the scene on purpose, but never a mesh.
static void warn_of_loose_meshes(Fbx *fbx) {
    for (size_t i = 0; i < fbx->graph.objects.count; i++) {
        const FbxObject *object = &fbx->graph.objects.items[i];
        if (object->class == FBX_MODEL && object->made == NO_INDEX && str_is(object->subclass, "Mesh"))
            import_warn(fbx->import, fbx_place(fbx->file, object->record),
                        "\"%.*s\" is not connected to the scene's root, and is left out",
                        STR_ARG(fbx_object_name(&fbx->graph, object)));
    }
}

static void place_nodes(Fbx *fbx) {
    Arena *working = &fbx->import->working;
    FbxScales *scales = ARENA_RAW(working, FbxScales, fbx->nodes.count);
    for (uint32_t i = 0; i < fbx->nodes.count; i++) {
        const FbxNode *source = &fbx->nodes.items[i];
        Node *node = &fbx->scene->nodes.items[i];
        const FbxScales *parent = node->parent == NO_INDEX ? NULL : &scales[node->parent];
        scales[i] = fbx_scales(source->inherit, source->pose.scaling, parent);
        node->local = fbx_local_transform(fbx, i, &source->pose, parent);
    }
    arena_resize(working, scales, fbx->nodes.count * sizeof *scales, 0);
}

static void read_attributes(Fbx *fbx) {
    for (uint32_t i = 0; i < fbx->nodes.count; i++) {
        switch (fbx->scene->nodes.items[i].kind) {
        case NODE_MESH:
            fbx_read_mesh(fbx, i);
            fbx_read_materials(fbx, i);
            break;
        case NODE_LIGHT: fbx_read_light(fbx, i); break;
        case NODE_CAMERA: fbx_read_camera(fbx, i); break;
        case NODE_LOD_GROUP: fbx_read_lod_group(fbx, i); break;
        default: break;
        }
    }
    fbx_finish_materials(fbx);
}

void fbx_read(Import *import) {
    Fbx *fbx = ARENA_NEW(&import->working, Fbx);
    fbx->import = import;
    fbx->scene = import->scene;
    fbx->file = &fbx->graph.file;
    fbx_read_graph(import, &fbx->graph);
    fbx_read_settings(fbx);
    IdMap holders = find_shared_attributes(fbx);
    add_children(fbx, &fbx->graph.objects.items[0], 0, &holders);
    warn_of_loose_meshes(fbx);
    fbx_choose_frames(fbx);
    place_nodes(fbx);
    read_attributes(fbx);
    fbx_read_clips(fbx);
}
