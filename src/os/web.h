// HTTP and SMTP through libcurl, which is loaded on first use.
#pragma once

#include "base/str.h"

// Keeps its connection for the next request. It is for one thread at a time.
typedef struct WebClient WebClient;

// Null if libcurl cannot be loaded, and then `reason` says why.
WebClient *web_open(Arena *arena, Str *reason);
void web_close(WebClient *client);

typedef enum WebMethod { WEB_GET, WEB_PUT, WEB_POST, WEB_MAIL } WebMethod;

typedef struct WebRequest {
    WebMethod method;
    Str url; // http or https; for mail, smtp or smtps.
    StrVec headers;
    Str body;
    Str user; // With a password, for basic or SMTP authentication, or as an AWS key.
    Str password;
    Str aws_scope; // Such as "aws:amz:us-east-1:s3".
    Str mail_from;
    StrVec mail_to;
    size_t largest_reply;
    long patience; // Seconds in which it must connect, and after which it gives up on a transfer that all but stands.
} WebRequest;

typedef struct WebReply {
    long status; // Zero if there was no answer.
    Str body;
    Str failure; // Why there was none. It never has the URL or a credential.
} WebReply;

// Redirects are not followed.
WebReply web_send(WebClient *client, Arena *arena, const WebRequest *request);
