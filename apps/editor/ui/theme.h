// Colours, sizes and icons.
#pragma once

#define COLOUR_GAP 0x131417ffu
#define COLOUR_BAR 0x1b1c20ffu
#define COLOUR_PANE 0x24262bffu
#define COLOUR_RAISED 0x2e3138ffu
#define COLOUR_POPUP 0x2b2d34ffu
#define COLOUR_FIELD 0x191a1effu
#define COLOUR_BUTTON 0x393c45ffu
#define COLOUR_BORDER 0x41454fffu
#define COLOUR_HOVER 0xffffff12u
#define COLOUR_SELECTED 0x2c4f82ffu
#define COLOUR_ACCENT 0x3d7fe0ffu
#define COLOUR_SHADE 0x000000a0u

#define COLOUR_TEXT 0xdfe1e6ffu
#define COLOUR_BRIGHT 0xffffffffu
#define COLOUR_LABEL 0xb0b4bdffu
#define COLOUR_FAINT 0x80858fffu

#define COLOUR_PREFAB 0x86b9ffffu
#define COLOUR_GENERATED 0x7fd1c0ffu
#define COLOUR_OVERRIDE 0x4fa3ffffu
#define COLOUR_ERROR 0xf2706bffu
#define COLOUR_WARNING 0xf0c05affu
#define COLOUR_GOOD 0x74c987ffu
#define COLOUR_X 0xec7a72ffu
#define COLOUR_Y 0x94d066ffu
#define COLOUR_Z 0x6fa8f5ffu

#define ROW_HEIGHT 22.0f
#define BAR_HEIGHT 30.0f
#define MARGIN 8.0f
#define ROUNDING 4.0f

// Font Awesome 4's.
typedef enum Icon {
    ICON_NONE,
    ICON_SEARCH = 0xf002,
    ICON_FILM = 0xf008,
    ICON_GRID = 0xf00a,
    ICON_CHECK = 0xf00c,
    ICON_CLOSE = 0xf00d,
    ICON_FILE = 0xf016,
    ICON_ROTATE = 0xf021,
    ICON_LOCK = 0xf023,
    ICON_CAMERA = 0xf03d,
    ICON_IMAGE = 0xf03e,
    ICON_MATERIAL = 0xf042,
    ICON_MOVE = 0xf047,
    ICON_PLAY = 0xf04b,
    ICON_STOP = 0xf04d,
    ICON_BACK = 0xf053,
    ICON_ONWARD = 0xf054,
    ICON_ERROR = 0xf057,
    ICON_GOOD = 0xf058,
    ICON_NOTE = 0xf05a,
    ICON_TARGET = 0xf05b,
    ICON_SCALE = 0xf065,
    ICON_PLUS = 0xf067,
    ICON_MINUS = 0xf068,
    ICON_WARNING = 0xf071,
    ICON_MAGNET = 0xf076,
    ICON_FOLDER = 0xf07b,
    ICON_COLLIDER = 0xf096,
    ICON_GLOBE = 0xf0ac,
    ICON_LINK = 0xf0c1,
    ICON_SAVE = 0xf0c7,
    ICON_TABLE = 0xf0ce,
    ICON_UNFOLDED = 0xf0d7,
    ICON_FOLDED = 0xf0da,
    ICON_UNDO = 0xf0e2,
    ICON_REDO = 0xf01e,
    ICON_TREE = 0xf0e8,
    ICON_LIGHT = 0xf0eb,
    ICON_DATA = 0xf0f6,
    ICON_ENTITY = 0xf10c,
    ICON_COMPONENT = 0xf12e,
    ICON_MORE = 0xf142,
    ICON_PREFAB = 0xf1b2,
    ICON_SCENE = 0xf1b3,
    ICON_SLIDERS = 0xf1de,
    ICON_MESH = 0xf219,
    ICON_POINTER = 0xf245
} Icon;
