// What a frame and a drag cost the renderer, in a project whose watcher is running. Usage: frames PROJECT PREFAB
// ADDRESS It prints the entities in sight, and the seconds of: opening, a frame, that without the driver, and a drag.
#include "player/headless.h"
#include "player/live_view.h"
#include "view/gl.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { DRIVER_FRAMES = 10, FRAMES = 200, DRAGS = 50, PATIENCE_MILLISECONDS = 600000 };

static double seconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// The camera moves, so that no frame can use the last one's shadows. The root is selected, and so is everything.
static double mean_frame(View *view, int count, clockid_t clock) {
    uint64_t root = pc_asset_from_name(".");
    ViewFrame frame = {{.distance = 40, .pitch = -1.2F, .fov_y = 0.7F},
                       .width = 1280,
                       .height = 720,
                       .has_grid = true,
                       .has_icons = true,
                       .colliders = VIEW_COLLIDERS_ALL,
                       .selection = &root,
                       .selection_count = 1};
    double start = seconds_on(clock);
    for (int i = 0; i < count; i++) {
        frame.camera.pivot[0] = (float)(i % DRIVER_FRAMES) / 10;
        view_poll(view);
        view_draw(view, &frame);
        glFinish();
    }
    return (seconds_on(clock) - start) / count;
}

// Only the poll that takes the change in is timed. Negative if none arrives.
static double least_drag(pc_live *live, View *view, const char *prefab, const char *address) {
    double least = INFINITY;
    for (int i = 0; i < DRAGS; i++) {
        char place[64];
        snprintf(place, sizeof place, "[%d, 1, 0]", i);
        pc_live_poll(live, view_context(view));
        pc_live_set(live, prefab, pc_asset_from_name(address), "Transform.position", place);
        for (double end = seconds_on(CLOCK_MONOTONIC) + 60;; nanosleep(&(struct timespec){0, 200000}, NULL)) {
            pc_live_poll(live, view_context(view));
            double start = seconds_on(CLOCK_MONOTONIC);
            if (start > end)
                return -1;
            if (!view_poll(view).count)
                continue;
            least = fmin(least, seconds_on(CLOCK_MONOTONIC) - start);
            break;
        }
    }
    return least;
}

int main(int count, char **arguments) {
    pc_live *live = count == 4 && !headless_open() ? pc_live_create(&(pc_live_desc){.project = arguments[1]}) : NULL;
    if (!live || pc_live_get_types(live) || !pc_live_wait(live, PATIENCE_MILLISECONDS) || !pc_live_get_types(live))
        return 1;
    View *view = live_view_create(live, pc_live_get_types(live));
    double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (!view_open(view, pc_asset_from_name(arguments[2])))
        return 1;
    double opening = seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
    mean_frame(view, 1, CLOCK_MONOTONIC);
    double whole = mean_frame(view, DRIVER_FRAMES, CLOCK_MONOTONIC);
    // With no context, libglvnd returns from every call at once.
    headless_close();
    double own = mean_frame(view, FRAMES, CLOCK_THREAD_CPUTIME_ID);
    uint32_t seen = view_counts(view).entities;
    double drag = least_drag(live, view, arguments[2], arguments[3]);
    printf("%u %.9f %.9f %.9f %.9f\n", seen, opening, whole, own, drag);
    view_destroy(view);
    pc_live_destroy(live);
    return drag < 0;
}
