// Checks os/watch.h in the folders root/a/b and elsewhere. A watcher's patrol would hide events that never come.
#include "os/process.h"
#include "os/watch.h"
#include "unit.h"

enum { PATIENCE = 20 };

static void await_event(WatchQueue queue, int watch, const char *name, FileEventKind kind) {
    for (bool is_heard = false; !is_heard;) {
        Arena arena = {0};
        assert_true(os_wait_for_input(&queue.handle, 1, PATIENCE));
        FileEvents events = os_watch_read(&arena, queue);
        for (size_t i = 0; i < events.count; i++)
            is_heard |=
                events.items[i].watch == watch && events.items[i].kind == kind && str_is(events.items[i].name, name);
        arena_free(&arena);
    }
}

static void hear_of_a_file(WatchQueue queue, const char *folder) {
    Arena arena = {0};
    FileSystem *fs = os_disk();
    FileHandle file;
    const char *reason;
    Str path = str_format(&arena, "%s/車.txt", folder);
    int watch = os_watch_add(queue, str_from(folder), &reason);
    assert_int_not_equal(watch, NO_WATCH);
    assert_int_equal(fs->write(fs, path, STR("one"), WRITE_QUICKLY), 0);
    await_event(queue, watch, "車.txt", HEARD_MOVED_IN);
    assert_int_equal(fs->open(fs, path, true, &file), 0);
    assert_int_equal(fs->write_at(fs, file, 3, STR("two")), 0);
    fs->close(fs, file);
    await_event(queue, watch, "車.txt", HEARD_CLOSED);
    assert_int_equal(fs->remove(fs, path), 0);
    await_event(queue, watch, "車.txt", HEARD_GONE);
    arena_free(&arena);
}

TEST(events_come_from_below_the_root_and_from_elsewhere) {
    WatchQueue queue = os_watch_open(STR("root"));
    hear_of_a_file(queue, "root");
    hear_of_a_file(queue, "root/a");
    hear_of_a_file(queue, "root/a/b");
    hear_of_a_file(queue, "elsewhere");
    assert_int_equal(os_move(STR("root/a"), STR("root/c")), 0);
    os_watch_close(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(events_come_from_below_the_root_and_from_elsewhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
