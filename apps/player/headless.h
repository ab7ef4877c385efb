// An OpenGL 3.3 context that needs no display.
#pragma once

// Null once it is current, and otherwise why there is none.
const char *headless_open(void);
void headless_close(void);
