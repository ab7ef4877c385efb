#include "json/exact.h"

// Its value is sign * 0.digits * 10^exponent. Zero is zero.
typedef struct Decimal {
    int sign;
    const char *first;
    size_t count;        // Of digits, from the first to the last that is not zero.
    size_t before_point; // How many of those the text has before a point among them.
    int64_t exponent;
} Decimal;

static int64_t read_exponent(Str text) {
    const int64_t largest = INT64_MAX / 100;
    int64_t exponent = 0;
    for (size_t i = 0; i < text.size; i++)
        if (char_is_digit(text.data[i]))
            exponent = MIN(exponent * 10 + (text.data[i] - '0'), largest);
    return str_find(text, '-') == NOT_FOUND ? exponent : -exponent;
}

static Decimal decimal_of(Json number) {
    Str text = json_source(number);
    size_t first = NOT_FOUND;
    size_t last = 0;
    size_t end = 0;
    for (; end < text.size && char_lower(text.data[end]) != 'e'; end++) {
        if (text.data[end] >= '1' && text.data[end] <= '9') {
            first = MIN(first, end);
            last = end;
        }
    }
    if (first == NOT_FOUND)
        return (Decimal){0};
    size_t point = MIN(str_find(text, '.'), end);
    bool spans_point = first < point && point < last;
    return (Decimal){text.data[0] == '-' ? -1 : 1, text.data + first, last - first + 1 - spans_point,
                     spans_point ? point - first : SIZE_MAX,
                     (int64_t)point - (int64_t)first + (first > point) + read_exponent(str_skip(text, end))};
}

static unsigned digit_at(const Decimal *decimal, size_t index) {
    return index < decimal->count ? (unsigned)(decimal->first[index + (index >= decimal->before_point)] - '0') : 0;
}

// The power of ten of the last digit.
static int64_t scale_of(const Decimal *decimal) {
    return decimal->exponent - (int64_t)decimal->count;
}

int json_compare_numbers(Json a, Json b) {
    Decimal left = decimal_of(a);
    Decimal right = decimal_of(b);
    if (left.sign != right.sign)
        return COMPARE(left.sign, right.sign);
    int order = COMPARE(left.exponent, right.exponent);
    for (size_t i = 0; !order && i < MAX(left.count, right.count); i++)
        order = COMPARE(digit_at(&left, i), digit_at(&right, i));
    return order * left.sign;
}

int json_sign(Json number) {
    return decimal_of(number).sign;
}

bool json_is_whole(Json number) {
    Decimal decimal = decimal_of(number);
    return scale_of(&decimal) >= 0;
}

size_t json_significant_digits(Json number) {
    return decimal_of(number).count;
}

bool json_is_multiple(Json number, Json divisor) {
    enum { USEFUL_ZEROS = 64 }; // No divisor has more twos or fives than that.
    Decimal value = decimal_of(number);
    Decimal step = decimal_of(divisor);
    int64_t zeros = scale_of(&value) - scale_of(&step);
    uint64_t modulus = 0;
    uint64_t rest = 0;
    for (size_t i = 0; i < step.count; i++)
        modulus = modulus * 10 + digit_at(&step, i);
    if (zeros < 0 || modulus == 0)
        return value.sign == 0;
    for (size_t i = 0; i < value.count + (size_t)MIN(zeros, USEFUL_ZEROS); i++)
        rest = (rest * 10 + digit_at(&value, i)) % modulus;
    return rest == 0;
}

static Digest number_digest(Json number) {
    enum { DIGITS_IN_A_WORD = 19 };
    Decimal decimal = decimal_of(number);
    Digest digest = {(uint64_t)decimal.sign, (uint64_t)decimal.exponent};
    for (size_t start = 0; start < decimal.count; start += DIGITS_IN_A_WORD) {
        uint64_t word = 0;
        for (size_t i = start; i < start + DIGITS_IN_A_WORD; i++)
            word = word * 10 + digit_at(&decimal, i);
        digest = digest_join(digest, (Digest){word, 0});
    }
    return digest;
}

Digest json_digest(Json value) {
    JsonKind kind = json_kind(value);
    Digest content = kind == JSON_NUMBER   ? number_digest(value)
                     : kind == JSON_STRING ? digest_of(json_string(value))
                                           : (Digest){json_bool(value), 0};
    JSON_EACH (item, value) {
        Digest part = digest_join(kind == JSON_OBJECT ? digest_of(json_key(item)) : content, json_digest(item));
        content = kind == JSON_OBJECT ? (Digest){content.low + part.low, content.high + part.high} : part;
    }
    return digest_join((Digest){kind, 0}, content);
}
