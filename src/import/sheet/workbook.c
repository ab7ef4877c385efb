// Tells the formats apart.
#include "base/text.h"
#include "import/sheet/formats.h"

// With those that cannot be read, so that they get an error that says what to do.
static const char *const EXTENSIONS[] = {".csv", ".tsv",  ".tab", ".txt", ".xlsx", ".xlsm",
                                         ".ods", ".fods", ".xml", ".xls", ".xlsb", ".numbers"};
enum { TEXT_EXTENSIONS = 4 };

static size_t extension_index(Str name) {
    size_t index = 0;
    while (index < COUNT_OF(EXTENSIONS) && !str_ends_with_folded(name, EXTENSIONS[index]))
        index++;
    return index;
}

bool workbook_has_extension(Str name) {
    return extension_index(name) < COUNT_OF(EXTENSIONS);
}

static void refuse(Builder *builder, const char *what) {
    builder_fail(builder, DIAG_WRONG_FORMAT, "this is %s; save the table as .xlsx, .ods or .csv", what);
}

static void read_package(Builder *builder) {
    OfficePackage package;
    if (!office_package_open(builder, &package))
        return;
    if (office_package_has(&package, STR("xl/workbook.bin")))
        refuse(builder, "a binary Excel workbook (.xlsb)");
    else if (office_package_has(&package, STR("_rels/.rels")) || office_package_has(&package, STR("xl/workbook.xml")))
        xlsx_read(&package);
    else if (office_package_has(&package, STR("content.xml")))
        office_package_parse(&package, STR("content.xml"), ods_handler(builder));
    else
        refuse(builder, "a zip archive without a workbook, or with one that has a password");
    office_package_close(&package);
}

typedef struct RootHandler {
    XmlHandler handler;
    Builder *builder;
} RootHandler;

static void choose_by_root(XmlHandler *handler, const XmlElement *element) {
    RootHandler *root = (RootHandler *)handler;
    if (str_is(element->name, "Workbook"))
        handler->successor = excel_xml_handler(root->builder);
    else if (str_is(element->name, "document"))
        handler->successor = ods_handler(root->builder);
    else
        refuse(root->builder, "an XML or HTML page, and no workbook");
}

// Text that is not Unicode is read as Windows-1252, which is only right if the file names nothing else.
static void read_xml(Builder *builder, Str text) {
    static const char *const known[] = {"utf-", "windows-1252", "iso-8859-1\"", "iso-8859-1'", "cp1252"};
    Str declaration = str_prefix(text, str_find(text, '>'));
    size_t at = str_find_text(declaration, STR("encoding="));
    Str encoding = at == NOT_FOUND ? STR("utf-8") : str_skip(declaration, at + strlen("encoding='"));
    Str repaired = text_repair(builder->arena, text);
    bool is_known = repaired.size == text.size;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        is_known |= str_equal_folded(str_prefix(encoding, strlen(known[i])), str_from(known[i]));
    if (is_known)
        xml_parse_text(builder, repaired, &(RootHandler){{.start = choose_by_root}, builder}.handler);
    else
        builder_fail(builder, DIAG_WRONG_FORMAT, "the file's encoding cannot be read; save it as UTF-8");
}

static void read_text(Builder *builder) {
    const WorkbookRequest *request = builder->request;
    Str text = text_decode(builder->arena, request->bytes);
    Str trimmed = str_trim(text);
    const char *content = text_describe_content(request->bytes);
    bool is_markup = str_starts_with(trimmed, "<?xml") || str_starts_with(trimmed, "<!") ||
                     (str_starts_with(trimmed, "<") && extension_index(request->file) >= TEXT_EXTENSIONS);
    if (!trimmed.size)
        builder_fail(builder, DIAG_BAD_TABLE, "the file is empty, and a table needs at least its header");
    else if (is_markup)
        read_xml(builder, trimmed);
    else if (str_find(text, 0) != NOT_FOUND)
        refuse(builder, content ? content : "no workbook, and no text either, since it has a zero byte");
    else
        csv_read(builder, text_repair(builder->arena, text));
}

bool workbook_size_fits(uint64_t size, Str file, Diags *diags) {
    if (size > WORKBOOK_MAX_XML)
        diag_report(diags, DIAG_LIMIT, place_of_file(file), "the file is larger than the limit of 1 GiB; split it");
    return size <= WORKBOOK_MAX_XML;
}

bool workbook_read(Arena *arena, const WorkbookRequest *request, Workbook *workbook) {
    Builder builder = {.arena = arena, .request = request};
    if (str_starts_with(request->bytes, "PK\x03\x04"))
        read_package(&builder);
    else if (str_starts_with(request->bytes, "\xd0\xcf\x11\xe0"))
        refuse(&builder, "an Excel 97-2003 workbook (.xls), or one that has a password");
    else
        read_text(&builder);
    if (builder.workbook.count == 0)
        refuse(&builder, "a document without sheets");
    *workbook = builder.workbook;
    return !builder.has_failed;
}
