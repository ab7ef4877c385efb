// A spreadsheet of any format: read, cooked as a table and loaded. Named parts are zipped.
#include "fuzz/fuzz.h"

#include "import/sheet/workbook.h"

#include <libdeflate.h>

static void add_number(Buffer *out, uint64_t number, size_t size) {
    buffer_add_bytes(out, &number, size);
}

// What a local header and the directory both say of a stored file.
static void add_facts(Buffer *out, const Part *part) {
    add_number(out, 10, 2);
    add_number(out, 0, 8);
    add_number(out, libdeflate_crc32(0, part->bytes.data, part->bytes.size), 4);
    add_number(out, part->bytes.size, 4);
    add_number(out, part->bytes.size, 4);
    add_number(out, (uint16_t)part->name.size, 4);
}

static Str zipped(Arena *arena, const Part *parts, size_t count) {
    Buffer out = {.arena = arena};
    Buffer directory = {.arena = arena};
    for (const Part *part = parts; part < parts + count; part++) {
        buffer_add(&directory, STR("PK\1\2\12\0"));
        add_facts(&directory, part);
        buffer_fill(&directory, 0, 10);
        add_number(&directory, out.size, 4);
        buffer_add(&directory, part->name);
        buffer_add(&out, STR("PK\3\4"));
        add_facts(&out, part);
        buffer_add(&out, part->name);
        buffer_add(&out, part->bytes);
    }
    size_t start = out.size;
    buffer_add(&out, buffer_text(&directory));
    buffer_add(&out, STR("PK\5\6\0\0\0\0"));
    add_number(&out, count | count << 16, 4);
    add_number(&out, directory.size, 4);
    add_number(&out, start, 6);
    return buffer_text(&out);
}

static size_t count_cells(const WorkbookRequest *request, const Sheet *start) {
    (void)request;
    return start->cells.count;
}

bool fuzz_sheet(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    Part file = {.bytes = parts.count > 1 ? zipped(arena, parts.items + 1, parts.count - 1) : input};
    WorkbookRequest request = {STR("weapons.csv"), file.bytes, diags_create(arena), .rate = count_cells};
    Workbook workbook;
    return workbook_read(arena, &request, &workbook) && project_try(arena, &(InputParts){&file, 1, 1}, "weapons.csv");
}
