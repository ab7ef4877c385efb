#include "cook/writer.h"

#include "prefab/placeholders.h"
#include "prefab/references.h"

size_t buffer_align(Buffer *buffer, size_t align) {
    buffer_fill(buffer, 0, (align - buffer->size % align) % align);
    return buffer->size;
}

CookWriter cook_begin(const CookRequest *request, size_t body_size) {
    CookWriter writer = {
        request, {.arena = request->arena}, .strings = {.arena = request->arena}, .absences = request->absences};
    buffer_fill(&writer.out, 0, sizeof(pcf_header) + body_size);
    cook_string(&writer, STR(""));
    return writer;
}

bool cook_spend(CookWriter *writer, uint64_t size) {
    const CookRequest *request = writer->request;
    if (writer->spent <= PREFAB_MAX_BYTES && writer->spent + size > PREFAB_MAX_BYTES)
        diag_report(request->diags, DIAG_LIMIT, place_of_file(request->file),
                    "%.*s cooks to more than the limit of 2 GiB; split it", STR_ARG(request->name));
    writer->spent += size;
    return writer->spent <= PREFAB_MAX_BYTES;
}

uint32_t cook_string(CookWriter *writer, Str text) {
    uint32_t offset = str_map_get(&writer->string_offsets, text);
    if (offset != NO_INDEX || !cook_spend(writer, text.size + 1))
        return offset;
    offset = (uint32_t)writer->strings.size;
    buffer_add(&writer->strings, text);
    buffer_add_char(&writer->strings, 0);
    return str_map_add(writer->request->arena, &writer->string_offsets, str_copy(writer->request->arena, text), offset);
}

// An image that is not there is like any missing asset, but no guess is made between two.
static Str excuse_faults(const CookRequest *request, const Diagnostics *faults) {
    Diags *diags = request->diags;
    for (size_t i = 0; i < faults->count; i++) {
        Diagnostic fault = faults->items[i];
        if (fault.code != DIAG_IMAGE_AMBIGUOUS && !request->reader->is_strict(request->reader))
            fault.severity = SEVERITY_WARNING;
        diag_add_copy(diags, &fault);
    }
    return STR(PLACEHOLDER_TEXTURE);
}

// Names that files give are checked where they are written, so what fails here is a field's default.
// Returns the name to cook.
static Str check_need(const CookWriter *writer, Str name, const Field *field) {
    const CookRequest *request = writer->request;
    Found found = request->reader->find_asset(request->reader, name);
    if (found.faults.count)
        return excuse_faults(request, &found.faults);
    Place place = place_of_file(request->file);
    size_t reported = request->diags->list.count;
    bool is_absent = (found.outcome == OUTCOME_MISSING && absences_include(writer->absences, name)) ||
                     absences_excuse(writer->absences, request->reader, request->diags, &found, name, place);
    if (!is_absent && found_asset_or_report(request->reader, &found, name, place, request->diags))
        asset_has_kind(request->diags, &found, (Str){0}, place);
    if (request->diags->list.count > reported)
        diag_note(request->diags, "it is the default of the field \"%.*s\"", STR_ARG(field->name));
    return is_absent ? placeholder_for(request->reader, name, &found, field->asset_kind) : name;
}

pc_asset cook_need(CookWriter *writer, Str name, const Field *field) {
    Arena *arena = writer->request->arena;
    Reader *reader = writer->request->reader;
    if (name.size && kind_texture_usage(field->asset_kind).size)
        name = reader->name_texture(reader, name, kind_texture_usage(field->asset_kind));
    if (name.size && str_map_get(&writer->need_indices, name) == NO_INDEX)
        name = check_need(writer, name, field);
    if (name.size == 0)
        return 0;
    uint32_t index = str_map_get(&writer->need_indices, name);
    if (index == NO_INDEX) {
        Need need = {str_copy(arena, name), true};
        index = str_map_add(arena, &writer->need_indices, need.name, (uint32_t)writer->needs.count);
        VEC_PUSH(arena, &writer->needs, need);
    }
    writer->needs.items[index].is_lazy &= field->is_lazy;
    return hash_fnv(name);
}

pcf_span cook_reserve(CookWriter *writer, size_t count, size_t item_size, size_t align) {
    pcf_span span = {(uint32_t)buffer_align(&writer->out, align), (uint32_t)count};
    buffer_fill(&writer->out, 0, count * item_size);
    return span;
}

pcf_span cook_append(CookWriter *writer, const void *items, size_t count, size_t item_size, size_t align) {
    pcf_span span = {(uint32_t)buffer_align(&writer->out, align), (uint32_t)count};
    buffer_add_bytes(&writer->out, items, count * item_size);
    return span;
}

static int compare_needs(const void *a, const void *b) {
    return COMPARE(((const pcf_need *)a)->asset, ((const pcf_need *)b)->asset);
}

Cooked cook_finish(CookWriter *writer, pcf_kind kind, const void *body, size_t body_size) {
    Cooked cooked = {0};
    pcf_header header = {PCF_MAGIC, PCF_VERSION, kind, .name = cook_string(writer, writer->request->name)};
    header.needs = COOK_RESERVE(writer, pcf_need, writer->needs.count);
    pcf_need *needs = COOK_AT(writer, pcf_need, header.needs);
    for (size_t i = 0; i < writer->needs.count; i++) {
        const Need *need = &writer->needs.items[i];
        needs[i] = (pcf_need){hash_fnv(need->name), cook_string(writer, need->name), need->is_lazy};
        VEC_PUSH(writer->request->arena, &cooked.needs, need->name);
    }
    sort_items(needs, writer->needs.count, sizeof *needs, compare_needs);
    header.strings = COOK_APPEND(writer, char, writer->strings.data, writer->strings.size);
    header.size = (uint32_t)writer->out.size;
    memcpy(writer->out.data, &header, sizeof header);
    memcpy(writer->out.data + sizeof header, body, body_size);
    header.checksum = pcf_checksum(writer->out.data, writer->out.size);
    memcpy(writer->out.data, &header, sizeof header);
    cooked.bytes = buffer_text(&writer->out);
    return cooked;
}
