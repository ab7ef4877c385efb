#pragma once

/// Grows in the garden. @component
typedef struct Plant {
    float height; ///< In metres. @default 1 @min 0
} Plant;
