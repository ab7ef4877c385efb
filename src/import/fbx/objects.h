// Above the records, FBX is a graph: objects with properties, and connections from one to another.
#pragma once

#include "base/map.h"
#include "import/fbx/records.h"

typedef enum FbxClass {
    FBX_CLASS_OTHER,
    FBX_MODEL,
    FBX_GEOMETRY,
    FBX_ATTRIBUTE,
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_LAYERED_TEXTURE,
    FBX_VIDEO,
    FBX_DEFORMER,
    FBX_STACK,
    FBX_LAYER,
    FBX_CURVE_NODE,
    FBX_CURVE,
    FBX_CLASS_COUNT
} FbxClass;

typedef struct FbxObject {
    FbxRecord record;
    Str subclass;
    FbxClass class;
    uint32_t first_link; // Of those that end here, in the file's order.
    uint32_t made;       // Its index in the scene, once it is there.
} FbxObject;

typedef struct FbxLink {
    Str property; // Of the object that it ends at. Empty for the object itself.
    uint32_t source;
    uint32_t next;
} FbxLink;

typedef struct FbxProperty {
    Str name;
    Str type;
    Str flags;
    FbxRecord values;
} FbxProperty;

typedef struct FbxTemplate {
    Str name;
    FbxClass class;
    VEC(FbxProperty) list;
    StrMap by_name;
} FbxTemplate;

typedef struct FbxGraph {
    FbxFile file;
    Import *import;
    VEC(FbxObject) objects; // The first is the scene's root.
    VEC(FbxLink) links;
    VEC(FbxTemplate) templates;
    IdMap by_id;
} FbxGraph;

#define FBX_EACH_LINK(link, graph, object)                                               \
    for (const FbxLink *link = fbx_link_at(graph, (object)->first_link); (link) != NULL; \
         (link) = fbx_link_at(graph, (link)->next))

static inline const FbxLink *fbx_link_at(const FbxGraph *graph, uint32_t index) {
    return index == NO_INDEX ? NULL : &graph->links.items[index];
}

static inline FbxObject *fbx_source(const FbxGraph *graph, const FbxLink *link) {
    return &graph->objects.items[link->source];
}

void fbx_read_graph(Import *import, FbxGraph *graph);

// By id, or in FBX 6 by name. Null if there is none.
FbxObject *fbx_find_object(const FbxGraph *graph, FbxValue reference);
// The first object of a class that is connected to this one. A null subclass is any.
FbxObject *fbx_first_source(const FbxGraph *graph, const FbxObject *object, FbxClass class, const char *subclass);
Str fbx_object_name(const FbxGraph *graph, const FbxObject *object);

// A record's properties, over its template's. Reading another record into it reuses the memory.
typedef struct FbxProperties {
    const FbxGraph *graph;
    const FbxTemplate *defaults;
    VEC(FbxProperty) list;
} FbxProperties;

// A null template name is the class's first.
void fbx_read_properties(const FbxGraph *graph, FbxRecord record, FbxClass class, const char *template_name,
                         FbxProperties *properties);
const FbxProperty *fbx_find_property(const FbxProperties *properties, const char *name);
double fbx_number(const FbxProperties *properties, const char *name, double fallback);
Vec3 fbx_vector(const FbxProperties *properties, const char *name, Vec3 fallback);
Str fbx_string(const FbxProperties *properties, const char *name);

// Adds those that the artist or exporter flagged as the user's.
void fbx_user_properties(const FbxProperties *properties, Properties *out);

// For objects.c.
void fbx_read_templates(FbxGraph *graph, FbxRecord definitions);
FbxClass fbx_class_of(Str record_name);
