#include "pipeline/caches.h"

#include "base/path.h"
#include "build/local_cache.h"
#include "os/usual.h"

static bool is_url(Str address) {
    return str_find_text(address, STR("://")) != NOT_FOUND;
}

// Such as "user:password@host:8080/cache", which must not become a folder.
static bool lacks_scheme(Str address) {
    Str first = str_cut(&address, '/');
    size_t colon = str_find(first, ':');
    return colon != NOT_FOUND && colon > 1;
}

static Str in_full(Arena *arena, Str base, Str address) {
    if (!address.size || is_url(address))
        return str_ends_with(address, "/") && !str_ends_with(address, ":///") ? str_prefix(address, address.size - 1)
                                                                              : address;
    if (lacks_scheme(address))
        return str_format(arena, "://%.*s", STR_ARG(address));
    Str home = os_user_folder(arena, USER_HOME);
    if (str_starts_with(address, "~/") && home.size)
        return path_join(arena, home, str_skip(address, strlen("~/")));
    return path_join(arena, base, address);
}

CacheChoice cache_choice(Arena *arena, const Project *project, const PipelineOptions *options) {
    CacheChoice usual = {in_full(arena, project->root, project->settings.cache.address),
                         project->settings.cache.is_read_only};
    Str given = options->cache.address.data ? options->cache.address : os_variable(arena, "PRECAST_CACHE");
    Str read_only = os_variable(arena, "PRECAST_CACHE_READ_ONLY");
    CacheChoice choice = {given.data ? in_full(arena, os_real_path(arena, STR(".")), given) : usual.address,
                          options->cache.is_read_only};
    if (read_only.size)
        choice.is_read_only |= !str_is(read_only, "0") && !str_equal_folded(read_only, STR("false"));
    else
        choice.is_read_only |= usual.is_read_only && str_equal(choice.address, usual.address);
    return choice;
}

static void check_folder(Arena *arena, const Project *project, Shelf *shelf) {
    Str entry = project_name_of_path(arena, project, path_join(arena, shelf->label, STR("ac/0")));
    bool is_hidden = str_starts_with(entry, ".") || str_find_text(entry, STR("/.")) != NOT_FOUND;
    if (entry.size && !is_hidden && asset_kind_of(&project->settings, entry) != ASSET_FILE)
        shelf_give_up(shelf, STR("it lies among the assets, and a rule would cook its files"));
    else if (shelf->is_read_only && !looks_at(project->looks, shelf->label).info.is_folder)
        shelf_give_up(shelf, STR("there is no such folder"));
}

// Commands that write nothing do not wait for the network either.
void caches_open(Arena *arena, const Project *project, const PipelineOptions *options, Shelf **caches) {
    Str folder = local_cache_folder(arena);
    CacheChoice team = cache_choice(arena, project, options);
    caches[CACHE_LOCAL] =
        local_cache_open(arena, folder.size ? folder : path_join(arena, project->root, STR(".precast/.cache")));
    if (caches[CACHE_LOCAL])
        caches[CACHE_LOCAL]->is_read_only = options->dry;
    caches[CACHE_TEAM] =
        team.address.size && !options->dry ? shelf_open_team(arena, team.address, team.is_read_only) : NULL;
    if (caches[CACHE_TEAM] && path_is_absolute(caches[CACHE_TEAM]->label))
        check_folder(arena, project, caches[CACHE_TEAM]);
}
