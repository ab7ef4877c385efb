// libFuzzer's changes of bytes seldom leave a text readable, so half of the changes are of whole tokens and lines, or
// in a binary input, of whole numbers.
#include "fuzz.h"

#ifdef HAS_LIBFUZZER
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

typedef struct Mutation {
    Str text;
    size_t room;
    uint64_t seed;
} Mutation;

static size_t below(Mutation *mutation, size_t limit) {
    return next_random(&mutation->seed) % limit;
}

static bool is_of_number(char c) {
    return char_is_digit(c) || c == '.' || c == '-';
}

static bool is_of_name(char c) {
    return char_is_word(c) || c == '.' || c == '/';
}

static bool is_of_line(char c) {
    return c != '\n';
}

// The run of such characters at or after a random place.
static Str pick(Mutation *mutation, bool (*belongs)(char c)) {
    Str text = mutation->text;
    size_t start = below(mutation, text.size);
    while (start < text.size && !belongs(text.data[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text.data[start - 1]))
        start--;
    while (end < text.size && belongs(text.data[end]))
        end++;
    return (Str){text.data + start, end - start};
}

static size_t replace(const Mutation *mutation, Str old, Str with) {
    char copy[1024];
    size_t size = mutation->text.size;
    if (with.size > sizeof copy || size - old.size + with.size > mutation->room)
        return size;
    memcpy(copy, with.data, with.size);
    memmove((char *)old.data + with.size, old.data + old.size,
            size - (size_t)(old.data - mutation->text.data) - old.size);
    memcpy((char *)old.data, copy, with.size);
    return size - old.size + with.size;
}

static size_t change_text(Mutation *mutation) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "0.5",
                                          "255",
                                          "256",
                                          "1e-9",
                                          "1e9",
                                          "65535",
                                          "65536",
                                          "2147483647",
                                          "-2147483648",
                                          "4294967295",
                                          "4294967296",
                                          "3e38",
                                          "1e308",
                                          "-1e308",
                                          "1e-320",
                                          "1e999",
                                          "1e-40",
                                          "1000000",
                                          "9223372036854775807",
                                          "-9223372036854775808",
                                          "18446744073709551615"};
    switch (below(mutation, 6)) {
    case 0:
    case 1:
        return replace(mutation, pick(mutation, is_of_number), str_from(numbers[below(mutation, COUNT_OF(numbers))]));
    case 2: return replace(mutation, pick(mutation, is_of_number), pick(mutation, is_of_number));
    case 3: return replace(mutation, pick(mutation, is_of_name), pick(mutation, is_of_name));
    case 4: return replace(mutation, pick(mutation, is_of_line), STR(""));
    default: return replace(mutation, pick(mutation, is_of_line), pick(mutation, is_of_line));
    }
}

static size_t change_word(Mutation *mutation) {
    static const uint32_t words[] = {0,          1,          2,          0xffff,     0x10000,    0x7fffffff,
                                     0x80000000, 0xffffffff, 0x7f800000, 0x7fc00000, 0x7f7fffff, 0x7ff00000};
    size_t count = mutation->text.size / sizeof(uint32_t);
    char *bytes = (char *)mutation->text.data;
    uint32_t word = words[below(mutation, COUNT_OF(words))];
    if (below(mutation, 2))
        memcpy(&word, bytes + below(mutation, count) * sizeof word, sizeof word);
    memcpy(bytes + below(mutation, count) * sizeof word, &word, sizeof word);
    return mutation->text.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    Mutation mutation = {{(const char *)bytes, size}, room, seed};
    if (size < 16 || below(&mutation, 2))
        return LLVMFuzzerMutate(bytes, size, room);
    Str around = str_prefix(str_skip(mutation.text, below(&mutation, size)), 64);
    size_t changed = str_find(around, 0) == NOT_FOUND ? change_text(&mutation) : change_word(&mutation);
    return MAX(changed, 1);
}
#endif
