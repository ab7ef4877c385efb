#include "base/number.h"

#include "base/steady.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXACT_POWERS = 22, MANTISSA_DIGITS = 19, DIGITS_THAT_MATTER = 770 };

static const double powers_of_ten[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Correctly rounded when both are exact doubles.
static double scale_by_ten(double value, int exponent) {
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

static bool convert_quickly(uint64_t mantissa, long exponent, double *real) {
    if (exponent < -EXACT_POWERS || exponent > EXACT_POWERS)
        return false;
    if (mantissa <= 1ULL << DBL_MANT_DIG) {
        *real = scale_by_ten((double)mantissa, (int)exponent);
        return true;
    }
#if LDBL_MANT_DIG == 64
    // Windows starts threads with the precision of a double.
    volatile long double one = 1;
    if (one + LDBL_EPSILON == 1)
        return false;
    // Rounding twice is right unless the first result lies at the midpoint of two doubles.
    long double power = powers_of_ten[labs(exponent)];
    long double wide = exponent < 0 ? (long double)mantissa / power : (long double)mantissa * power;
    uint64_t bits;
    memcpy(&bits, &wide, sizeof bits);
    *real = (double)wide;
    return (bits & 0x7ff) != 0x400;
#else
    return false;
#endif
}

// strtod wants the locale's decimal point, so it gets digits and an exponent only.
static double convert_slowly(Str digits, long exponent) {
    char text[DIGITS_THAT_MATTER + 32];
    size_t size = 0;
    bool dropped = false;
    for (size_t i = 0; i < digits.size; i++) {
        char c = digits.data[i];
        if (c == '.' || (c == '0' && size == 0))
            continue;
        if (size < DIGITS_THAT_MATTER) {
            text[size++] = c;
        } else {
            dropped |= c != '0';
            exponent++;
        }
    }
    snprintf(text + size, sizeof text - size, "%ce%ld", dropped ? '1' : '0', exponent - 1);
    return strtod(text, NULL);
}

static size_t scan_exponent(Str text, long *exponent) {
    if (text.size < 2 || char_lower(text.data[0]) != 'e')
        return 0;
    size_t first = text.data[1] == '-' || text.data[1] == '+' ? 2 : 1;
    size_t at = first;
    long value = 0;
    for (; at < text.size && char_is_digit(text.data[at]); at++)
        value = MIN(value * 10 + (text.data[at] - '0'), 100000000);
    *exponent += text.data[1] == '-' ? -value : value;
    return at > first ? at : 0;
}

static size_t scan_digits(Str text, size_t at, uint64_t *mantissa, bool *overflow) {
    uint64_t value = *mantissa;
    for (; at < text.size && char_is_digit(text.data[at]); at++) {
        unsigned digit = (unsigned)(text.data[at] - '0');
        if (value >= UINT64_MAX / 10 && (value > UINT64_MAX / 10 || digit > UINT64_MAX % 10))
            *overflow = true;
        value = value * 10 + digit;
    }
    *mantissa = value;
    return at;
}

size_t number_scan(Str text, Number *number) {
    bool negative = text.size && text.data[0] == '-';
    size_t first = negative || (text.size && text.data[0] == '+') ? 1 : 0;
    uint64_t mantissa = 0;
    bool overflow = false;
    size_t point = scan_digits(text, first, &mantissa, &overflow);
    bool has_point = point < text.size && text.data[point] == '.';
    size_t end = has_point ? scan_digits(text, point + 1, &mantissa, &overflow) : point;
    if (end - first == (size_t)has_point)
        return 0;
    long exponent = has_point ? -(long)(end - point - 1) : 0;
    size_t exponent_size = scan_exponent(str_skip(text, end), &exponent);
    double real;
    if (overflow || !convert_quickly(mantissa, exponent, &real))
        real = convert_slowly((Str){text.data + first, end - first}, exponent);
    *number = (Number){negative ? -real : real, mantissa, negative, !has_point && !exponent_size && !overflow};
    return end + exponent_size;
}

bool number_parse(Str text, Number *number) {
    return text.size > 0 && number_scan(text, number) == text.size;
}

bool number_to_int64(Number number, int64_t *value) {
    if (!number.is_integer || number.magnitude > (uint64_t)INT64_MAX + number.negative)
        return false;
    *value = (int64_t)(number.negative ? 0 - number.magnitude : number.magnitude);
    return true;
}

#define DIGITS "0123456789"

static bool has_only(Str text, const char *allowed) {
    for (size_t i = 0; i < text.size; i++)
        if (str_find(str_from(allowed), text.data[i]) == NOT_FOUND)
            return false;
    return text.size > 0;
}

// As in "2,5", "2,5e3" and "1.000,5". Points before the comma can only group thousands.
static bool may_have_decimal_comma(Str word) {
    Str front = str_cut(&word, ',');
    size_t point = str_find_last(front, '.');
    return has_only(front, DIGITS "+-.") && (point == NOT_FOUND || front.size - point == strlen(".000")) &&
           has_only(str_prefix(word, 1), DIGITS) && has_only(word, DIGITS "eE+-");
}

// As in "1,000" and "1,000,000.5".
static bool may_have_grouping_commas(Str word) {
    Str groups = str_cut(&word, '.');
    Str front = str_cut(&groups, ',');
    front = str_skip(front, has_only(str_prefix(front, 1), "+-"));
    bool is_grouped = groups.size && (!word.size || has_only(word, DIGITS)) && has_only(front, DIGITS) &&
                      front.size <= strlen("000") && front.data[0] != '0';
    while (is_grouped && groups.size) {
        Str group = str_cut(&groups, ',');
        is_grouped = group.size == strlen("000") && has_only(group, DIGITS);
    }
    return is_grouped;
}

// All alone, "100,200,300" is a list, and among whole numbers so is "100,200". Nobody pads those with zeros.
static bool is_plain_list(Str word, bool are_whole) {
    return str_find_text(word, STR(",0")) == NOT_FOUND &&
           (are_whole || str_find(word, ',') != str_find_last(word, ','));
}

Str number_with_comma(Str list, bool are_whole) {
    while (list.size && has_only(str_prefix(list, 1), "([{ "))
        list = str_skip(list, 1);
    while (list.size && has_only(str_skip(list, list.size - 1), ")]} "))
        list.size--;
    for (size_t start = 0, end = 0; list.size && end <= list.size; end++) {
        if (end < list.size && list.data[end] != ';' && !char_is_space(list.data[end]))
            continue;
        Str word = {list.data + start, end - start};
        word.size -= str_ends_with(word, ",");
        bool is_alone = word.size == list.size;
        if ((!are_whole && may_have_decimal_comma(word)) ||
            (may_have_grouping_commas(word) && !(is_alone && is_plain_list(word, are_whole))))
            return word;
        start = end + 1;
    }
    return (Str){0};
}

static Str spell_digits(uint64_t value, char room[20]) {
    size_t start = 20;
    do {
        room[--start] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    return (Str){room + start, 20 - start};
}

void buffer_add_uint(Buffer *buffer, uint64_t value) {
    char room[20];
    if (value < 10)
        buffer_add_char(buffer, (char)('0' + value));
    else
        buffer_add(buffer, spell_digits(value, room));
}

void buffer_add_int(Buffer *buffer, int64_t value) {
    if (value < 0)
        buffer_add_char(buffer, '-');
    buffer_add_uint(buffer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

// Writes mantissa x 10^exponent.
static void add_decimal(Buffer *buffer, uint64_t mantissa, int exponent) {
    for (; mantissa % 1000 == 0; mantissa /= 1000)
        exponent += 3;
    for (; mantissa % 10 == 0; mantissa /= 10)
        exponent++;
    char room[20];
    Str digits = spell_digits(mantissa, room);
    int point = (int)digits.size + exponent;
    bool scientific = point < -5 || point > 17;
    if (scientific) {
        exponent = point - 1;
        point = 1;
    }
    int count = (int)digits.size;
    int first = MIN(point - 1, 0);
    char *out = buffer_extend(buffer, (size_t)(MAX(count, point) - first) + (point < count));
    for (int i = first; i < MAX(count, point); i++) {
        if (i == point)
            *out++ = '.';
        *out++ = (char)(i >= 0 && i < count ? digits.data[i] : '0');
    }
    if (scientific) {
        buffer_add_char(buffer, 'e');
        buffer_add_int(buffer, exponent);
    }
}

// The positive value, rounded to about so many digits.
static uint64_t round_to_digits(double value, int digits, int leading, int *exponent) {
    *exponent = leading + 1 - digits;
    if (digits <= DBL_DIG && abs(*exponent) <= EXACT_POWERS)
        return (uint64_t)(scale_by_ten(value, -*exponent) + 0.5);
    char text[40];
    snprintf(text, sizeof text, "%.*e", digits - 1, value);
    uint64_t mantissa = 0;
    const char *at = text;
    for (; *at != 'e'; at++)
        mantissa = char_is_digit(*at) ? mantissa * 10 + (uint64_t)(*at - '0') : mantissa;
    *exponent = (int)strtol(at + 1, NULL, 10) + 1 - digits;
    return mantissa;
}

// The power of ten of a positive value's first digit. Beside a power of ten it may be one off, which costs a digit.
static int leading_exponent(double value) {
    if (value < 1e-6 || value >= 1e9)
        return (int)floor(steady_log2(value) * 0.30102999566398120);
    int exponent = 0;
    if (value >= 1)
        while (value >= powers_of_ten[exponent + 1])
            exponent++;
    else
        while (value * powers_of_ten[-exponent] < 1)
            exponent--;
    return exponent;
}

static void add_real(Buffer *buffer, double value, bool single) {
    if (value < 0)
        buffer_add_char(buffer, '-');
    value = fabs(value);
    if (value < 1e7 && value == (double)(uint32_t)value) {
        buffer_add_uint(buffer, (uint32_t)value);
        return;
    }
    // People and rounded signatures give short decimals.
    uint64_t scaled = !single && value < 1e9 ? (uint64_t)(value * 1e5 + 0.5) : 0;
    if (scaled && (double)scaled / 1e5 == value) {
        add_decimal(buffer, scaled, -5);
        return;
    }
    int leading = leading_exponent(value);
    for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
        int exponent;
        uint64_t mantissa = round_to_digits(value, digits, leading, &exponent);
        double back;
        char room[20];
        if (!convert_quickly(mantissa, exponent, &back))
            back = convert_slowly(spell_digits(mantissa, room), exponent);
        if (digits == MANTISSA_DIGITS || (single ? back <= FLT_MAX && (float)back == (float)value : back == value)) {
            add_decimal(buffer, mantissa, exponent);
            return;
        }
    }
}

void buffer_add_double(Buffer *buffer, double value) {
    add_real(buffer, value, false);
}

void buffer_add_float(Buffer *buffer, float value) {
    add_real(buffer, value, true);
}
