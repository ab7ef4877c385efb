#include "os/web.h"

#include "os/usual.h"

#include <curl/curl.h>

enum { SLOWEST_BYTES_PER_SECOND = 10000 };

struct WebClient {
    CURL *handle;
    CURLcode (*set)(CURL *, CURLoption, ...);
    CURLcode (*get)(CURL *, CURLINFO, ...);
    CURLcode (*perform)(CURL *);
    void (*reset)(CURL *);
    void (*clean_up)(CURL *);
    const char *(*describe)(CURLcode);
};

WebClient *web_open(Arena *arena, Str *reason) {
    Library *library = os_usual_libcurl(arena, reason);
    if (!library)
        return NULL;
    WebClient *client = ARENA_NEW(arena, WebClient);
    *client = (WebClient){((CURL * (*)(void)) os_library_function(library, "curl_easy_init"))(),
                          (CURLcode(*)(CURL *, CURLoption, ...))os_library_function(library, "curl_easy_setopt"),
                          (CURLcode(*)(CURL *, CURLINFO, ...))os_library_function(library, "curl_easy_getinfo"),
                          (CURLcode(*)(CURL *))os_library_function(library, "curl_easy_perform"),
                          (void (*)(CURL *))os_library_function(library, "curl_easy_reset"),
                          (void (*)(CURL *))os_library_function(library, "curl_easy_cleanup"),
                          (const char *(*)(CURLcode))os_library_function(library, "curl_easy_strerror")};
    *reason = client->handle ? (Str){0} : STR("libcurl cannot start");
    return client->handle ? client : NULL;
}

void web_close(WebClient *client) {
    client->clean_up(client->handle);
}

typedef struct Transfer {
    Str unsent;
    Buffer received;
    size_t largest;
} Transfer;

static size_t give(char *bytes, size_t size, size_t count, void *user) {
    Transfer *transfer = user;
    Str next = str_prefix(transfer->unsent, size * count);
    memcpy(bytes, str_chars(next), next.size);
    transfer->unsent = str_skip(transfer->unsent, next.size);
    return next.size;
}

static size_t take(const char *bytes, size_t size, size_t count, void *user) {
    Transfer *transfer = user;
    if (transfer->received.size + size * count > transfer->largest)
        return 0;
    buffer_add_bytes(&transfer->received, bytes, size * count);
    return size * count;
}

static struct curl_slist *as_list(Arena *arena, const StrVec *lines, struct curl_slist *rest) {
    for (size_t i = lines->count; i-- > 0;)
        rest = arena_copy(arena, &(struct curl_slist){(char *)str_copy(arena, lines->items[i]).data, rest}, 1,
                          sizeof *rest);
    return rest;
}

static void set_text(const WebClient *client, Arena *arena, CURLoption option, Str text) {
    if (text.size)
        client->set(client->handle, option, str_copy(arena, text).data);
}

static void set_body(const WebClient *client, Arena *arena, const WebRequest *request, Transfer *transfer) {
    CURL *handle = client->handle;
    if (request->method == WEB_POST) {
        client->set(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
        client->set(handle, CURLOPT_POSTFIELDS, str_chars(request->body));
    } else if (request->method != WEB_GET) {
        client->set(handle, CURLOPT_UPLOAD, 1L);
        client->set(handle, CURLOPT_INFILESIZE_LARGE, (curl_off_t)request->body.size);
        client->set(handle, CURLOPT_READFUNCTION, give);
        client->set(handle, CURLOPT_READDATA, transfer);
    }
    set_text(client, arena, CURLOPT_MAIL_FROM, request->mail_from);
    client->set(handle, CURLOPT_MAIL_RCPT, as_list(arena, &request->mail_to, NULL));
    if (request->method != WEB_MAIL)
        return;
    // A password never travels in the clear.
    client->set(handle, CURLOPT_USE_SSL, (long)(request->user.size ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    client->set(handle, CURLOPT_SERVER_RESPONSE_TIMEOUT, request->patience);
}

WebReply web_send(WebClient *client, Arena *arena, const WebRequest *request) {
    CURL *handle = client->handle;
    Transfer transfer = {request->body, {.arena = arena}, MAX(request->largest_reply, 1 << 20)};
    WebReply reply = {0};
    client->reset(handle);
    set_text(client, arena, CURLOPT_URL, request->url);
    set_text(client, arena, CURLOPT_PROTOCOLS_STR, request->method == WEB_MAIL ? STR("smtp,smtps") : STR("http,https"));
    set_text(client, arena, CURLOPT_USERNAME, request->user);
    set_text(client, arena, CURLOPT_PASSWORD, request->password);
    set_text(client, arena, CURLOPT_AWS_SIGV4, request->aws_scope);
    set_text(client, arena, CURLOPT_CAINFO, os_variable(arena, "SSL_CERT_FILE"));
    client->set(handle, CURLOPT_HTTPHEADER, as_list(arena, &request->headers, NULL));
#ifdef _WIN32
    // A libcurl that was built with OpenSSL would otherwise trust nobody there.
    client->set(handle, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_NATIVE_CA);
#endif
    client->set(handle, CURLOPT_NOSIGNAL, 1L);
    client->set(handle, CURLOPT_CONNECTTIMEOUT, request->patience);
    client->set(handle, CURLOPT_LOW_SPEED_TIME, request->patience);
    client->set(handle, CURLOPT_LOW_SPEED_LIMIT, (long)SLOWEST_BYTES_PER_SECOND);
    client->set(handle, CURLOPT_WRITEFUNCTION, take);
    client->set(handle, CURLOPT_WRITEDATA, &transfer);
    set_body(client, arena, request, &transfer);
    CURLcode code = client->perform(handle);
    // These are how libcurl says that a mail server refused one address or one message.
    bool is_refused_mail =
        request->method == WEB_MAIL && (code == CURLE_SEND_ERROR || code == CURLE_WEIRD_SERVER_REPLY);
    if (code == CURLE_OK || is_refused_mail)
        client->get(handle, CURLINFO_RESPONSE_CODE, &reply.status);
    reply.body = buffer_text(&transfer.received);
    reply.failure = code == CURLE_OK ? (Str){0} : str_from(client->describe(code));
    return reply;
}
