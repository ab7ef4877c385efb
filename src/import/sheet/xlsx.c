#include "import/sheet/xlsx.h"

#include "base/map.h"
#include "base/path.h"

typedef struct Relations {
    XmlHandler handler;
    Builder *builder;
    Str folder;
    StrVec parts;
    StrMap by_id;
    StrMap by_type; // By the last word of its address, which is the same in the strict form of the standard.
} Relations;

static void start_relation(XmlHandler *handler, const XmlElement *element) {
    Relations *relations = (Relations *)handler;
    Arena *arena = relations->builder->arena;
    if (!str_is(element->name, "Relationship"))
        return;
    Str target = xml_attribute(element, "Target");
    uint32_t index = (uint32_t)relations->parts.count;
    Str part = str_starts_with(target, "/") ? str_skip(target, 1) : path_join(arena, relations->folder, target);
    VEC_PUSH(arena, &relations->parts, str_copy(arena, part));
    str_map_add(arena, &relations->by_id, str_copy(arena, xml_attribute(element, "Id")), index);
    str_map_add(arena, &relations->by_type, str_copy(arena, path_file_name(xml_attribute(element, "Type"))), index);
    builder_spend(relations->builder, 1, part.size);
}

static Relations relations_of(OfficePackage *package, Str owner) {
    Arena *arena = package->builder->arena;
    Relations relations = {{.start = start_relation}, package->builder, .folder = path_folder(owner)};
    Str part = path_join(arena, relations.folder, str_format(arena, "_rels/%.*s.rels", STR_ARG(path_file_name(owner))));
    if (office_package_has(package, part))
        office_package_parse(package, part, &relations.handler);
    return relations;
}

static Str related(const Relations *relations, const StrMap *map, Str key, Str fallback) {
    uint32_t index = str_map_get(map, key);
    return index == NO_INDEX ? fallback : relations->parts.items[index];
}

typedef struct ListedSheet {
    Str name;
    Str relation;
    bool is_hidden;
} ListedSheet;

// Reads the workbook's own part, its strings and its styles in turn.
typedef struct Book {
    XmlHandler handler;
    Builder *builder;
    XlsxShared shared;
    VEC(ListedSheet) sheets;
    Buffer text;
    IdMap custom_formats;
} Book;

static bool is_set(const XmlElement *element, const char *name) {
    return xml_has_attribute(element, name, "1") || xml_has_attribute(element, name, "true");
}

static void start_in_workbook(XmlHandler *handler, const XmlElement *element) {
    Book *book = (Book *)handler;
    Arena *arena = book->builder->arena;
    if (str_is(element->name, "workbookPr")) {
        book->shared.is_from_1904 |= is_set(element, "date1904");
    } else if (str_is(element->name, "calcPr")) {
        book->shared.needs_calculating = is_set(element, "fullCalcOnLoad");
    } else if (str_is(element->name, "sheet") && book->sheets.count <= WORKBOOK_MAX_SHEETS) {
        Str state = xml_attribute(element, "state");
        ListedSheet sheet = {xlsx_text(arena, xml_attribute(element, "name")),
                             str_copy(arena, xml_attribute(element, "id")), state.size && !str_is(state, "visible")};
        VEC_PUSH(arena, &book->sheets, sheet);
    }
}

// A string may be runs of several styles, and may have a guide to its pronunciation, which is not part of it.
static void start_in_strings(XmlHandler *handler, const XmlElement *element) {
    handler->skips = str_is(element->name, "rPh");
    if (str_is(element->name, "t"))
        handler->capture = &((Book *)handler)->text;
}

static void end_in_strings(XmlHandler *handler, Str name) {
    Book *book = (Book *)handler;
    Arena *arena = book->builder->arena;
    if (!str_is(name, "si"))
        return;
    if (book->shared.strings.count == WORKBOOK_MAX_CELLS)
        builder_spend(book->builder, WORKBOOK_MAX_CELLS + 1, 0);
    VEC_PUSH(arena, &book->shared.strings, xlsx_text(arena, buffer_text(&book->text)));
    book->text.size = 0;
}

static void start_in_styles(XmlHandler *handler, const XmlElement *element) {
    Book *book = (Book *)handler;
    Arena *arena = book->builder->arena;
    uint32_t id = xml_count(element, "numFmtId", 0);
    handler->skips = str_is(element->name, "cellStyleXfs") || str_is(element->name, "dxfs");
    if (str_is(element->name, "numFmt") && builder_spend(book->builder, 1, 0)) {
        id_map_add(arena, &book->custom_formats, id, date_style_of_code(xml_attribute(element, "formatCode")));
    } else if (str_is(element->name, "xf") && builder_spend(book->builder, 1, 0)) {
        uint32_t custom = id_map_get(&book->custom_formats, id);
        VEC_PUSH(arena, &book->shared.styles, custom == NO_INDEX ? date_style_of_id(id) : (DateStyle)custom);
    }
}

static void parse_if_present(OfficePackage *package, Str part, Book *book, XmlHandler handler) {
    book->handler = handler;
    if (office_package_has(package, part))
        office_package_parse(package, part, &book->handler);
}

void xlsx_read(OfficePackage *package) {
    Builder *builder = package->builder;
    Book book = {{.start = start_in_workbook}, builder, .text = {.arena = builder->arena}};
    Relations root = relations_of(package, (Str){0});
    Str part = related(&root, &root.by_type, STR("officeDocument"), STR("xl/workbook.xml"));
    Relations own = relations_of(package, part);
    office_package_parse(package, part, &book.handler);
    parse_if_present(package, related(&own, &own.by_type, STR("sharedStrings"), STR("xl/sharedStrings.xml")), &book,
                     (XmlHandler){.start = start_in_strings, .end = end_in_strings});
    parse_if_present(package, related(&own, &own.by_type, STR("styles"), STR("xl/styles.xml")), &book,
                     (XmlHandler){.start = start_in_styles});
    for (size_t i = 0; i < book.sheets.count && !builder->has_failed; i++) {
        const ListedSheet *sheet = &book.sheets.items[i];
        Str usual = str_format(builder->arena, "xl/worksheets/sheet%zu.xml", i + 1);
        if (builder_begin_sheet(builder, sheet->name, sheet->is_hidden))
            xlsx_read_sheet(package, related(&own, &own.by_id, sheet->relation, usual), &book.shared);
        builder_end_sheet(builder);
    }
}
