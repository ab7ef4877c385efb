#include "build/cache.h"

#include "os/program.h"

#define WEEK ((int64_t)7 * 24 * 3600 * 1000000000)

enum { CANDIDATES_KEPT = 8, LARGEST_INLINE_BLOB = 16 << 10, LONGEST_OUTPUT_NAME = 200, WIDEST_CARET = 1000 };

static bool is_cached_kind(const CacheVisit *visit) {
    const JobKind *kind = job_kind(visit->worker->build, visit->job);
    return !kind->is_minor && !kind->is_transient;
}

static Str key_of(CacheVisit *visit) {
    Build *build = visit->worker->build;
    JobName job = visit->job->name;
    if (visit->key.size)
        return visit->key;
    Str file = build->setup.main_file(build->setup.user, job);
    Digest name =
        digest_join(digest_join(digest_of(build->setup.version), (Digest){job.kind, 0}), digest_of(job.subject));
    Digest content = digest_join(name, file.size ? stamps_digest(&build->stamps, file) : (Digest){0});
    return visit->key = str_format(visit->arena, "%s%s", digest_hex(visit->arena, content).data,
                                   digest_hex(visit->arena, name).data);
}

static void transfer_entry(Wire *wire, CacheEntry *entry) {
    WIRE_VEC(wire, entry->candidates);
    for (size_t i = 0; i < entry->candidates.count; i++) {
        wire_str(wire, &entry->candidates.items[i].record);
        wire_str(wire, &entry->candidates.items[i].blob);
        wire_str(wire, &entry->candidates.items[i].bytes);
    }
}

static CacheEntry *entry_in(CacheVisit *visit, CacheTier tier) {
    CacheEntry *entry = &visit->entries[tier];
    Str bytes;
    if (!entry->is_read &&
        shelf_get_entry(visit->worker->build->setup.caches[tier], visit->arena, key_of(visit), &bytes)) {
        Wire wire = wire_loader(visit->arena, bytes);
        transfer_entry(&wire, entry);
        entry->candidates.count = MIN(entry->candidates.count, CANDIDATES_KEPT);
    }
    entry->is_read = true;
    return entry;
}

static bool is_plain_file_name(Str name) {
    bool is_plain = name.size > 0 && name.size <= LONGEST_OUTPUT_NAME && name.data[0] != '.';
    for (size_t i = 0; i < name.size; i++)
        is_plain &= char_is_word(name.data[i]) || name.data[i] == '.' || name.data[i] == '-';
    return is_plain;
}

static bool are_sorted(const Artifacts *artifacts) {
    for (size_t i = 1; i < artifacts->count; i++)
        if (str_compare(artifacts->items[i - 1].name, artifacts->items[i].name) > 0)
            return false;
    return true;
}

static bool is_recorded_kind(const BuildSetup *setup, uint32_t kind) {
    return kind < setup->kind_count && !setup->kinds[kind].is_transient;
}

// It comes from elsewhere, so it must not be able to write outside the output folder, or to index past a table.
static bool is_harmless(const BuildSetup *setup, uint32_t rank, const Record *record) {
    bool is_fine = are_sorted(&record->products) && are_sorted(&record->outputs);
    VEC_EACH (const Input, input, &record->inputs)
        is_fine &= input->source == INPUT_FILE ||
                   (input->source == INPUT_FACT && input->topic < setup->facts.topic_count) ||
                   (input->source == INPUT_PRODUCT && is_recorded_kind(setup, input->topic) &&
                    setup->kinds[input->topic].rank < rank);
    for (size_t i = 0; i < record->outputs.count; i++)
        is_fine &= is_plain_file_name(record->outputs.items[i].name);
    for (size_t i = 0; i < record->follow_ups.count; i++)
        is_fine &= is_recorded_kind(setup, record->follow_ups.items[i].kind);
    VEC_EACH (const Diagnostic, each, &record->diagnostics)
        is_fine &= each->code < DIAG_CODE_COUNT && each->severity < SEVERITY_ERROR && each->caret < WIDEST_CARET &&
                   each->caret_size < WIDEST_CARET;
    return is_fine;
}

static bool take_bytes(Artifacts *artifacts, Str *rest, bool stay_apart) {
    for (size_t i = 0; i < artifacts->count; i++) {
        Artifact *artifact = &artifacts->items[i];
        artifact->bytes = str_prefix(*rest, (size_t)MIN(artifact->size, rest->size));
        artifact->is_apart = stay_apart;
        *rest = str_skip(*rest, artifact->bytes.size);
        if (artifact->bytes.size != artifact->size || !digest_equal(digest_of(artifact->bytes), artifact->digest))
            return false;
    }
    return true;
}

typedef enum Verdict { CANDIDATE_FITS, CANDIDATE_DIFFERS, CANDIDATE_IS_USELESS } Verdict;

static Verdict try_candidate(CacheVisit *visit, Shelf *shelf, const Candidate *candidate, bool is_newest,
                             Record *record) {
    const Build *build = visit->worker->build;
    Str bytes = candidate->bytes;
    Digest found;
    if (record_load(visit->arena, candidate->record, record) &&
        is_harmless(&build->setup, job_kind(build, visit->job)->rank, record)) {
        if (job_changed_input(visit->worker, visit->job, record, is_newest, &found))
            return CANDIDATE_DIFFERS;
        if (candidate->blob.size && !shelf_get_blob(shelf, visit->arena, candidate->blob, &bytes))
            return CANDIDATE_IS_USELESS;
        if (take_bytes(&record->products, &bytes, false) && take_bytes(&record->outputs, &bytes, true))
            return CANDIDATE_FITS;
    }
    shelf_found_damage(shelf);
    return CANDIDATE_IS_USELESS;
}

