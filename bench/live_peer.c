// jansson's names clash with those of src/json, so it has a program of its own.
// Usage: live_peer FILE. Prints the least seconds that parsing it from memory takes.
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 7, LARGEST_FILE = 256 << 20 };

static double seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file)
        return 1;
    char *text = malloc(LARGEST_FILE);
    size_t size = text ? fread(text, 1, LARGEST_FILE, file) : 0;
    double least = 1e9;
    int parsed = 0;
    for (int i = 0; i < ROUNDS; i++) {
        double start = seconds();
        json_t *root = json_loadb(text, size, 0, NULL);
        double taken = seconds() - start;
        least = taken < least ? taken : least;
        parsed += root != NULL;
        json_decref(root);
    }
    free(text);
    fclose(file);
    printf("%g\n", least);
    return parsed != ROUNDS;
}
