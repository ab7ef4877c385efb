// The build engine, on a file system in memory whose clock the test moves.
#include "unit.h"

#include "base/path.h"
#include "build/run.h"

#include <errno.h>

#define SECOND ((int64_t)1000000000)

typedef struct FakeFile {
    Str path;
    Str bytes; // Null once it is removed.
    FileStamp stamp;
} FakeFile;

typedef struct Fake {
    FileSystem fs;
    Arena arena;
    VEC(FakeFile) files;
    int64_t clock;
    size_t source_reads;
    size_t writes;
    size_t failing_write; // Counts from one.
    uint64_t setting;
    Shelf *cache;
    const char *output_name; // Instead of the subject.
    bool is_handed_over;     // The earlier job makes the output.
    bool is_named;           // It is no full build.
} Fake;

static FakeFile *fake_find(FileSystem *fs, Str path) {
    Fake *fake = (Fake *)fs;
    for (size_t i = 0; i < fake->files.count; i++)
        if (str_equal(fake->files.items[i].path, path) && fake->files.items[i].bytes.data)
            return &fake->files.items[i];
    return NULL;
}

static int fake_stat(FileSystem *fs, Str path, FileInfo *info) {
    const FakeFile *file = fake_find(fs, path);
    *info = (FileInfo){.stamp = file ? file->stamp : (FileStamp){0}};
    return file ? 0 : ENOENT;
}

static int fake_read(FileSystem *fs, Arena *arena, Str path, Str *bytes) {
    const FakeFile *file = fake_find(fs, path);
    ((Fake *)fs)->source_reads += !str_starts_with(path, "state/") && !str_starts_with(path, "out/");
    if (file)
        *bytes = str_copy(arena, file->bytes);
    return file ? 0 : ENOENT;
}

static int fake_remove(FileSystem *fs, Str path) {
    FakeFile *file = fake_find(fs, path);
    if (file)
        file->bytes = (Str){0};
    return file ? 0 : ENOENT;
}

static void put(Fake *fake, const char *path, Str bytes) {
    fake_remove(&fake->fs, str_from(path));
    FakeFile file = {str_copy(&fake->arena, str_from(path)),
                     str_copy(&fake->arena, bytes),
                     {bytes.size, fake->clock, fake->clock, 1}};
    VEC_PUSH(&fake->arena, &fake->files, file);
}

static int fake_write(FileSystem *fs, Str path, Str bytes, Durability durability) {
    (void)durability;
    Fake *fake = (Fake *)fs;
    if (++fake->writes == fake->failing_write)
        return ENOSPC;
    put(fake, str_copy(&fake->arena, path).data, bytes);
    return 0;
}

static int fake_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing) {
    const Fake *fake = (Fake *)fs;
    *listing = (FolderListing){0};
    for (size_t i = 0; i < fake->files.count; i++)
        if (fake->files.items[i].bytes.data && str_equal(path_folder(fake->files.items[i].path), folder))
            VEC_PUSH(arena, listing, (FolderEntry){.name = path_file_name(fake->files.items[i].path)});
    return 0;
}

static int64_t fake_now(FileSystem *fs) {
    return ((Fake *)fs)->clock;
}

static void fake_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        FileInfo info;
        queries[i].error = fake_stat(fs, path_join(&((Fake *)fs)->arena, folder, queries[i].path), &info);
        queries[i].stamp = info.stamp;
    }
}

static int fake_open(FileSystem *fs, Str path, bool for_writing, FileHandle *file) {
    Fake *fake = (Fake *)fs;
    if (for_writing && !fake_find(fs, path))
        put(fake, path.data, STR(""));
    *file = fake_find(fs, path) ? fake_find(fs, path) - fake->files.items : NO_FILE;
    return *file == NO_FILE ? ENOENT : 0;
}

static int fake_read_at(FileSystem *fs, FileHandle file, uint64_t offset, void *bytes, size_t size) {
    Str part = str_prefix(str_skip(((Fake *)fs)->files.items[file].bytes, offset), size);
    memcpy(bytes, str_chars(part), part.size);
    return part.size == size ? 0 : EIO;
}

static int fake_write_at(FileSystem *fs, FileHandle file, uint64_t offset, Str bytes) {
    Fake *fake = (Fake *)fs;
    Str *whole = &fake->files.items[file].bytes;
    if (++fake->writes == fake->failing_write)
        return ENOSPC;
    size_t size = MAX(whole->size, offset + bytes.size);
    char *changed = memcpy(ARENA_ARRAY(&fake->arena, char, size), whole->data, whole->size);
    memcpy(changed + offset, str_chars(bytes), bytes.size);
    *whole = (Str){changed, size};
    return 0;
}

static void fake_close(FileSystem *fs, FileHandle file) {
    (void)fs, (void)file;
}

