// Changing sources on a disk whose reads fail, as they do while another program holds a file.
#include "pipeline/sources.h"
#include "unit.h"

#include <errno.h>

// It holds "a". The journal is forgotten at once, and any other file cannot be written.
typedef struct Disk {
    FileSystem fs;
    Str a;
    int reads_until_failure;
} Disk;

static int fake_stat(FileSystem *fs, Str path, FileInfo *info) {
    (void)fs;
    (void)path;
    *info = (FileInfo){0};
    return 0;
}

static int fake_read(FileSystem *fs, Arena *arena, Str path, Str *bytes) {
    Disk *disk = (Disk *)fs;
    if (!str_ends_with(path, "/a") || !disk->a.data)
        return ENOENT;
    if (disk->reads_until_failure-- == 0)
        return EIO;
    *bytes = str_copy(arena, disk->a);
    return 0;
}

static int fake_write(FileSystem *fs, Str path, Str bytes, Durability durability) {
    (void)durability;
    if (!str_ends_with(path, "/a"))
        return str_ends_with(path, JOURNAL_FILE) ? 0 : ENOSPC;
    ((Disk *)fs)->a = bytes;
    return 0;
}

static int fake_remove(FileSystem *fs, Str path) {
    if (str_ends_with(path, "/a"))
        ((Disk *)fs)->a = (Str){0};
    return 0;
}

static int64_t fake_now(FileSystem *fs) {
    (void)fs;
    return 0;
}

static Disk disk_with(Str a, int reads_until_failure) {
    return (Disk){{.stat = fake_stat, .read = fake_read, .write = fake_write, .remove = fake_remove, .now = fake_now},
                  a,
                  reads_until_failure};
}

// The lock is taken on the real disk, where nothing can be made below this.
static Project project_on(Disk *disk) {
    return (Project){.fs = &disk->fs, .root = STR(NULL_DEVICE)};
}

TEST(taking_a_change_back_never_removes_a_file_that_was_there) {
    Arena arena = {0};
    SourceStep steps[] = {{STR("a"), .bytes = STR("new"), .former = digest_of(STR("old"))},
                          {STR("b"), .bytes = STR("new")}};
    for (int reads = 0; reads < 4; reads++) {
        Disk disk = disk_with(STR("old"), reads);
        Project project = project_on(&disk);
        assert_false(sources_change(&arena, &project, &(SourceSteps){steps, 2, 2}, diags_create(&arena)));
        assert_non_null(disk.a.data);
    }
    arena_free(&arena);
}

TEST(a_new_file_does_not_replace_one_that_cannot_be_read) {
    Arena arena = {0};
    Disk disk = disk_with(STR("old"), 0);
    Project project = project_on(&disk);
    assert_true(source_take_step(&arena, &project, &(SourceStep){STR("a"), .bytes = STR("new")}).size > 0);
    assert_true(str_is(disk.a, "old"));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(taking_a_change_back_never_removes_a_file_that_was_there),
                                       cmocka_unit_test(a_new_file_does_not_replace_one_that_cannot_be_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
