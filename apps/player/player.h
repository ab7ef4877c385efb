// The player: an asset, as a game on the live link has it.
#pragma once

#include "player/live_view.h"
#include "player/talk.h"

typedef struct Player {
    PlayOrder order;
    const char *asset;
    pc_live *live;
    const pc_live_types *types;
    View *view; // Null until the watcher has cooked the asset.
} Player;

// With an OpenGL context. Opens the asset in a new view, if the types have changed. The old one stays if that fails.
// `error` is left alone unless it does.
bool player_follow_types(Player *player, char *error, size_t room);

Camera player_first_camera(const Player *player, float aspect);

// Each returns the exit status, once it has reported to the parent and destroyed the view.
int screenshot_run(Player *player);
int window_run(Player *player);
