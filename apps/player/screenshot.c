#include "player/headless.h"
#include "player/parent.h"
#include "player/player.h"
#include "view/containers.h"
#include "view/gl.h"

#include <stb/stb_image_write.h>

#include <math.h>
#include <string.h>

enum { GLANCE_MILLISECONDS = 100 };
static const double FRAME_SECONDS = 1.0 / 60;

typedef LIST(char) Bytes;

// stb gives the whole file in one call.
static void keep_marked(void *user, void *bytes, int size) {
    Bytes *file = user;
    LIST_RESERVE(file, file->count = (size_t)size + SCREENSHOT_MARK_SIZE);
    memcpy(file->items + SCREENSHOT_MARK_SIZE, bytes, (size_t)size);
    memcpy(file->items, bytes, SCREENSHOT_MARK_AT);
    memcpy(file->items + SCREENSHOT_MARK_AT, SCREENSHOT_MARK, SCREENSHOT_MARK_SIZE);
}

static int report_picture(Player *player, GLuint picture) {
    int width = player->order.size[0], height = player->order.size[1];
    unsigned char *pixels = NEW(unsigned char, (size_t)width *(size_t)height * 3);
    Bytes file = {0};
    glBindTexture(GL_TEXTURE_2D, picture);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    ViewCounts counts = view_counts(player->view);
    int status =
        glGetError() == GL_NO_ERROR && stbi_write_png_to_func(keep_marked, &file, width, height, 3, pixels, 0)
            ? parent_report(
                  (PlayReport){.entities = counts.entities, counts.draws, counts.lights, counts.triangles, file.count},
                  file.items)
            : parent_report_failure(true, "cannot draw the picture", "OpenGL has failed");
    free(pixels);
    free(file.items);
    return status;
}

// The picture is framed before anything moves.
static int shoot(Player *player) {
    const PlayOrder *order = &player->order;
    char error[1024] = "the watcher has sent no types";
    while (!pc_live_wait(player->live, GLANCE_MILLISECONDS))
        if (!parent_wait(-1, 0))
            return 1;
    if (!player_follow_types(player, error, sizeof error))
        return parent_report_failure(false, player->asset, error);
    ViewFrame frame = {player_first_camera(player, (float)order->size[0] / (float)order->size[1]),
                       .width = order->size[0], .height = order->size[1]};
    view_set_playing(player->view, order->time > 0);
    for (int i = 0; i * FRAME_SECONDS < order->time; i++)
        view_advance(player->view, fmin(order->time - i * FRAME_SECONDS, FRAME_SECONDS));
    return report_picture(player, view_draw_still(player->view, &frame));
}

int screenshot_run(Player *player) {
    const char *problem = headless_open();
    if (problem)
        return parent_report_failure(true, "cannot draw", problem);
    int status = shoot(player);
    view_destroy(player->view);
    headless_close();
    return status;
}
