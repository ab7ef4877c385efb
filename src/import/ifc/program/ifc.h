// What the files that read an IFC model share.
//
// They take attributes by position, which is the same in every supported schema. Until a mesh or a node is made, all is
// in metres with Z up.
#pragma once

#include "base/map.h"
#include "import/exchange.h"
#include "import/ifc/program/solid.h"

// What a relationship gives an entity, which does not itself refer to it.
typedef enum Link {
    LINK_WHOLE,
    LINK_CONTAINER,
    LINK_HOST, // Of a port, an opening or another feature, or the opening that a door fills.
    LINK_OPENING,
    LINK_PROPERTIES,
    LINK_TYPE,
    LINK_SYSTEM,
    LINK_MATERIAL,
    LINK_STYLE,
    LINK_COLOURS,
    LINK_COUNT
} Link;

typedef VEC(const Term *) Terms;

// Entities of one type that are left out for one reason.
typedef struct Omission {
    Term first;
    const char *reason;
    size_t count;
} Omission;

// A mesh, for all the elements that have it.
typedef struct Body {
    uint32_t mesh;
    IndexVec materials;
    Vec3 origin; // The mesh's, in the element's frame.
} Body;

typedef struct Ifc {
    Import *import;
    Exchange file;
    double metres; // In the file's unit, like the next.
    double radians;
    IdMap linked[LINK_COUNT];
    VEC(Terms) links;
    StrMap materials;
    StrMap bodies_by_items;
    VEC(Body) bodies;
    IdMap opening_trees_by_host;
    VEC(const BoxTree *) opening_trees; // In the model's space.
    StrMap omissions_by_kind;
    VEC(Omission) omissions;
    size_t omitted;
    bool is_measuring; // What is left out then is counted later, when it is read for use.
    size_t depth;
    uint64_t swept_faces; // Of the item that is being read, with all the parts of its profile.
} Ifc;

// graph.c
void index_links(Ifc *ifc);
Terms links_of(const Ifc *ifc, Link link, const Term *entity);
// Unset if it has none, like the next.
const Term *first_link(const Ifc *ifc, Link link, const Term *entity);
// The first record of that type among the term and what it refers to.
const Term *find_below(Ifc *ifc, const Term *term, const char *type);
// Around each step into an entity that can hold its own kind. It stops the import in a loop.
void descend(Ifc *ifc, const Term *entity);
void ascend(Ifc *ifc);
#define UNREAD "are not read"
// The reason completes "such entities".
void leave_out(Ifc *ifc, const Term *entity, const char *reason);
void report_omissions(Ifc *ifc);

// units.c. The first also states them in the scene's properties.
void read_units(Ifc *ifc, const Term *project);
Str unit_name(Ifc *ifc, const Term *unit);

// placements.c
double length_at(const Ifc *ifc, const Term *entity, size_t index);
// Both take an entity or a bare list of numbers.
Vec3 read_point(const Ifc *ifc, const Term *point);
Vec3 read_direction(const Term *direction);
// An axis placement or a transformation operator, in 2D or 3D. The identity if it is unset.
Matrix read_frame(const Ifc *ifc, const Term *frame);
bool is_placement(const Term *term);
// A product's, in the model's space.
Matrix read_placement(Ifc *ifc, const Term *placement);

// origins.c
// Zero unless floats would be coarse that far away; then the nearest whole kilometres.
Vec3 shift_towards(Vec3 way);
// Takes each node's place in the model's space, and may change those of the nodes without a mesh.
void place_nodes(Import *import, Matrix *worlds);

// curves.c
size_t facets_of_arc(const Ifc *ifc, double radius, double angle);
// Of an ellipse around the frame's origin, with both ends.
void add_arc(Ifc *ifc, Points *points, const Matrix *frame, Vec3 radii, double from, double angle);
void add_curve(Ifc *ifc, Points *points, const Term *curve);
// Each end is a point, a parameter or a list of those. They trim only lines and conics; other curves are taken whole.
void add_trimmed(Ifc *ifc, Points *points, const Term *curve, const Term *from, const Term *to, bool is_forward);

// profiles.c. A composite profile has several areas.
Sections read_profile(Ifc *ifc, const Term *profile);
Points rounded_rectangle(Ifc *ifc, double width, double height, double radius);
Points ellipse(Ifc *ifc, double x_radius, double y_radius);

// These two return false if the item is of another kind.
// swept.c
bool read_swept(Ifc *ifc, const Term *item, Solids *solids);
// faces.c
bool read_faces(Ifc *ifc, const Term *item, Solids *solids);

// items.c. Any item but a mapped one. Its faces have `material` unless it has a style.
Solids read_item(Ifc *ifc, const Term *item, uint32_t material);
void cut_solids(Ifc *ifc, const Term *cause, Solids solids, Solids cutters);

// bodies.c. With its openings cut out.
Body read_body(Ifc *ifc, const Term *product, Str name);

// styles.c. Each returns a material of the scene.
uint32_t material_of_item(Ifc *ifc, const Term *item, uint32_t fallback);
uint32_t material_of_product(Ifc *ifc, const Term *product);
uint32_t material_of_colour(Ifc *ifc, const Term *map, size_t face);
// The IfcMaterial of a product or its type, or the first of several.
const Term *substance_of(Ifc *ifc, const Term *product);

// properties.c
void add_text_property(Ifc *ifc, Properties *properties, Str name, Str text);
Properties read_properties(Ifc *ifc, const Term *object);

// model.c
void read_model(Import *import);
