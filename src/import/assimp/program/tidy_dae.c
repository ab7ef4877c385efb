// Assimp misreads COLLADA that has spaces around a value or a comment inside one, and names no line for damage.
// So it gets the file without those, once the tags are known to match.
#include "base/text.h"
#include "import/assimp/program/reading.h"

typedef struct Dae {
    Import *import;
    Arena *arena;
    Str all;
    Str rest;
    Buffer out;
    Buffer value; // The text since the last tag.
    StrVec open;  // Names of elements.
    StrVec urls;
    StrMap ids;
} Dae;

static Place place_of(const Dae *dae, Str part) {
    return (Place){dae->import->request->file, dae->all, (size_t)(part.data - dae->all.data), part.size};
}

static _Noreturn void refuse_as_cut(const Dae *dae) {
    import_fail(dae->import, DIAG_SCENE_DAMAGED, place_of(dae, str_skip(dae->all, dae->all.size)),
                "the file is cut off before its end");
}

static Str take(Dae *dae, size_t size) {
    Str taken = str_prefix(dae->rest, size);
    dae->rest = str_skip(dae->rest, taken.size);
    return taken;
}

static Str take_through(Dae *dae, Str end) {
    size_t found = str_find_text(dae->rest, end);
    if (found == NOT_FOUND)
        refuse_as_cut(dae);
    return take(dae, found + end.size);
}

static void skip_spaces(Dae *dae) {
    while (dae->rest.size && char_is_space(dae->rest.data[0]))
        take(dae, 1);
}

static Str take_name(Dae *dae) {
    size_t size = 0;
    skip_spaces(dae);
    while (size < dae->rest.size && !char_is_space(dae->rest.data[size]) && !strchr("=/>", dae->rest.data[size]))
        size++;
    Str name = take(dae, size);
    skip_spaces(dae);
    return name;
}

static Str take_attribute_value(Dae *dae, Str key) {
    bool has_sign = str_is(take(dae, 1), "=");
    skip_spaces(dae);
    Str quote = take(dae, 1);
    if (quote.size == 0)
        refuse_as_cut(dae);
    if (!has_sign || !(str_is(quote, "\"") || str_is(quote, "'")))
        import_fail(dae->import, DIAG_SCENE_DAMAGED, place_of(dae, key), "this attribute needs a value in quotes");
    Str value = take_through(dae, quote);
    return str_prefix(value, value.size - 1);
}

static void add_start_tag(Dae *dae) {
    static const char *const uses[] = {"instance_geometry", "instance_controller", "instance_camera", "instance_light",
                                       NULL};
    Str from_start = dae->rest;
    take(dae, 1);
    Str name = take_name(dae);
    bool has_name = false;
    for (Str key; (key = take_name(dae)).size;) {
        Str value = take_attribute_value(dae, key);
        has_name |= str_is(key, "name");
        if (str_is(key, "id"))
            str_map_add(dae->arena, &dae->ids, value, 0);
        if (str_is(key, "url") && str_choice(name, uses) != NOT_FOUND)
            VEC_PUSH(dae->arena, &dae->urls, value);
    }
    buffer_add(&dae->out, str_prefix(from_start, from_start.size - dae->rest.size));
    // Assimp 5.2 passes over a camera without one.
    if (str_is(name, "camera") && !has_name)
        buffer_add(&dae->out, STR(" name=\"camera\""));
    if (!str_starts_with(dae->rest, "/"))
        VEC_PUSH(dae->arena, &dae->open, name);
    buffer_add(&dae->out, take_through(dae, STR(">")));
}

static void add_end_tag(Dae *dae) {
    Str tag = take_through(dae, STR(">"));
    Str name = str_trim(str_skip(str_prefix(tag, tag.size - 1), 2));
    if (dae->open.count == 0 || !str_equal(name, *VEC_LAST(&dae->open)))
        import_fail(dae->import, DIAG_SCENE_DAMAGED, place_of(dae, tag), "this does not end the element that is open");
    dae->open.count--;
    buffer_add(&dae->out, tag);
}

// Assimp takes any other spelling for Y.
static Str up_axis(const Dae *dae, Str written) {
    static const char *const axes[] = {"X_UP", "Y_UP", "Z_UP"};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (str_equal_folded(written, str_from(axes[i])))
            return str_from(axes[i]);
    if (written.size)
        import_warn(dae->import, place_of(dae, *VEC_LAST(&dae->open)),
                    "this is none of X_UP, Y_UP and Z_UP, so Y is up");
    return written;
}

static void add_markup(Dae *dae) {
    Str value = str_trim(buffer_text(&dae->value));
    bool is_axis = dae->open.count && str_is(*VEC_LAST(&dae->open), "up_axis");
    buffer_add(&dae->out, is_axis ? up_axis(dae, value) : value);
    dae->value.size = 0;
    if (str_starts_with(dae->rest, "</"))
        add_end_tag(dae);
    else if (str_starts_with(dae->rest, "<![CDATA["))
        buffer_add(&dae->out, take_through(dae, STR("]]>")));
    else if (str_starts_with(dae->rest, "<?") || str_starts_with(dae->rest, "<!"))
        buffer_add(&dae->out, take_through(dae, STR(">")));
    else
        add_start_tag(dae);
}

static void check_urls(const Dae *dae) {
    Str first_lost = {0};
    size_t lost = 0;
    for (size_t i = 0; i < dae->urls.count; i++) {
        Str url = dae->urls.items[i];
        if (!str_starts_with(url, "#"))
            import_fail(dae->import, DIAG_EXTENSION, place_of(dae, url),
                        "what is in another file is not read; export the scene as one file");
        if (str_map_get(&dae->ids, str_skip(url, 1)) == NO_INDEX && lost++ == 0)
            first_lost = url;
    }
    if (lost)
        import_warn(dae->import, place_of(dae, first_lost),
                    "nothing in the file has this id, so it is left out (references like this: %zu)", lost);
}

Str tidy_dae(Import *import, Str text) {
    Arena *arena = &import->working;
    // Warnings point into it.
    text = str_copy(import->arena, text);
    Dae dae = {import, arena, text, text, .out = {.arena = arena}, .value = {.arena = arena}};
    for (size_t size; (size = str_find(dae.rest, '<')) != NOT_FOUND;) {
        buffer_add(&dae.value, take(&dae, size));
        if (str_starts_with(dae.rest, "<!--"))
            take_through(&dae, STR("-->"));
        else
            add_markup(&dae);
    }
    if (dae.open.count)
        refuse_as_cut(&dae);
    check_urls(&dae);
    return buffer_text(&dae.out);
}
