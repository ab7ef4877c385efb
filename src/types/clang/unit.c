#include "types/clang/unit.h"

#include "base/path.h"

Str unit_path(const Unit *unit, CXFile file) {
    Str path = path_normalize(unit->arena, clang_text(unit->clang, unit->clang->getFileName(file)));
    Str below;
    return path_is_below(path, unit->request->root, &below) ? below : path;
}

Place unit_place(const Unit *unit, CXSourceLocation location) {
    CXFile file;
    unsigned offset;
    unit->clang->getExpansionLocation(location, &file, NULL, NULL, &offset);
    if (!file)
        return place_of_file(unit->request->headers.items[0]);
    Place place = {.file = unit_path(unit, file), .offset = offset};
    // A brace that a header leaves open is missed only at the very end.
    if (str_is(place.file, MAIN_FILE))
        return place_of_file(*VEC_LAST(&unit->request->headers));
    place.text.data = unit->clang->getFileContents(unit->parsed, file, &place.text.size);
    if (str_starts_with(place.text, "\xef\xbb\xbf") && offset >= 3) {
        place.text = str_skip(place.text, 3);
        place.offset -= 3;
    }
    return place;
}

Str unit_cursor_name(const Unit *unit, CXCursor cursor) {
    Str name = clang_text(unit->clang, unit->clang->getCursorSpelling(cursor));
    // Newer versions describe what has no name, in brackets.
    return str_find(name, '(') == NOT_FOUND ? name : (Str){0};
}

Place unit_name_place(const Unit *unit, CXCursor cursor) {
    Place place = unit_place(unit, unit->clang->getCursorLocation(cursor));
    place.size = unit_cursor_name(unit, cursor).size;
    return place;
}

Annotations unit_annotations(const Unit *unit, CXCursor cursor, bool report) {
    CXSourceRange extent = unit->clang->getCursorExtent(cursor);
    Place place = unit_place(unit, unit->clang->getRangeStart(extent));
    Place end = unit_place(unit, unit->clang->getRangeEnd(extent));
    if (!place.text.data || end.text.data != place.text.data)
        return (Annotations){0};
    place.size = MAX(end.offset, place.offset) - place.offset;
    return annotations_read(unit->arena, place, report ? unit->diags : NULL);
}

Str unit_type_text(const Unit *unit, CXType type) {
    Str text = clang_text(unit->clang, unit->clang->getTypeSpelling(type));
    while (str_starts_with(text, "const ") || str_starts_with(text, "volatile "))
        str_cut(&text, ' ');
    return text;
}

static bool can_be_named(const Unit *unit, CXType type) {
    if (type.kind == CXType_Invalid || str_find(unit_type_text(unit, type), '(') != NOT_FOUND)
        return false;
    enum CX_CXXAccessSpecifier access = unit->clang->getCXXAccessSpecifier(unit->clang->getTypeDeclaration(type));
    return access != CX_CXXPrivate && access != CX_CXXProtected;
}

Str unit_unique_name(Unit *unit, CXType type, Str fallback) {
    Str name = can_be_named(unit, type) ? unit_type_text(unit, type) : fallback;
    if (str_starts_with(name, "struct ") || str_starts_with(name, "enum ") || str_starts_with(name, "union "))
        str_cut(&name, ' ');
    for (size_t count = unit->names_taken.count;; name = str_format(unit->arena, "%.*s_", STR_ARG(name))) {
        str_map_add(unit->arena, &unit->names_taken, name, 0);
        if (unit->names_taken.count > count)
            return name;
    }
}

void unit_write_place(const Unit *unit, JsonWriter *writer, CXCursor cursor) {
    CXFile file;
    unsigned line;
    unsigned column;
    unit->clang->getExpansionLocation(unit->clang->getCursorLocation(cursor), &file, &line, &column, NULL);
    json_begin_array(json_member(writer, "at"));
    json_write_string(writer, unit_path(unit, file));
    json_write_uint(writer, line);
    json_write_uint(writer, column);
    json_end_array(writer);
}

void unit_write_notes(JsonWriter *writer, const Annotations *annotations) {
    json_write_strings(json_member(writer, "was"), &annotations->former_names);
    json_write_string(json_member(writer, "doc"), annotations->doc);
}

JsonWriter unit_begin_entry(Unit *unit, Str name, const char *kind, CXCursor declaration, CXType c_type) {
    JsonWriter writer = {.out = ARENA_NEW(unit->arena, Buffer)};
    uint32_t header = str_map_get(&unit->top_headers, unit_name_place(unit, declaration).file);
    writer.out->arena = unit->arena;
    json_begin_object(&writer);
    json_write_string(json_member(&writer, "name"), name);
    json_write_text(json_member(&writer, "kind"), kind);
    if (can_be_named(unit, c_type))
        json_write_string(json_member(&writer, "c_name"), unit_type_text(unit, c_type));
    json_write_string(json_member(&writer, "header"), unit->request->headers.items[header == NO_INDEX ? 0 : header]);
    unit_write_place(unit, &writer, declaration);
    return writer;
}

void unit_end_entry(Unit *unit, JsonWriter *writer) {
    json_end_object(writer);
    VEC_PUSH(unit->arena, &unit->entries, buffer_text(writer->out));
}
