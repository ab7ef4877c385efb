// Reads one IFC model: a node for its project and for each product, in the tree of the spatial structure.
#include "base/text.h"
#include "import/ifc/program/ifc.h"

typedef struct Product {
    const Term *entity;
    IndexVec children;
    bool is_added;
} Product;

typedef struct Tree {
    Ifc *ifc;
    VEC(Product) products;
    IdMap by_entity;
    VEC(Matrix) worlds; // By node.
} Tree;

static void check_schema(Import *import) {
    static const char *const known[] = {"ifc2x3", "ifc4", "ifc4x1", "ifc4x2", "ifc4x3", NULL};
    Exchange header = exchange_read_header(import);
    Str schema = term_string(&import->working, header.schema);
    Str addendum = folded_copy(&import->working, str_trim(schema));
    if (str_choice(str_cut(&addendum, '_'), known) != NOT_FOUND)
        return;
    diag_report(import->diags, DIAG_VERSION, exchange_place(&header, header.schema),
                "the schema \"%.*s\" is not read; IFC2X3 and IFC4 to IFC4X3 are", STR_ARG(schema));
    diag_note(import->diags, "fix: export it as one of those, or if it is mechanical STEP, end its name in .step");
    import_stop(import);
}

static bool is_never_drawn(const Term *entity) {
    return str_starts_with(entity->text, "IFCOPENING") || term_is(entity, "IFCVOIDINGFEATURE") ||
           term_is(entity, "IFCEARTHWORKSCUT") || term_is(entity, "IFCANNOTATION");
}

// They are volumes of air, which would hide what is in them.
static bool is_space(const Term *entity) {
    return term_is(entity, "IFCSPACE") || term_is(entity, "IFCSPATIALZONE") ||
           term_is(entity, "IFCEXTERNALSPATIALELEMENT");
}

// By its attributes and relations, so that no list of each schema's classes is needed.
static bool is_product(const Ifc *ifc, const Term *entity) {
    if (term_at(entity, 0)->kind != TERM_STRING || str_starts_with(entity->text, "IFCREL") || is_never_drawn(entity))
        return false;
    return term_is(entity, "IFCPROJECT") || is_placement(term_at(entity, 5)) ||
           term_is(term_at(entity, 6), "IFCPRODUCTDEFINITIONSHAPE") || links_of(ifc, LINK_WHOLE, entity).count ||
           links_of(ifc, LINK_CONTAINER, entity).count;
}

static uint32_t parent_of(const Tree *tree, const Term *entity) {
    const Term *host = first_link(tree->ifc, LINK_HOST, entity);
    const Term *choices[] = {first_link(tree->ifc, LINK_WHOLE, entity), first_link(tree->ifc, LINK_CONTAINER, entity),
                             host, first_link(tree->ifc, LINK_HOST, host)};
    uint32_t parent = NO_INDEX;
    for (size_t i = 0; i < COUNT_OF(choices) && parent == NO_INDEX; i++)
        parent = id_map_get(&tree->by_entity, term_id(choices[i]));
    return parent;
}

// What belongs nowhere hangs from the project, which is returned.
static uint32_t find_products(Tree *tree) {
    Ifc *ifc = tree->ifc;
    Arena *arena = &ifc->import->working;
    uint32_t project = NO_INDEX;
    for (size_t i = 0; i < ifc->file.entities.count; i++) {
        const Term *entity = &ifc->file.entities.items[i];
        if (!is_product(ifc, entity))
            continue;
        uint32_t index = id_map_add(arena, &tree->by_entity, term_id(entity), (uint32_t)tree->products.count);
        project = project == NO_INDEX && term_is(entity, "IFCPROJECT") ? index : project;
        VEC_PUSH(arena, &tree->products, (Product){.entity = entity});
    }
    if (project == NO_INDEX)
        import_fail(ifc->import, DIAG_SCENE_DAMAGED, (Place){0}, "the file has no IFCPROJECT, which gives its units");
    for (uint32_t i = 0; i < tree->products.count; i++) {
        uint32_t parent = parent_of(tree, tree->products.items[i].entity);
        if (i != project)
            VEC_PUSH(arena, &tree->products.items[parent == NO_INDEX ? project : parent].children, i);
    }
    return project;
}

static void add_node(Tree *tree, Product *product, uint32_t parent, uint32_t depth) {
    Ifc *ifc = tree->ifc;
    const Term *entity = product->entity;
    Str name = str_trim(term_string(ifc->import->arena, term_at(entity, 2)));
    Node *node = import_add_node(ifc->import, name.size ? name : entity->text, parent, depth);
    const Term *placement = term_is(entity, "IFCPROJECT") ? term_unset() : term_at(entity, 5);
    Matrix world = parent == NO_INDEX ? MATRIX_IDENTITY : tree->worlds.items[parent];
    Body body = is_space(entity) ? (Body){.mesh = NO_INDEX} : read_body(ifc, entity, node->name);
    if (placement->kind == TERM_RECORD || body.mesh != NO_INDEX)
        world = read_placement(ifc, placement);
    node->properties = read_properties(ifc, entity);
    node->kind = body.mesh == NO_INDEX ? NODE_EMPTY : NODE_MESH;
    node->mesh = body.mesh;
    node->materials = body.materials.items;
    node->material_count = (uint32_t)body.materials.count;
    product->is_added = true;
    VEC_PUSH(&ifc->import->working, &tree->worlds,
             matrix_multiply(world, frame_from(body.origin, (Vec3){0}, (Vec3){0})));
    uint32_t index = (uint32_t)tree->worlds.count - 1;
    for (size_t i = 0; i < product->children.count; i++)
        add_node(tree, &tree->products.items[product->children.items[i]], index, depth + 1);
}

static void read_map_conversion(Ifc *ifc, const Term *conversion) {
    static const char *const names[] = {"Eastings",      "Northings",     "OrthogonalHeight",
                                        "XAxisAbscissa", "XAxisOrdinate", "Scale"};
    Arena *arena = ifc->import->arena;
    Properties *properties = &ifc->import->scene->properties;
    add_text_property(ifc, properties, STR("IfcMap.Name"), term_string(arena, term_at(term_at(conversion, 1), 0)));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (term_at(conversion, 2 + i)->kind == TERM_NUMBER)
            VEC_PUSH(arena, properties,
                     (Property){str_format(arena, "IfcMap.%s", names[i]), PROPERTY_NUMBER,
                                .numbers = {term_at(conversion, 2 + i)->number}});
}

void read_model(Import *import) {
    check_schema(import);
    Ifc ifc = {import, .file = exchange_read(import)};
    Tree tree = {.ifc = &ifc};
    index_links(&ifc);
    uint32_t top = find_products(&tree);
    Product *project = &tree.products.items[top];
    add_text_property(&ifc, &import->scene->properties, STR("IfcSchema"), term_string(import->arena, ifc.file.schema));
    read_units(&ifc, project->entity);
    for (size_t i = 0; i < ifc.file.entities.count; i++)
        if (str_starts_with(ifc.file.entities.items[i].text, "IFCMAPCONVERSION"))
            read_map_conversion(&ifc, &ifc.file.entities.items[i]);
    add_node(&tree, project, NO_INDEX, 0);
    for (size_t i = 0; i < tree.products.count; i++)
        if (!tree.products.items[i].is_added)
            import_fail(import, DIAG_SCENE_DAMAGED, exchange_place(&ifc.file, tree.products.items[i].entity),
                        "this element, or one that holds it, is a part of itself");
    place_nodes(import, tree.worlds.items);
    report_omissions(&ifc);
}
