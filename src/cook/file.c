#include "cook/writer.h"

Cooked cook_file(const CookRequest *request, Str bytes) {
    CookWriter writer = cook_begin(request, sizeof(pcf_file));
    if (!cook_spend(&writer, bytes.size))
        return (Cooked){0};
    pcf_file body = {cook_append(&writer, bytes.data, bytes.size, 1, PCF_FILE_ALIGN)};
    return cook_finish(&writer, PCF_FILE, &body, sizeof body);
}
