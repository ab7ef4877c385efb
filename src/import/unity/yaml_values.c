#include "import/unity/yaml.h"

#include "base/number.h"

#include <float.h>

const Yaml *yaml_find(const Yaml *map, Str key) {
    for (size_t i = 0; i < yaml_count(map); i++)
        if (str_equal(yaml_key(&map->items[i]), key))
            return &map->items[i];
    return NULL;
}

const Yaml *yaml_get_either(const Yaml *map, const char *key, const char *former_key) {
    const Yaml *value = yaml_get(map, key);
    return value ? value : yaml_get(map, former_key);
}

double yaml_number(const Yaml *value, double fallback) {
    Str text = yaml_text(value);
    Number number;
    if (str_ends_with(text, "Infinity"))
        return text.data[0] == '-' ? -FLT_MAX : FLT_MAX;
    return number_parse(text, &number) ? MIN(MAX(number.real, -FLT_MAX), FLT_MAX) + 0.0 : fallback;
}

int64_t yaml_integer(const Yaml *value) {
    Number number;
    int64_t integer = 0;
    return number_parse(yaml_text(value), &number) && number_to_int64(number, &integer) ? integer : 0;
}

void yaml_vector(const Yaml *map, const char *axes, double *numbers) {
    for (size_t i = 0; axes[i]; i++)
        numbers[i] = yaml_number(yaml_find(map, (Str){&axes[i], 1}), numbers[i]);
}

bool yaml_hex(Arena *arena, Str text, Str *bytes) {
    char *data = ARENA_RAW(arena, char, text.size / 2);
    int all = text.size % 2 ? -1 : 0;
    for (size_t i = 0; i < text.size / 2; i++) {
        int high = char_hex_digit(text.data[2 * i]);
        int low = char_hex_digit(text.data[2 * i + 1]);
        all |= high | low;
        data[i] = (char)(high * 16 + low);
    }
    *bytes = (Str){data, text.size / 2};
    return all >= 0;
}

uint64_t little_endian(const char *bytes, size_t size) {
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | (uint8_t)bytes[size];
    return value;
}

bool yaml_is_in(const YamlFile *file, const Yaml *value) {
    return value && (uintptr_t)value->key - (uintptr_t)file->text.data < file->text.size;
}

Place yaml_place(const YamlFile *file, const Yaml *value) {
    if (!yaml_is_in(file, value))
        return place_of_file(file->file);
    return (Place){file->file, file->text, (size_t)(value->key - file->text.data), MAX(value->key_size, 1)};
}
