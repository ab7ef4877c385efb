// What `precast play` and the player say to each other, over the channel that a child gets.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The player's arguments are the project's folder, the platform and the asset's name. Then it reads this.
typedef struct PlayOrder {
    bool is_screenshot;
    bool has_camera;
    int32_t size[2];
    double camera[6]; // Where it is, and what it looks at.
    double time;      // To play for before the screenshot.
} PlayOrder;

// A chunk that every screenshot has after its header, so that it can be told from a texture.
#define SCREENSHOT_MARK "\0\0\0\x10tEXtSoftware\0Precast\xb2\x1f\x62\xb4"
enum { SCREENSHOT_MARK_AT = 33, SCREENSHOT_MARK_SIZE = sizeof SCREENSHOT_MARK - 1 };

// Its last word. So many bytes follow: a PNG file, or why it has failed.
typedef struct PlayReport {
    bool has_failed;
    bool lacks_part; // The machine is why, and not the asset.
    uint32_t entities;
    uint32_t draws;
    uint32_t lights;
    uint64_t triangles;
    uint64_t size;
} PlayReport;