enum { TRIM, PAD };

// A large product, so that it goes through the store.
static void trim(Run *run) {
    Str text = {0};
    Buffer product = {.arena = run->arena};
    run_read_file(run, run->subject, &text);
    buffer_add(&product, str_trim(text));
    buffer_fill(&product, ' ', 5000);
    run_put_product(run, STR("text"), buffer_text(&product));
    if (((const Fake *)run->user)->is_handed_over)
        run_put_output(run, run->subject, text);
}

static void pad(Run *run) {
    const Fake *fake = run->user;
    Str text;
    run_depend_on_fact(run, 0, (Str){0});
    if (run_read_product(run, (JobName){TRIM, run->subject}, STR("text"), &text) != PRODUCT_FOUND)
        run_block(run);
    else if (!fake->is_handed_over)
        run_put_output(run, fake->output_name ? str_from(fake->output_name) : run->subject,
                       str_format(run->arena, "[%.*s]", STR_ARG(str_trim(text))));
}

static Digest fact(void *user, uint32_t topic, Str key) {
    return (Digest){((Fake *)user)->setting, topic + key.size};
}

static bool to_guard(void *user, Arena *arena, Fact *fact) {
    (void)user, (void)arena, (void)fact;
    return true;
}

static StrVec no_paths(void *user, Arena *arena, Fact guard) {
    (void)user, (void)arena, (void)guard;
    return (StrVec){0};
}

static Str main_file(void *user, JobName job) {
    (void)user;
    return job.subject;
}

static BuildCounts build_as(Fake *fake, const char *version) {
    static const JobKind kinds[] = {{"trim", trim, .rank = 0}, {"pad", pad, .rank = 1}};
    Diags diags = {.arena = &fake->arena};
    BuildSetup setup = {&fake->fs,
                        .state_folder = STR("state"),
                        .output_folder = STR("out"),
                        .version = str_from(version),
                        .kinds = kinds,
                        .kind_count = COUNT_OF(kinds),
                        .facts = {1, fact, to_guard, .paths = no_paths},
                        .main_file = main_file,
                        .user = fake,
                        .caches = {fake->cache},
                        .threads = 1};
    Build *build = build_open(&fake->arena, &setup);
    if (fake->is_named)
        build_request(build, (JobName){PAD, STR("a")});
    else
        build_request_everything(build, (JobName){PAD, STR("a")});
    build_run(build);
    BuildCounts counts = build_finish(build, &diags);
    build_close(build, &diags);
    counts.failed = diags.error_count;
    return counts;
}

static BuildCounts build(Fake *fake) {
    return build_as(fake, "1");
}

static BuildCounts build_later_with(Fake *fake, Str text) {
    fake->clock += SECOND;
    put(fake, "a", text);
    fake->clock += SECOND;
    return build(fake);
}

static const char *output(Fake *fake) {
    const FakeFile *file = fake_find(&fake->fs, STR("out/a"));
    return file ? file->bytes.data : "";
}

static Fake fake_disk(void) {
    return (Fake){{fake_stat, fake_read, fake_write, fake_remove, fake_list, fake_now, fake_stamp_all, fake_open,
                   fake_read_at, fake_write_at, fake_close},
                  .clock = 10 * SECOND + 1};
}

TEST(an_unchanged_file_is_not_read_and_a_settled_build_writes_nothing) {
    Fake fake = fake_disk();
    build_later_with(&fake, STR("x"));
    fake.clock += SECOND;
    build(&fake);
    fake.source_reads = fake.writes = 0;
    assert_int_equal(build(&fake).fresh, 2);
    assert_int_equal(fake.source_reads + fake.writes, 0);
    arena_free(&fake.arena);
}

TEST(a_change_within_the_clocks_grain_is_seen) {
    Fake fake = fake_disk();
    put(&fake, "a", STR("x"));
    build(&fake);
    put(&fake, "a", STR("y"));
    fake.clock += 10 * SECOND;
    build(&fake);
    assert_string_equal(output(&fake), "[y]");
    arena_free(&fake.arena);
}

TEST(a_disk_that_counts_whole_seconds_gets_a_wider_grain) {
    Fake fake = fake_disk();
    fake.clock = 10 * SECOND;
    put(&fake, "a", STR("x"));
    fake.clock += SECOND;
    build(&fake);
    fake.clock = 10 * SECOND;
    put(&fake, "a", STR("y"));
    fake.clock += 10 * SECOND;
    build(&fake);
    assert_string_equal(output(&fake), "[y]");
    arena_free(&fake.arena);
}

