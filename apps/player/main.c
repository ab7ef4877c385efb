#include "player/parent.h"
#include "player/player.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool player_follow_types(Player *player, char *error, size_t room) {
    const pc_live_types *types = pc_live_get_types(player->live);
    if (!types || types == player->types)
        return false;
    View *view = live_view_create(player->live, types);
    if (!view_open(view, pc_asset_from_name(player->asset))) {
        snprintf(error, room, "%s", view_error(view));
        view_destroy(view);
        return false;
    }
    view_destroy(player->view);
    player->view = view;
    player->types = types;
    return true;
}

Camera player_first_camera(const Player *player, float aspect) {
    Camera camera = view_whole(player->view, aspect);
    const double *from = player->order.camera, *to = from + 3;
    if (!player->order.has_camera)
        return camera;
    double level = hypot(from[0] - to[0], from[2] - to[2]);
    camera.distance = (float)hypot(level, from[1] - to[1]);
    camera.yaw = (float)atan2(from[0] - to[0], from[2] - to[2]);
    camera.pitch = (float)atan2(to[1] - from[1], level);
    for (int i = 0; i < 3; i++)
        camera.pivot[i] = (float)to[i];
    return camera;
}

int main(int count, char **arguments) {
    Player player = {0};
    if (count == 2 && strcmp(arguments[1], "--version") == 0)
        return 0;
    if (count != 4 || !parent_read_order(&player.order)) {
        fputs("Start the player with: precast play ASSET\n", stderr);
        return 2;
    }
    player.asset = arguments[3];
    player.live = pc_live_create(&(pc_live_desc){.project = arguments[1], .platform = arguments[2]});
    int status;
    if (player.live && pc_live_want(player.live, player.asset)) {
        pc_live_get_types(player.live);
        status = player.order.is_screenshot ? screenshot_run(&player) : window_run(&player);
    } else {
        status = parent_report_failure(false, "cannot start", "out of memory");
    }
    pc_live_destroy(player.live);
    return status;
}
