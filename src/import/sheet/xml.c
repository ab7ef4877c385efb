#include "import/sheet/xml.h"

#include "base/number.h"
#include "os/program.h"

// Real sheets shrink some twenty times, and Deflate can reach a thousand.
enum { MAX_DEPTH = 256, MAX_TAG_SIZE = 4 << 20, HARMLESS_SIZE = 16 << 20, MAX_RATIO = 400 };

typedef struct Parse {
    Builder *builder;
    XmlHandler *handler;
    Str label;
    Str unread; // Of a text.
    const ZipLibrary *zip;
    void *file;
    uint64_t size_left;
    uint64_t since_event; // Expat scans an unfinished tag again for each chunk.
    uint32_t depth;
    uint32_t skipped_depth; // Zero if nothing is skipped, like the next.
    uint32_t capture_depth;
} Parse;

static Str local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return str_from(colon && strncmp(name, "xmlns:", strlen("xmlns:")) != 0 ? colon + 1 : name);
}

Str xml_attribute(const XmlElement *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (str_is(local_name(pair[0]), name))
            return str_from(pair[1]);
    return (Str){0};
}

bool xml_has_attribute(const XmlElement *element, const char *name, const char *value) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(pair[1], value) == 0 && str_is(local_name(pair[0]), name))
            return true;
    return false;
}

uint32_t xml_count(const XmlElement *element, const char *name, uint32_t fallback) {
    Number number;
    if (!number_parse(str_trim(xml_attribute(element, name)), &number) || !(number.real >= 1))
        return fallback;
    return (uint32_t)MIN(number.real, (double)INT32_MAX);
}

static void on_start(void *user, const char *name, const char **attributes) {
    Parse *parse = user;
    XmlHandler *handler = parse->handler;
    parse->since_event = 0;
    if (++parse->depth > MAX_DEPTH)
        builder_fail(parse->builder, DIAG_LIMIT, "%.*s is nested deeper than the limit of %d", STR_ARG(parse->label),
                     MAX_DEPTH);
    if (parse->skipped_depth)
        return;
    handler->start(handler, &(XmlElement){local_name(name), attributes});
    parse->skipped_depth = handler->skips ? parse->depth : 0;
    parse->capture_depth = handler->capture && !parse->capture_depth ? parse->depth : parse->capture_depth;
    handler->skips = false;
    parse->handler = handler->successor ? handler->successor : handler;
}

static void on_end(void *user, const char *name) {
    Parse *parse = user;
    XmlHandler *handler = parse->handler;
    parse->since_event = 0;
    if (!parse->skipped_depth && handler->end)
        handler->end(handler, local_name(name));
    if (parse->depth == parse->skipped_depth)
        parse->skipped_depth = 0;
    if (parse->depth-- == parse->capture_depth) {
        parse->capture_depth = 0;
        handler->capture = NULL;
    }
}

static void on_text(void *user, const char *text, size_t size) {
    Parse *parse = user;
    Buffer *capture = parse->skipped_depth ? NULL : parse->handler->capture;
    parse->since_event = 0;
    if (capture && capture->size + size > WORKBOOK_MAX_TEXT)
        builder_spend(parse->builder, 0, capture->size + size);
    else if (capture)
        buffer_add_bytes(capture, text, size);
}

static void on_declarations(void *user) {
    Parse *parse = user;
    builder_fail(
        parse->builder, DIAG_LIMIT,
        "%.*s has a DOCTYPE that can declare entities, and the limit is none; save it from a spreadsheet program",
        STR_ARG(parse->label));
}

static int64_t read_entry(Parse *parse, char *bytes, size_t size) {
    ZipError error = {"it is larger than the archive says"};
    int64_t count = parse->zip->read(parse->file, bytes, size, &error);
    if (count < 0 || (uint64_t)count > parse->size_left)
        builder_fail(parse->builder, DIAG_BAD_TABLE, "the file is damaged: %.*s cannot be unpacked (%s)",
                     STR_ARG(parse->label), error.text);
    parse->size_left -= (uint64_t)count;
    return count;
}

static int64_t read_more(void *user, char *bytes, size_t size) {
    Parse *parse = user;
    Str piece = str_prefix(parse->unread, size);
    memcpy(bytes, str_chars(piece), piece.size);
    parse->unread = str_skip(parse->unread, piece.size);
    int64_t count = parse->file ? read_entry(parse, bytes, size) : (int64_t)piece.size;
    if (parse->since_event > MAX_TAG_SIZE)
        builder_fail(parse->builder, DIAG_LIMIT, "%.*s has a tag that is larger than the limit of 4 MiB",
                     STR_ARG(parse->label));
    parse->since_event += (uint64_t)count;
    return parse->builder->has_failed ? -1 : count;
}