TEST(an_unchanged_product_wakes_nothing_but_a_fact_or_a_version_does) {
    Fake fake = fake_disk();
    build_later_with(&fake, STR("x"));
    assert_int_equal(build_later_with(&fake, STR(" x ")).built, 1);
    fake.setting++;
    assert_int_equal(build(&fake).built, 1);
    assert_int_equal(build_as(&fake, "2").built, 2);
    arena_free(&fake.arena);
}

TEST(an_output_survives_passing_to_a_job_that_ends_before_its_former_maker) {
    for (int is_named = 0; is_named < 2; is_named++) {
        Fake fake = fake_disk();
        fake.is_named = is_named;
        build_later_with(&fake, STR("one"));
        fake.is_handed_over = true;
        build_later_with(&fake, STR("two"));
        assert_string_equal(output(&fake), "two");
        fake.is_handed_over = false;
        fake.output_name = "b";
        build_later_with(&fake, STR("three"));
        assert_string_equal(output(&fake), "");
        arena_free(&fake.arena);
    }
}

TEST(a_file_that_was_missing_is_an_input) {
    Fake fake = fake_disk();
    build(&fake);
    assert_string_equal(output(&fake), "[]");
    build_later_with(&fake, STR("x"));
    assert_string_equal(output(&fake), "[x]");
    arena_free(&fake.arena);
}

TEST(the_store_does_not_grow_with_the_number_of_edits) {
    Fake fake = fake_disk();
    FolderListing stored;
    for (int i = 0; i < 20; i++)
        build_later_with(&fake, str_format(&fake.arena, "%d", i));
    fake_list(&fake.fs, &fake.arena, STR("state/store"), &stored);
    assert_int_equal(stored.count, 1);
    arena_free(&fake.arena);
}

TEST(a_full_disk_at_any_write_leaves_nothing_stale) {
    size_t reported = 0;
    for (size_t failing = 1; failing <= 20; failing++) {
        Fake fake = fake_disk();
        build_later_with(&fake, STR("old"));
        fake.failing_write = fake.writes + failing;
        reported += build_later_with(&fake, STR("new")).failed;
        assert_string_not_equal(output(&fake), "[old]");
        fake.failing_write = 0;
        assert_int_equal(build(&fake).failed, 0);
        assert_string_equal(output(&fake), "[new]");
        arena_free(&fake.arena);
    }
    assert_true(reported >= 3);
}

// A shelf on a fake disk of its own.
typedef struct FakeShelf {
    Shelf shelf;
    Fake disk;
} FakeShelf;

static ShelfReply fetch(Shelf *shelf, Arena *arena, Str key, Str *bytes) {
    return (ShelfReply){.is_done = fake_read(&((FakeShelf *)shelf)->disk.fs, arena, key, bytes) == 0};
}

static ShelfReply store(Shelf *shelf, Arena *arena, Str key, Str bytes) {
    (void)arena;
    return (ShelfReply){.is_done = fake_write(&((FakeShelf *)shelf)->disk.fs, key, bytes, WRITE_QUICKLY) == 0};
}

TEST(an_entry_cannot_write_outside_the_output_folder) {
    static const char *const names[] = {"b", "../b", "/b", "x/../../b", "..\\b", "C:b", "..", ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        FakeShelf shared = {{fetch, .store = store}, fake_disk()};
        Fake sender = fake_disk();
        Fake receiver = fake_disk();
        Diags diags = {.arena = &receiver.arena};
        shelf_init(&shared.shelf, &shared.disk.arena, STR("shared"));
        sender.cache = receiver.cache = &shared.shelf;
        sender.output_name = names[i];
        build_later_with(&sender, STR("x"));
        assert_int_equal(build_later_with(&receiver, STR("x")).cached, i == 0 ? 2 : 1);
        assert_null(fake_find(&receiver.fs, STR("b")));
        assert_null(fake_find(&receiver.fs, STR("/b")));
        shelf_close(&shared.shelf, &diags);
        assert_int_equal(diags.list.count, i > 0);
        arena_free(&shared.disk.arena);
        arena_free(&sender.arena);
        arena_free(&receiver.arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_file_is_not_read_and_a_settled_build_writes_nothing),
        cmocka_unit_test(a_change_within_the_clocks_grain_is_seen),
        cmocka_unit_test(a_disk_that_counts_whole_seconds_gets_a_wider_grain),
        cmocka_unit_test(an_unchanged_product_wakes_nothing_but_a_fact_or_a_version_does),
        cmocka_unit_test(an_output_survives_passing_to_a_job_that_ends_before_its_former_maker),
        cmocka_unit_test(a_file_that_was_missing_is_an_input),
        cmocka_unit_test(the_store_does_not_grow_with_the_number_of_edits),
        cmocka_unit_test(a_full_disk_at_any_write_leaves_nothing_stale),
        cmocka_unit_test(an_entry_cannot_write_outside_the_output_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
