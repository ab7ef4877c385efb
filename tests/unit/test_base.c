#include "unit.h"

#include "base/maths.h"
#include "base/number.h"
#include "base/path.h"
#include "base/steady.h"
#include "scene/triangulate.h"
#include "json/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

TEST(numbers_are_written_so_that_they_read_back_the_same) {
    Arena arena = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        uint64_t bits = next_random(&seed);
        double real = random_between(&seed, -1000, 1000);
        if (i % 2)
            memcpy(&real, &bits, sizeof real);
        float single = fabs(real) < 1e38 ? (float)real : 0;
        Buffer wide = {.arena = &arena};
        Buffer narrow = {.arena = &arena};
        if (!isfinite(real))
            continue;
        buffer_add_double(&wide, real);
        buffer_add_float(&narrow, single);
        assert_true(strtod(buffer_text(&wide).data, NULL) == real);
        assert_true(strtof(buffer_text(&narrow).data, NULL) == single);
        arena_reset(&arena);
    }
    arena_free(&arena);
}

TEST(numbers_are_read_as_libc_reads_them) {
    uint64_t seed = 2;
    for (int i = 0; i < 100000; i++) {
        char text[64];
        Number number;
        int digits = (int)(next_random(&seed) % 22);
        snprintf(text, sizeof text, "%.*e", digits,
                 random_between(&seed, -1, 1) * pow(10, random_between(&seed, -40, 40)));
        assert_true(number_parse(str_from(text), &number));
        assert_true(number.real == strtod(text, NULL));
    }
}

TEST(globs_stop_at_slashes_unless_doubled) {
    assert_true(glob_matches(STR("cars/car_*.fbx"), STR("cars/car_a.fbx")));
    assert_false(glob_matches(STR("*.fbx"), STR("cars/a.fbx")));
    assert_true(glob_matches(STR("**/*.fbx"), STR("a.fbx")));
    assert_true(glob_matches(STR("a/**/?.fbx"), STR("a/b/c/d.fbx")));
    assert_false(glob_matches(STR("**/b.fbx"), STR("a/ab.fbx")));
    assert_false(
        glob_matches(STR("*a*a*a*a*a*a*a*a*a*a*a*a*b"), STR("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")));
}

TEST(paths_are_tidied_and_related) {
    Arena arena = {0};
    assert_string_equal(path_normalize(&arena, STR(".\\a//b/../c/")).data, "a/c");
    assert_string_equal(path_join(&arena, STR("a"), STR("../../b")).data, "../b");
    assert_string_equal(path_relative(&arena, STR("/a/bc/d"), STR("/a/b")).data, "../../b");
    assert_string_equal(path_join(&arena, STR("/"), STR("a")).data, "/a");
    assert_string_equal(path_join(&arena, STR("\\\\server\\share"), STR("a//b")).data, "//server/share/a/b");
    assert_string_equal(path_join(&arena, STR("C:\\a"), STR("../../b")).data, "C:/b");
    assert_string_equal(path_relative(&arena, STR("C:/a"), STR("D:/a")).data, "D:/a");
    assert_string_equal(path_relative(&arena, STR("/x"), STR("/a")).data, "../a");
    arena_free(&arena);
}

TEST(any_matrix_survives_being_taken_apart) {
    uint64_t seed = 3;
    for (int i = 0; i < 10000; i++) {
        Matrix matrix;
        for (int k = 0; k < 12; k++)
            matrix.m[k / 4][k % 4] = random_between(&seed, -2, 2);
        Trs parts = trs_from_matrix(&matrix);
        Matrix again = matrix_from_trs(&parts);
        assert_true((parts.scale.v[0] < 0) == (matrix_determinant(&matrix) < 0));
        for (int k = 0; k < 12; k++)
            assert_true(fabs(again.m[k / 4][k % 4] - matrix.m[k / 4][k % 4]) < 1e-6);
    }
}

static double doubled_area(const float *points, size_t a, size_t b, size_t c) {
    const float *p = points + 3 * a;
    const float *q = points + 3 * b;
    const float *r = points + 3 * c;
    return ((double)q[0] - p[0]) * ((double)r[2] - p[2]) - ((double)q[2] - p[2]) * ((double)r[0] - p[0]);
}

// Triangles that all keep the winding, and add up to the polygon's area, cannot overlap or stick out.
TEST(concave_polygons_are_covered_exactly) {
    enum { MOST = 40 };
    Arena arena = {0};
    uint64_t seed = 4;
    for (int round = 0; round < 2000; round++) {
        float points[3 * MOST] = {0};
        uint32_t vertices[MOST];
        uint32_t triangles[3 * MOST];
        uint32_t count = 4 + (uint32_t)(next_random(&seed) % (MOST - 3));
        uint64_t effort = UINT64_MAX;
        double turn = round % 2 ? 1 : -1;
        double area = 0;
        for (size_t i = 0; i < count; i++) {
            double radius = random_between(&seed, 0.1, 1);
            points[3 * i] = (float)(radius * cos(turn * 2 * PI * (double)i / count));
            points[3 * i + 2] = (float)(radius * sin(turn * 2 * PI * (double)i / count));
            vertices[i] = (uint32_t)i;
            area += i >= 2 ? doubled_area(points, 0, i - 1, i) : 0;
        }
        assert_true(triangulate(&arena, (Polygon){points, vertices, 0, count}, triangles, &effort));
        for (size_t i = 0; i + 2 < count; i++) {
            double part = doubled_area(points, triangles[3 * i], triangles[3 * i + 1], triangles[3 * i + 2]);
            assert_true(part * turn > -1e-9);
            area -= part;
        }
        assert_true(fabs(area) < 1e-6);
    }
    arena_free(&arena);
}

