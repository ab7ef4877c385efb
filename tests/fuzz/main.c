// Usage: fuzz --target=NAME --project=FOLDER, and then libFuzzer's arguments, or without libFuzzer the files to replay.
// With --seeds=FOLDER it writes the target's own seeds there instead. Without arguments it lists the targets.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Target {
    const char *name;
    bool (*run)(Arena *arena, Str input);
} Target;

#define TARGET_ROW(name) {#name, fuzz_##name},
static const Target targets[] = {FUZZ_TARGETS(TARGET_ROW)};
static const Target *target;

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char *option(int count, char **arguments, const char *name) {
    for (int i = 1; i < count; i++)
        if (str_starts_with(str_from(arguments[i]), name))
            return arguments[i] + strlen(name);
    return NULL;
}

static void write_seeds(const char *folder) {
    static const struct {
        const char *target;
        void (*make)(Arena *arena, StrVec *seeds);
    } makers[] = {{"cooked", seed_cooked}, {"cache", seed_cache}, {"live_client", seed_live_client}};
    Arena arena = {0};
    StrVec seeds = {0};
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (strcmp(makers[i].target, target->name) == 0)
            makers[i].make(&arena, &seeds);
    for (size_t i = 0; i < seeds.count; i++) {
        FILE *file = fopen(str_format(&arena, "%s/own-%zu", folder, i).data, "wb");
        assert_true(file && fwrite(seeds.items[i].data, seeds.items[i].size, 1, file) == 1 && fclose(file) == 0);
    }
    arena_free(&arena);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    const char *project = option(*count, *arguments, "--project=");
    const char *seeds = option(*count, *arguments, "--seeds=");
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (str_is(str_from(option(*count, *arguments, "--target=")), targets[i].name))
            target = &targets[i];
    if (!target || !project) {
        for (size_t i = 0; i < COUNT_OF(targets); i++)
            puts(targets[i].name);
        exit(*count > 1);
    }
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    project_prepare(str_from(project));
    if (seeds) {
        write_seeds(seeds);
        exit(0);
    }
    return 0;
}

// The input ends with a zero, as a file's bytes do.
static bool run(Str input) {
    Arena arena = {0};
    bool is_accepted = target->run(&arena, str_copy(&arena, input));
    arena_free(&arena);
    disk_restore();
    return is_accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    run((Str){(const char *)bytes, size});
    return 0;
}

#ifndef HAS_LIBFUZZER
static Str read_file(Arena *arena, const char *path) {
    Buffer bytes = {.arena = arena};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    for (int byte; (byte = fgetc(file)) != EOF;)
        buffer_add_char(&bytes, (char)byte);
    fclose(file);
    return buffer_text(&bytes);
}

int main(int count, char **arguments) {
    Arena arena = {0};
    LLVMFuzzerInitialize(&count, &arguments);
    for (int i = 1; i < count; i++)
        if (arguments[i][0] != '-') {
            printf("%s %s\n", run(read_file(&arena, arguments[i])) ? "accepted" : "refused", arguments[i]);
            fflush(stdout);
        }
    arena_free(&arena);
}
#endif
