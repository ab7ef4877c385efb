#pragma once

typedef struct Vec3 {
    float x, y, z;
} Vec3;
