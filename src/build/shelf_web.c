#include "build/shelf_web.h"

#include "os/program.h"
#include "os/web.h"

#define SLOW_LOOKUP ((int64_t)1000000000)

enum { PATIENCE_SECONDS = 5, MOST_SLOW_LOOKUPS = 4 };

typedef struct WebShelf {
    Shelf shelf;
    Str base;         // Ends with a slash.
    WebRequest usual; // Has the credentials.
    VEC(WebClient *) idle;
    size_t slow_lookups; // In a row.
} WebShelf;

static Str first_of(Str text, Str otherwise) {
    return text.size ? text : otherwise;
}

static Str without_credentials(Arena *arena, Str url) {
    size_t host = str_find_text(url, STR("://")) + strlen("://");
    size_t at = str_find_last(url, '@');
    Str rest = str_skip(url, at == NOT_FOUND ? host : at + 1);
    return str_format(arena, "%.*s%.*s", host > strlen("://") ? (int)host : 0, url.data,
                      STR_ARG(str_prefix(rest, str_find(rest, '?'))));
}

static WebClient *borrow_client(WebShelf *web, Str *reason) {
    monitor_enter(web->shelf.lock);
    WebClient *client = web->idle.count ? web->idle.items[--web->idle.count] : web_open(&web->shelf.arena, reason);
    monitor_leave(web->shelf.lock);
    return client;
}

static WebReply send(WebShelf *web, Arena *arena, WebMethod method, Str key, Str body) {
    WebRequest request = web->usual;
    request.method = method;
    request.url = str_format(arena, "%.*s%.*s", STR_ARG(web->base), STR_ARG(key));
    request.body = body;
    request.headers = (StrVec){0};
    for (size_t i = 0; i < web->usual.headers.count; i++)
        VEC_PUSH(arena, &request.headers, web->usual.headers.items[i]);
    if (request.aws_scope.size)
        VEC_PUSH(arena, &request.headers,
                 str_format(arena, "x-amz-content-sha256: %.*s", STR_ARG(shelf_hash(&web->shelf, arena, body))));
    WebReply reply = {0};
    WebClient *client = borrow_client(web, &reply.failure);
    if (!client)
        return reply;
    reply = web_send(client, arena, &request);
    // S3 asks for this now and then, when it is busy.
    if (reply.status == 500 || reply.status == 503)
        reply = web_send(client, arena, &request);
    monitor_enter(web->shelf.lock);
    VEC_PUSH(&web->shelf.arena, &web->idle, client);
    monitor_leave(web->shelf.lock);
    return reply;
}

static ShelfReply judge(const WebShelf *web, Arena *arena, WebReply reply) {
    if (reply.status / 100 == 2)
        return (ShelfReply){.is_done = true};
    if (!reply.status)
        return (ShelfReply){.failure = reply.failure};
    const char *hint = reply.status != 401 && reply.status != 403 ? ""
                       : web->usual.aws_scope.size
                           ? "; check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that they may list the bucket"
                           : "; check PRECAST_CACHE_TOKEN, or PRECAST_CACHE_USER and PRECAST_CACHE_PASSWORD";
    return (ShelfReply){.failure = str_format(arena, "it answered with status %ld%s", reply.status, hint)};
}

// Asking must not cost more than most jobs do.
static void time_lookup(WebShelf *web, int64_t duration) {
    monitor_enter(web->shelf.lock);
    web->slow_lookups = duration > SLOW_LOOKUP ? web->slow_lookups + 1 : 0;
    bool is_too_slow = web->slow_lookups >= MOST_SLOW_LOOKUPS;
    monitor_leave(web->shelf.lock);
    if (is_too_slow)
        shelf_give_up(&web->shelf, STR("it takes more than a second for each answer"));
}

static ShelfReply fetch(Shelf *shelf, Arena *arena, Str key, Str *bytes) {
    WebShelf *web = (WebShelf *)shelf;
    int64_t start = os_disk()->now(os_disk());
    WebReply reply = send(web, arena, WEB_GET, key, (Str){0});
    if (reply.status && str_starts_with(key, "ac/"))
        time_lookup(web, os_disk()->now(os_disk()) - start);
    *bytes = reply.body;
    return reply.status == 404 ? (ShelfReply){0} : judge(web, arena, reply);
}