bool cache_fetch(CacheVisit *visit, Result *result) {
    const BuildSetup *setup = &visit->worker->build->setup;
    *result = (Result){.diags = diags_create(visit->arena)};
    for (CacheTier tier = 0; tier < CACHE_TIER_COUNT && is_cached_kind(visit); tier++) {
        CacheEntry *entry = setup->caches[tier] ? entry_in(visit, tier) : &visit->entries[tier];
        for (size_t i = 0; i < entry->candidates.count; i++) {
            Verdict verdict =
                try_candidate(visit, setup->caches[tier], &entry->candidates.items[i], i == 0, &result->record);
            if (verdict == CANDIDATE_IS_USELESS)
                entry->candidates.items[i] = (Candidate){0};
            if (verdict != CANDIDATE_FITS)
                continue;
            for (size_t k = 0; k < result->record.diagnostics.count; k++)
                diag_add_copy(result->diags, &result->record.diagnostics.items[k]);
            return true;
        }
    }
    return false;
}

static Record copy_of(Arena *arena, const Record *record) {
    Record copy = *record;
    copy.products.items = arena_copy(arena, record->products.items, record->products.count, sizeof(Artifact));
    copy.outputs.items = arena_copy(arena, record->outputs.items, record->outputs.count, sizeof(Artifact));
    return copy;
}

static Str save_without_bytes(Arena *arena, const Record *record) {
    Record copy = copy_of(arena, record);
    for (size_t i = 0; i < copy.products.count; i++)
        copy.products.items[i].is_apart = true;
    return record_save(arena, &copy);
}

// A blob goes before the entry that names it.
static bool put_candidate(CacheVisit *visit, CacheTier tier, Candidate candidate, const Record *whole) {
    Arena *arena = visit->arena;
    Shelf *shelf = visit->worker->build->setup.caches[tier];
    StrVec pieces = {0};
    size_t size = 0;
    for (size_t i = 0; i < whole->products.count + whole->outputs.count; i++) {
        VEC_PUSH(arena, &pieces,
                 i < whole->products.count ? whole->products.items[i].bytes
                                           : whole->outputs.items[i - whole->products.count].bytes);
        size += VEC_LAST(&pieces)->size;
    }
    Buffer row = {.arena = arena};
    for (size_t i = 0; i < pieces.count && size <= LARGEST_INLINE_BLOB; i++)
        buffer_add(&row, pieces.items[i]);
    candidate.bytes = buffer_text(&row);
    if (size > LARGEST_INLINE_BLOB && !(candidate.blob = shelf_put_blob(shelf, arena, &pieces)).size)
        return false;
    const CacheEntry *former = &visit->entries[tier];
    CacheEntry entry = {0};
    VEC_PUSH(arena, &entry.candidates, candidate);
    for (size_t i = 0; i < former->candidates.count && entry.candidates.count < CANDIDATES_KEPT; i++)
        if (former->candidates.items[i].record.size)
            VEC_PUSH(arena, &entry.candidates, former->candidates.items[i]);
    Wire wire = wire_saver(arena);
    transfer_entry(&wire, &entry);
    return shelf_put_entry(shelf, arena, key_of(visit), buffer_text(&wire.output));
}

static bool file_in(CacheVisit *visit, CacheTier tier, const Record *whole) {
    Job *job = visit->job;
    Candidate candidate = {.record = save_without_bytes(visit->arena, job->history.record)};
    const CacheEntry *entry = entry_in(visit, tier);
    for (size_t i = 0; i < entry->candidates.count && !job->difference.size; i++)
        if (str_equal(entry->candidates.items[i].record, candidate.record))
            return true;
    if (whole)
        return put_candidate(visit, tier, candidate, whole);
    Record from_disk = copy_of(visit->arena, job->history.record);
    return artifacts_read(visit->worker->build, visit->arena, job->name, &from_disk) &&
           put_candidate(visit, tier, candidate, &from_disk);
}

// A fresh job is offered too, if the cache is new to it, or if its main file has changed in a way that it does not
// mind.
void cache_offer(CacheVisit *visit, const Record *whole) {
    const BuildSetup *setup = &visit->worker->build->setup;
    Job *job = visit->job;
    for (CacheTier tier = 0; tier < CACHE_TIER_COUNT && is_cached_kind(visit) && !setup->dry; tier++) {
        Shelf *shelf = setup->caches[tier];
        if (!shelf || shelf->is_read_only)
            continue;
        uint64_t place =
            digest_join(tier == CACHE_TEAM ? (Digest){visit->worker->build->team_mark, 0} : digest_of(shelf->label),
                        digest_of(key_of(visit)))
                .low;
        if (job->filed[tier] != place && shelf_can_write(shelf) && file_in(visit, tier, whole)) {
            job->filed[tier] = place;
            job->has_news = true;
        }
        job->is_unshared = tier == CACHE_TEAM && job->filed[tier] != place;
    }
}

// An entry holds a random number, so the mark changes when the cache is emptied. There is a new one each week, for
// what has been cleared out by its age.
uint64_t cache_team_mark(const BuildSetup *setup, Arena *arena) {
    Shelf *team = setup->caches[CACHE_TEAM];
    if (!team || !shelf_can_write(team) || setup->dry)
        return 0;
    Str name = str_format(arena, "%064llx", (unsigned long long)(setup->fs->now(setup->fs) / WEEK));
    Str token;
    if (!shelf_get_entry(team, arena, name, &token)) {
        token = digest_hex(arena, (Digest){os_random(), os_random()});
        if (!shelf_put_entry(team, arena, name, token))
            return 0;
    }
    return digest_of(token).low;
}