static AnyFunction load_module(Builder *builder, const char *module, const char *function) {
    Str reason;
    AnyFunction found = os_module_function(builder->arena, module, function, &reason);
    if (!found)
        builder_fail(builder, DIAG_PART_MISSING, "workbooks cannot be read: %.*s; precast doctor says what to install",
                     STR_ARG(reason));
    return found;
}

bool workbook_modules_work(Arena *arena, Str *detail) {
    return os_module_function(arena, "xml", "precast_xml", detail) &&
           os_module_function(arena, "zip", "precast_zip", detail);
}

static void run(Parse *parse, const char *encoding) {
    Builder *builder = parse->builder;
    XmlModule *parse_xml = (XmlModule *)load_module(builder, "xml", "precast_xml");
    XmlEvents events = {parse,  encoding, read_more,       on_start,
                        on_end, on_text,  on_declarations, .should_stop = &builder->has_failed};
    if (parse_xml && !parse_xml(&events) && !builder->has_failed)
        builder_fail(builder, DIAG_BAD_TABLE, "the file is damaged%s: line %llu of %.*s is no sound XML (%s)",
                     parse->file && !parse->depth ? ", or has a password" : "", (unsigned long long)events.line,
                     STR_ARG(parse->label), events.error);
}

void xml_parse_text(Builder *builder, Str text, XmlHandler *handler) {
    run(&(Parse){builder, handler, STR("the text"), .unread = text}, "UTF-8");
}

bool office_package_open(Builder *builder, OfficePackage *package) {
    ZipModule *module = (ZipModule *)load_module(builder, "zip", "precast_zip");
    ZipError error;
    if (!module)
        return false;
    *package = (OfficePackage){builder, .zip = module()};
    package->archive = package->zip->open(builder->request->bytes.data, builder->request->bytes.size, &error);
    return package->archive ||
           builder_fail(builder, DIAG_BAD_TABLE, "the file is damaged or cut short (%s); save it again", error.text);
}

void office_package_close(OfficePackage *package) {
    package->zip->close(package->archive);
}

// Some writers on Windows put backslashes into names.
static bool find_part(const OfficePackage *package, Str part, ZipEntry *entry) {
    Arena *arena = package->builder->arena;
    return package->zip->find(package->archive, str_copy(arena, part).data, entry) ||
           package->zip->find(package->archive, str_replace(arena, str_copy(arena, part), '/', '\\').data, entry);
}

bool office_package_has(const OfficePackage *package, Str part) {
    return find_part(package, part, &(ZipEntry){0});
}

static bool may_unpack(OfficePackage *package, Str part, const ZipEntry *entry) {
    Builder *builder = package->builder;
    if (entry->size > WORKBOOK_MAX_XML - package->unpacked)
        return builder_fail(builder, DIAG_LIMIT, "the workbook unpacks to more than the limit of 1 GiB; split it");
    package->unpacked += entry->size;
    if (package->unpacked > HARMLESS_SIZE && package->unpacked / MAX_RATIO > builder->request->bytes.size)
        return builder_fail(builder, DIAG_LIMIT, "%.*s unpacks to more than the limit of %d times the file's size",
                            STR_ARG(part), MAX_RATIO);
    return true;
}

void office_package_parse(OfficePackage *package, Str part, XmlHandler *handler) {
    Builder *builder = package->builder;
    ZipEntry entry = {0};
    ZipError error;
    if (!builder->has_failed && !find_part(package, part, &entry))
        builder_fail(builder, DIAG_BAD_TABLE, "the file is damaged: it lacks %.*s", STR_ARG(part));
    if (builder->has_failed || !may_unpack(package, part, &entry))
        return;
    void *file = package->zip->open_entry(package->archive, &entry, &error);
    if (!file) {
        builder_fail(builder, DIAG_BAD_TABLE, "%.*s cannot be unpacked (%s)", STR_ARG(part), error.text);
        return;
    }
    run(&(Parse){builder, handler, part, .zip = package->zip, .file = file, .size_left = entry.size}, NULL);
    package->zip->close_entry(file);
}