static ShelfReply store(Shelf *shelf, Arena *arena, Str key, Str bytes) {
    return judge((WebShelf *)shelf, arena, send((WebShelf *)shelf, arena, WEB_PUT, key, bytes));
}

static void close_clients(Shelf *shelf) {
    const WebShelf *web = (WebShelf *)shelf;
    for (size_t i = 0; i < web->idle.count; i++)
        web_close(web->idle.items[i]);
}

static void add_secret_header(WebShelf *web, Arena *arena, const char *start, const char *name) {
    Str value = str_trim(os_variable(arena, name));
    if (str_find(value, '\n') != NOT_FOUND || str_find(value, '\r') != NOT_FOUND)
        shelf_give_up(&web->shelf, str_format(arena, "%s has a line break in it", name));
    else if (value.size)
        VEC_PUSH(arena, &web->usual.headers, str_format(arena, "%s%.*s", start, STR_ARG(value)));
}

static Str as_folder(Arena *arena, Str url) {
    return str_format(arena, "%.*s%s", STR_ARG(url), str_ends_with(url, "/") ? "" : "/");
}

static void use_bucket(WebShelf *web, Arena *arena, Str place) {
    Str region = first_of(first_of(os_variable(arena, "AWS_REGION"), os_variable(arena, "AWS_DEFAULT_REGION")),
                          STR("us-east-1"));
    Str endpoint = first_of(first_of(os_variable(arena, "AWS_ENDPOINT_URL_S3"), os_variable(arena, "AWS_ENDPOINT_URL")),
                            str_format(arena, "https://s3.%.*s.amazonaws.com", STR_ARG(region)));
    web->base = as_folder(arena, str_format(arena, "%.*s%.*s", STR_ARG(as_folder(arena, endpoint)), STR_ARG(place)));
    web->usual.user = os_variable(arena, "AWS_ACCESS_KEY_ID");
    web->usual.password = os_variable(arena, "AWS_SECRET_ACCESS_KEY");
    if (web->usual.user.size)
        web->usual.aws_scope = str_format(arena, "aws:amz:%.*s:s3", STR_ARG(region));
    add_secret_header(web, arena, "x-amz-security-token: ", "AWS_SESSION_TOKEN");
}

static void use_server(WebShelf *web, Arena *arena, Str url) {
    web->base = as_folder(arena, url);
    web->usual.user = os_variable(arena, "PRECAST_CACHE_USER");
    web->usual.password = os_variable(arena, "PRECAST_CACHE_PASSWORD");
    VEC_PUSH(arena, &web->usual.headers, STR("Expect:"));
    add_secret_header(web, arena, "Authorization: Bearer ", "PRECAST_CACHE_TOKEN");
}

Shelf *shelf_open_web(Arena *arena, Str url) {
    WebShelf *web = ARENA_NEW(arena, WebShelf);
    web->shelf = (Shelf){fetch, store, .close = close_clients};
    web->usual = (WebRequest){.largest_reply = MAX_FILE_SIZE, .patience = PATIENCE_SECONDS};
    shelf_init(&web->shelf, arena, without_credentials(arena, url));
    Str scheme = str_prefix(url, str_find(url, ':'));
    if (str_find(url, '?') != NOT_FOUND || str_find(url, '#') != NOT_FOUND)
        shelf_give_up(&web->shelf, STR("its address may have no \"?\" or \"#\""));
    else if (str_equal_folded(scheme, STR("s3")))
        use_bucket(web, arena, str_skip(url, strlen("s3://")));
    else if (str_equal_folded(scheme, STR("http")) || str_equal_folded(scheme, STR("https")))
        use_server(web, arena, url);
    else
        shelf_give_up(&web->shelf, STR("its address must be a folder, or start with file, http, https or s3"));
    return &web->shelf;
}