static void assert_near(double ours, double theirs, double share) {
    assert_true(ours == theirs || fabs(ours - theirs) <= share * fabs(theirs) + 1e-17 ||
                (isnan(ours) && isnan(theirs)));
}

TEST(steady_functions_agree_with_libm) {
    const double edges[] = {0, -0.0, 1, -1, 1e-300, INFINITY, -INFINITY, NAN};
    const int edge_count = COUNT_OF(edges);
    uint64_t seed = 7;
    // What is left of a half turn. The libm of mingw-w64 has only five digits of it.
    assert_true(steady_sin(PI) == 1.2246467991473532e-16);
    for (int i = 0; i < 100000; i++) {
        bool is_edge = i < edge_count * edge_count;
        double x = is_edge ? edges[i % edge_count] : random_between(&seed, -1, 1) * exp2(i % 19 - 9);
        double y = is_edge ? edges[i / edge_count] : random_between(&seed, -2, 2);
        assert_near(steady_sin(x), sin(x), 5e-16);
        assert_near(steady_cos(x), cos(x), 5e-16);
        assert_near(steady_tan(x), tan(x), 1e-15);
        assert_near(steady_atan2(y, x), atan2(y, x), 1e-15);
        assert_near(steady_exp2(x), exp2(x), 5e-16);
        assert_near(steady_log2(x), log2(x), 1e-15);
        assert_near(steady_cbrt(fabs(x)), cbrt(fabs(x)), 1e-15);
        assert_near(steady_pow(fabs(x), is_edge ? 0.5 : y), pow(fabs(x), is_edge ? 0.5 : y), 1e-13);
        assert_true(steady_cbrt((double)i * i * i) == i);
    }
}

static int compare_high_halves(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a >> 32, *(const uint64_t *)b >> 32);
}

TEST(sorting_keeps_the_order_of_equal_items) {
    uint64_t seed = 8;
    uint64_t items[600];
    for (size_t count = 0; count < COUNT_OF(items); count++) {
        for (size_t i = 0; i < count; i++)
            items[i] = next_random(&seed) % 20 << 32 | i;
        sort_items(items, count, sizeof *items, compare_high_halves);
        for (size_t i = 1; i < count; i++)
            assert_true(items[i - 1] < items[i]);
    }
}

TEST(a_key_with_a_quote_matches_no_shorter_one) {
    Arena arena = {0};
    Json object = json_parse(&arena, STR("a.json"), STR("{\"a\":\"1\",\"a\\\":\":\"2\"}"), (JsonOptions){0}, NULL);
    assert_true(str_is(json_string(json_get(object, "a\":")), "2"));
    arena_free(&arena);
}

TEST(resizing_keeps_every_allocations_bytes) {
    enum { COUNT = 4 };
    Arena arena = {0};
    uint64_t seed = 9;
    unsigned char *blocks[COUNT] = {0};
    size_t sizes[COUNT] = {0};
    for (int round = 0; round < 5000; round++) {
        size_t chosen = next_random(&seed) % COUNT;
        size_t size = next_random(&seed) % (round % 50 ? 300 : 100000);
        blocks[chosen] = arena_resize(&arena, blocks[chosen], sizes[chosen], size);
        if (size > sizes[chosen])
            memset(blocks[chosen] + sizes[chosen], (int)chosen + 1, size - sizes[chosen]);
        sizes[chosen] = size;
        for (size_t i = 0; i < COUNT; i++)
            for (size_t at = 0; at < sizes[i]; at++)
                assert_true(blocks[i][at] == i + 1);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_written_so_that_they_read_back_the_same),
        cmocka_unit_test(numbers_are_read_as_libc_reads_them),
        cmocka_unit_test(globs_stop_at_slashes_unless_doubled),
        cmocka_unit_test(paths_are_tidied_and_related),
        cmocka_unit_test(any_matrix_survives_being_taken_apart),
        cmocka_unit_test(steady_functions_agree_with_libm),
        cmocka_unit_test(sorting_keeps_the_order_of_equal_items),
        cmocka_unit_test(a_key_with_a_quote_matches_no_shorter_one),
        cmocka_unit_test(resizing_keeps_every_allocations_bytes),
        cmocka_unit_test(concave_polygons_are_covered_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
