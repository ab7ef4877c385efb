// Assimp takes a PLY or STL file that is cut off for a smaller mesh, or waits for the rest for ever.
#include "base/text.h"
#include "import/assimp/program/reading.h"

typedef struct Column {
    uint8_t count_size; // Zero unless it is a list.
    uint8_t size;
    Str name;
} Column;

typedef struct Element {
    Str name;
    uint64_t count;
    VEC(Column) properties;
} Element;

typedef struct Ply {
    Import *import;
    Str all;
    Str rest;
    Str format;
    VEC(Element) elements;
} Ply;

static Place place_of(const Ply *ply, Str part) {
    return (Place){ply->import->request->file, ply->all,
                   part.data ? (size_t)(part.data - ply->all.data) : ply->all.size, part.size};
}

static uint64_t count_in(const Ply *ply, Str word, Str line) {
    enum { MOST_DIGITS = 18 };
    uint64_t count = 0;
    size_t size = 0;
    for (; size < MIN(word.size, MOST_DIGITS) && char_is_digit(word.data[size]); size++)
        count = 10 * count + (uint64_t)(word.data[size] - '0');
    if (!size || size < word.size)
        import_fail(ply->import, DIAG_SCENE_DAMAGED, place_of(ply, line), "this line lacks a count");
    return count;
}

static uint8_t size_of_type(const Ply *ply, Str word) {
    static const char *const NAMES[] = {"char",  "uchar",   "int8",   "uint8",   "short", "ushort",
                                        "int16", "uint16",  "int",    "uint",    "int32", "uint32",
                                        "float", "float32", "double", "float64", NULL};
    static const uint8_t SIZES[] = {1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 4, 4, 8, 8};
    size_t index = str_choice(word, NAMES);
    if (index == NOT_FOUND)
        import_fail(ply->import, DIAG_SCENE_DAMAGED, place_of(ply, word), "PLY has no such type");
    return SIZES[index];
}

static void add_property(Ply *ply, Str words) {
    Str type = str_next_word(&words);
    Column property = {0};
    if (str_is(type, "list")) {
        property.count_size = size_of_type(ply, str_next_word(&words));
        type = str_next_word(&words);
    }
    property.size = size_of_type(ply, type);
    property.name = str_next_word(&words);
    VEC_PUSH(&ply->import->working, &ply->elements.items[ply->elements.count - 1].properties, property);
}

static void read_header(Ply *ply) {
    for (Str line; (line = str_next_line(&ply->rest)).size;) {
        Str words = line;
        Str keyword = str_next_word(&words);
        if (str_is(keyword, "end_header")) {
            // Where lines end in a bare return, a line feed after this one is binary data.
            bool ends_in_pair = str_starts_with(ply->rest, "\r\n") && line.data[-1] != '\r';
            ply->rest = str_skip(ply->rest, ends_in_pair ? 2 : 1);
            return;
        }
        if (str_is(keyword, "format"))
            ply->format = str_next_word(&words);
        if (str_is(keyword, "property") && ply->elements.count)
            add_property(ply, words);
        if (str_is(keyword, "element")) {
            Str name = str_next_word(&words);
            VEC_PUSH(&ply->import->working, &ply->elements,
                     (Element){name, .count = count_in(ply, str_next_word(&words), line)});
        }
    }
    import_fail(ply->import, DIAG_SCENE_DAMAGED, (Place){0}, "the file is cut off before end_header");
}

static bool skip_line(Ply *ply, const Element *element) {
    Str line = str_next_line(&ply->rest);
    Str words = line;
    for (size_t i = 0; i < element->properties.count && line.size; i++) {
        uint64_t left = element->properties.items[i].count_size ? count_in(ply, str_next_word(&words), line) : 1;
        while (left && str_next_word(&words).size)
            left--;
        if (left)
            import_fail(ply->import, DIAG_SCENE_DAMAGED, place_of(ply, line),
                        "this line has fewer numbers than the header says");
    }
    return line.size;
}

static bool skip_record(Ply *ply, const Element *element, bool is_big_endian) {
    for (size_t i = 0; i < element->properties.count; i++) {
        Column property = element->properties.items[i];
        uint64_t count = !property.count_size;
        if (ply->rest.size < property.count_size)
            return false;
        for (size_t at = 0; at < property.count_size; at++)
            count = count << 8 | (uint8_t)ply->rest.data[is_big_endian ? at : property.count_size - 1 - at];
        if (count > ply->rest.size || count * property.size > ply->rest.size - property.count_size)
            return false;
        ply->rest = str_skip(ply->rest, property.count_size + count * property.size);
    }
    return true;
}

static bool has_property(const Element *element, const char *name) {
    for (size_t i = 0; i < element->properties.count; i++)
        if (str_is(element->properties.items[i].name, name))
            return true;
    return false;
}

static void check_properties(const Ply *ply, const Element *element) {
    const char *missing = NULL;
    if (str_is(element->name, "face") && !has_property(element, "vertex_indices") &&
        !has_property(element, "vertex_index"))
        missing = "vertex_indices";
    if (str_is(element->name, "vertex"))
        missing = !has_property(element, "x") ? "x" : !has_property(element, "y") ? "y" : NULL;
    if (missing && element->count)
        import_fail(ply->import, DIAG_SCENE_DAMAGED, place_of(ply, element->name), "this has no property \"%s\"",
                    missing);
}

bool check_ply_is_whole(Import *import, Str bytes) {
    Ply ply = {import, bytes, .rest = bytes};
    read_header(&ply);
    bool is_text = str_is(ply.format, "ascii"), is_big_endian = str_is(ply.format, "binary_big_endian");
    if (!is_text && !is_big_endian && !str_is(ply.format, "binary_little_endian"))
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "the header names no format of PLY");
    for (size_t i = 0; i < ply.elements.count; i++) {
        const Element *element = &ply.elements.items[i];
        check_properties(&ply, element);
        for (uint64_t done = 0; done < element->count && element->properties.count; done++)
            if (!(is_text ? skip_line(&ply, element) : skip_record(&ply, element, is_big_endian)))
                import_fail(import, DIAG_SCENE_DAMAGED, (Place){0},
                            "the file is cut off after %llu of its %llu records of \"%.*s\"", (unsigned long long)done,
                            (unsigned long long)element->count, STR_ARG(text_repair(&import->working, element->name)));
    }
    return is_text;
}

void check_stl_is_whole(Import *import, Str text) {
    while (text.size && (uint8_t)text.data[text.size - 1] <= ' ')
        text.size--;
    Str last_line = folded_copy(&import->working, str_trim(str_skip(text, str_find_last(text, '\n') + 1)));
    if (str_find_text(last_line, STR("endsolid")) == NOT_FOUND && !str_starts_with(last_line, "end solid"))
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "the file is cut off before its end");
}
