// A game that edits its level inside its own renderer.
#include "painter.h"
#include "precast_types.h"
#include "scatter.h"

#include <stdio.h>
#include <stdlib.h>

// precast_cook defines both.
#ifndef PRECAST_COOKED_DIR
#define PRECAST_COOKED_DIR "cooked/v1/host"
#define PRECAST_COOK_OPTIONS NULL
#endif

#define LEVEL "meadow.prefab.json"

typedef struct Game {
    pc_context *context;
    pc_world *world;
    pc_editor *editor;
    pc_edit_input input;
    pc_gizmo gizmo;
    Scatter scatter;
    bool scatters;
} Game;

static void press_key(Game *game, SDL_Keycode key) {
    game->input.cancels = key == SDLK_ESCAPE;
    if (key >= SDLK_1 && key <= SDLK_4) {
        game->gizmo.kind = (pc_gizmo_kind)(key - SDLK_1);
        game->scatters = key == SDLK_4;
    } else if (key == SDLK_z) {
        pc_editor_undo(game->editor);
    } else if (key == SDLK_y) {
        pc_editor_redo(game->editor);
    } else if (key == SDLK_s && pc_editor_save(game->editor)) {
        puts("Saved.");
    }
}

static void take_event(Game *game, const SDL_Event *event) {
    pc_edit_input *input = &game->input;
    input->cancels = false;
    input->adds = SDL_GetModState() & KMOD_SHIFT;
    if (event->type == SDL_MOUSEMOTION) {
        input->pointer[0] = (float)event->motion.x;
        input->pointer[1] = (float)event->motion.y;
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        input->is_down = event->type == SDL_MOUSEBUTTONDOWN;
    } else if (event->type == SDL_KEYDOWN) {
        press_key(game, event->key.keysym.sym);
    }
}

static pc_edit_shapes edit(Game *game) {
    pc_pointer pointer = pc_editor_begin(game->editor, &game->input);
    if (game->scatters)
        scatter_tool(&game->scatter, game->editor, &pointer);
    else
        pc_editor_gizmo(game->editor, &game->gizmo);
    return pc_editor_end(game->editor);
}

// Each event is a frame for the editor, so that no quick click is lost.
static void run(Game *game, SDL_Renderer *renderer) {
    Painter painter = {renderer, .view = &game->input};
    for (SDL_Event event; SDL_WaitEvent(&event) && event.type != SDL_QUIT;) {
        take_event(game, &event);
        pc_edit_shapes shapes = edit(game);
        fputs(pc_editor_report(game->editor), stderr);
        fflush(stdout);
        if (SDL_HasEvents(SDL_QUIT, SDL_MOUSEWHEEL))
            continue;
        pc_poll(game->context, 0);
        paint_world(&painter, game->context, game->world);
        paint_shapes(&painter, shapes);
        SDL_RenderPresent(renderer);
    }
    free(painter.faces);
}

static const char *start(Game *game) {
    pc_spawn_desc level = {pc_asset_from_name(LEVEL), .host = pc_world_host(game->world)};
    pc_instance instance;
    if (pc_mount(game->context, PRECAST_COOKED_DIR) != PC_OK || pc_acquire(game->context, level.prefab) != PC_OK ||
        pc_spawn(game->context, &level, &instance) != PC_OK)
        return pc_error_message(game->context);
    return pc_editor_open(game->editor, LEVEL) ? NULL : pc_editor_report(game->editor);
}

int main(void) {
    Game game = {.context = pc_context_create(&(pc_context_desc){pc_types(), .type_count = PC_TYPES_COUNT}),
                 .input = {{1, 0, 0, 0, 0, 0.8F, 0.6F, 9, 0, -0.6F, 0.8F, 12, 0, 0, 0, 1}, 0.8F, .size = {800, 600}},
                 .scatter = {"sapling.prefab.json", .radius = 1}};
    game.world = pc_world_create(game.context);
    game.editor = pc_editor_create(&(pc_editor_desc){PRECAST_COOK_OPTIONS, .context = game.context});
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    const char *failure = start(&game);
    if (!failure && SDL_CreateWindowAndRenderer(800, 600, 0, &window, &renderer) != 0)
        failure = SDL_GetError();
    if (failure) {
        fprintf(stderr, "%s\n", failure);
    } else {
        SDL_SetWindowTitle(window, "1 move, 2 rotate, 3 scale, 4 scatter, Z undo, Y redo, S save");
        run(&game, renderer);
    }
    SDL_Quit();
    pc_editor_destroy(game.editor);
    pc_context_destroy(game.context);
    pc_world_destroy(game.world);
    return failure != NULL;
}
