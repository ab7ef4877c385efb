// Finding the way among a model's entities, and noting those that are passed over.
#include "import/ifc/program/ifc.h"

enum { ITSELF = 99, DEEPEST = 1000, DEEPEST_SEARCH = 10 };

static const struct {
    const char *type;
    Link link;
    size_t from; // One entity or a list.
    size_t to;
} relations[] = {{"IFCRELAGGREGATES", LINK_WHOLE, 5, 4},
                 {"IFCRELCONTAINEDINSPATIALSTRUCTURE", LINK_CONTAINER, 4, 5},
                 {"IFCRELNESTS", LINK_HOST, 5, 4},
                 {"IFCRELCONNECTSPORTTOELEMENT", LINK_HOST, 4, 5},
                 {"IFCRELPROJECTSELEMENT", LINK_HOST, 5, 4},
                 {"IFCRELADHERESTOELEMENT", LINK_HOST, 5, 4},
                 {"IFCRELFILLSELEMENT", LINK_HOST, 5, 4},
                 {"IFCRELVOIDSELEMENT", LINK_HOST, 5, 4},
                 {"IFCRELVOIDSELEMENT", LINK_OPENING, 4, 5},
                 {"IFCRELDEFINESBYPROPERTIES", LINK_PROPERTIES, 4, 5},
                 {"IFCRELDEFINESBYTYPE", LINK_TYPE, 4, 5},
                 {"IFCRELASSIGNSTOGROUP", LINK_SYSTEM, 4, 6},
                 {"IFCRELASSOCIATESMATERIAL", LINK_MATERIAL, 4, 5},
                 {"IFCSTYLEDITEM", LINK_STYLE, 0, 1},
                 {"IFCMATERIALDEFINITIONREPRESENTATION", LINK_STYLE, 3, 2},
                 {"IFCINDEXEDCOLOURMAP", LINK_COLOURS, 0, ITSELF}};

static void add_link(Ifc *ifc, Link link, const Term *from, const Term *to) {
    Arena *arena = &ifc->import->working;
    if (from->kind != TERM_RECORD || to->kind == TERM_UNSET)
        return;
    uint32_t index = id_map_add(arena, &ifc->linked[link], term_id(from), (uint32_t)ifc->links.count);
    if (index == ifc->links.count)
        VEC_PUSH(arena, &ifc->links, (Terms){0});
    VEC_PUSH(arena, &ifc->links.items[index], to);
}

void index_links(Ifc *ifc) {
    for (size_t i = 0; i < ifc->file.entities.count; i++) {
        const Term *entity = &ifc->file.entities.items[i];
        for (size_t k = 0; k < COUNT_OF(relations); k++) {
            if (!term_is(entity, relations[k].type))
                continue;
            const Term *from = term_at(entity, relations[k].from);
            const Term *to = relations[k].to == ITSELF ? entity : term_at(entity, relations[k].to);
            for (size_t at = 0; at < (from->kind == TERM_LIST ? from->count : 1); at++)
                add_link(ifc, relations[k].link, from->kind == TERM_LIST ? term_at(from, at) : from, to);
        }
    }
}

Terms links_of(const Ifc *ifc, Link link, const Term *entity) {
    uint32_t index = id_map_get(&ifc->linked[link], term_id(entity));
    return index == NO_INDEX ? (Terms){0} : ifc->links.items[index];
}

const Term *first_link(const Ifc *ifc, Link link, const Term *entity) {
    Terms links = links_of(ifc, link, entity);
    return links.count ? links.items[0] : term_unset();
}

static const Term *search(Ifc *ifc, const Term *term, const char *type, size_t depth) {
    const Term *found = term_is(term, type) ? term : term_unset();
    spend_effort(ifc->import, 1);
    for (size_t i = 0; i < term->count && found->kind == TERM_UNSET && depth < DEEPEST_SEARCH; i++)
        found = search(ifc, term_at(term, i), type, depth + 1);
    return found;
}

const Term *find_below(Ifc *ifc, const Term *term, const char *type) {
    return search(ifc, term, type, 0);
}

void descend(Ifc *ifc, const Term *entity) {
    enum { EFFORT_OF_A_STEP = 50 };
    spend_effort(ifc->import, EFFORT_OF_A_STEP);
    if (++ifc->depth > DEEPEST)
        import_fail(ifc->import, DIAG_SCENE_DAMAGED, exchange_place(&ifc->file, entity),
                    "this %.*s is a part of itself, or is nested deeper than the limit of %d", STR_ARG(entity->text),
                    DEEPEST);
}

void ascend(Ifc *ifc) {
    ifc->depth--;
}

void leave_out(Ifc *ifc, const Term *entity, const char *reason) {
    Arena *arena = &ifc->import->working;
    ifc->omitted++;
    if (ifc->is_measuring)
        return;
    Str kind = str_format(arena, "%.*s %s", STR_ARG(entity->text), reason);
    uint32_t index = str_map_add(arena, &ifc->omissions_by_kind, kind, (uint32_t)ifc->omissions.count);
    if (index == ifc->omissions.count)
        VEC_PUSH(arena, &ifc->omissions, (Omission){*entity, reason, 0});
    ifc->omissions.items[index].count++;
}

void report_omissions(Ifc *ifc) {
    for (size_t i = 0; i < ifc->omissions.count; i++) {
        const Omission *omission = &ifc->omissions.items[i];
        const Term *first = &omission->first;
        if (first->kind == TERM_RECORD)
            import_warn(ifc->import, exchange_place(&ifc->file, first),
                        "%.*s is left out (%zu in all): such entities %s", STR_ARG(first->text), omission->count,
                        omission->reason);
        else
            import_warn(ifc->import, exchange_place(&ifc->file, first),
                        "a shape is left out (%zu in all), since an entity that it needs is not set", omission->count);
        diag_note(ifc->import->diags, "fix: export with tessellated geometry, as in IFC4's Reference View");
    }
}
