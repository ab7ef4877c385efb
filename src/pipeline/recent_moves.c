#include "pipeline/recent_moves.h"

#include "base/path.h"

#define MOVES_FILE STR(".precast/moves")
#define MOVES_MARK STR("Precast moves 1")
#define KEPT_FOR ((int64_t)30 * 24 * 3600 * 1000000000)

typedef struct Move {
    Str from;
    Str to;
    int64_t time;
} Move;

typedef VEC(Move) Moves;

static void transfer(Wire *wire, Moves *moves) {
    WIRE_VEC(wire, *moves);
    for (size_t i = 0; i < moves->count; i++) {
        wire_str(wire, &moves->items[i].from);
        wire_str(wire, &moves->items[i].to);
        WIRE_PLAIN(wire, moves->items[i].time);
    }
}

static Moves moves_since(Arena *arena, const Project *project, int64_t since) {
    Str sealed = {0};
    Moves all = {0};
    Moves later = {0};
    project->fs->read(project->fs, arena, path_join(arena, project->root, MOVES_FILE), &sealed);
    Wire wire = wire_loader(arena, wire_unseal(sealed, MOVES_MARK));
    transfer(&wire, &all);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].time >= since)
            VEC_PUSH(arena, &later, all.items[i]);
    return later;
}

void recent_moves_remember(Arena *arena, const Project *project, const SourceSteps *steps) {
    int64_t now = project->fs->now(project->fs);
    Moves added = {0};
    for (size_t i = 0; i < steps->count; i++)
        if (str_ends_with_folded(steps->items[i].moved_from, ".json"))
            VEC_PUSH(arena, &added, (Move){steps->items[i].moved_from, steps->items[i].path, now});
    if (!added.count)
        return;
    Moves moves = moves_since(arena, project, now - KEPT_FOR);
    for (size_t i = 0; i < added.count; i++)
        VEC_PUSH(arena, &moves, added.items[i]);
    Wire wire = wire_saver(arena);
    transfer(&wire, &moves);
    project->fs->write(project->fs, path_join(arena, project->root, MOVES_FILE), wire_seal(&wire, MOVES_MARK),
                       WRITE_QUICKLY);
}

Str recent_moves_follow(Arena *arena, const Project *project, Str file, int64_t since) {
    Moves moves = source_exists(arena, project, file) ? (Moves){0} : moves_since(arena, project, since);
    Str place = file;
    for (size_t i = 0; i < moves.count; i++)
        place = str_equal(moves.items[i].from, place) ? moves.items[i].to : place;
    return !str_equal(place, file) && source_exists(arena, project, place) ? place : (Str){0};
}
