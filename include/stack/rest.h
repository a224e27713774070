/* libstack-plugin-rest: declare a provider over a REST API that speaks JSON.
 *
 * Give the provider a `rest` made by STACK_REST_API, and each resource one made by STACK_REST. The
 * SDK then supplies every handler that a resource leaves out. Its pkg-config flags bring in
 * libstack-plugin and libcurl.
 *
 * Paths       A path starts with "/", lies under the provider's `url` and may have a query. In it,
 *             {NAME} stands for the escaped value of that attribute, which must not be null, empty,
 *             "." or "..". A query parameter whose whole value is a null attribute is left out.
 * Steps       A step is a method, which goes to the object's `path`, or a method and another path:
 *             "PUT" or "POST /cats".
 * Fields      A field of a reply is a key, or keys with dots between them, as in "meta.next".
 * Names       Where a member holds several names, spaces separate them. A nested attribute is
 *             written with dots, as in "keys.secret".
 * Growth      As in <stack/plugin.h>: use designated initialisers. */
#ifndef STACK_REST_H
#define STACK_REST_H

#include <stack/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The API ---- */

/* Which of the usual settings the provider block gets. Both kinds bring `url`, `headers`,
 * `ca_file`, `client_cert_file`, `client_key_file`, `proxy_url`, `timeout`, `max_retries` and
 * `allow_http`. One that the provider declares itself takes the place of the usual one. It must
 * have the same type, and be SENSITIVE if that is. */
typedef enum stack_rest_settings {
    STACK_REST_OWN_SETTINGS = 0, /* None, so the provider declares at least `url`. */
    STACK_REST_TOKEN = 1,        /* With `token`. */
    STACK_REST_PASSWORD = 2      /* With `username` and `password`, for basic authentication. */
} stack_rest_settings;

/* How the API says that an object does not exist. A wrong `url` gives 404 too, and must not make
 * Terraform forget every object, so a 404 counts only with one of these. A 410 is like a 404. */
typedef struct stack_rest_gone {
    /* Text that the body of the 404 holds, and that of a wrong path does not. */
    const char *says;
    /* A path that gives JSON whenever `url` is right, such as "/version". It is asked after each
     * 404. */
    const char *confirm;
} stack_rest_gone;

/* What joins these declarations to the SDK. A provider that does not name it links no libcurl. */
extern const struct stack_rest_hooks stack_rest_driver;

/* What all of a provider's requests share. */
typedef struct stack_rest_api {
    const struct stack_rest_hooks *driver; /* The address of stack_rest_driver. */
    stack_rest_settings settings;          /* What the provider block gets. */
    /* Where `token` goes: a header's name, and any text before the token, as in "X-API-Key:" or
     * "Authorization: token". A space comes before the token, unless the text ends in "=". The
     * default is "Authorization: Bearer". */
    const char *token_header;
    /* Lines such as "X-API-Version: 2" for every request. The list ends with NULL. */
    const char *const *headers;
    /* For each resource that has no `gone` of its own. */
    stack_rest_gone gone;
} stack_rest_api;

/* A provider's `rest`, from the members above. C++ declares the struct itself. */
#define STACK_REST_API(...) (&(const stack_rest_api){.driver = &stack_rest_driver, __VA_ARGS__})

/* ---- Resources ---- */

/* For an object that takes time. Create and update read it until it is ready, and destroy until it
 * is gone, within the resource's `timeouts`. */
typedef struct stack_rest_status {
    const char *field; /* In the object. */
    /* The field's values for an object that is ready, and for one that never will be. */
    const char *ready, *failed;
    /* The values for an object that the API still shows after it was deleted. */
    const char *gone;
} stack_rest_status;

/* Where all the objects are found. With no other paging, a Link header with rel="next" is followed.
 */
typedef struct stack_rest_list {
    /* Its placeholders are the list's filters. Any other filter is compared with the attribute of
     * the same name. */
    const char *path;
    const char *envelope; /* The field that holds the array, if the reply is not the array. */
    /* The attribute that Terraform shows for each object. The default is the import id. */
    const char *display_name;
    /* Paging by link: the field that holds the next page's URL. */
    const char *next_link;
    /* Paging by cursor: the field that holds the next cursor, and the query parameter for it. */
    const char *next_cursor, *cursor_parameter;
    /* Paging by number: the query parameter, which counts from 1 until a page is empty, and the
     * field, if there is one, that says how many pages there are. */
    const char *page_parameter, *page_count;
} stack_rest_list;

/* How the API keeps one kind of object. */
typedef struct stack_rest_resource {
    /* The object's own, such as "/cats/{id}". An import id is the values of its placeholders with
     * "/" between them. If there are several, "/" and "%" in a value are written %2F and %25. */
    const char *path;
    /* Required, unless the resource has its own handler. If it goes to `path`, the object is looked
     * for first, since one that exists would be overwritten. */
    const char *create;
    /* The defaults are "GET" and "DELETE". */
    const char *read, *destroy;
    /* PATCH sends a merge patch (RFC 7396), and another method the whole object. Without it any
     * change replaces the resource. */
    const char *update;

    /* The field that holds the object in a reply, and in a request. */
    const char *envelope, *request_envelope;
    /* Pairs such as "colour=color", for attributes that the API names otherwise. */
    const char *wire_names;
    /* A request holds each attribute that users can set, unless it is null or a placeholder of
     * `create`. These name attributes to add, and to leave out. */
    const char *also_sent, *never_sent;

    /* Required here or in the API. */
    stack_rest_gone gone;
    /* Without it, an object is ready once the API has answered. */
    stack_rest_status status;
    /* Adds a list resource, which needs an identity. */
    stack_rest_list list;
    /* Adds a data source, whose arguments are the placeholders of `path`. */
    bool data_source;
    /* The object always exists, as an account's settings do, so create takes it over. Without
     * `destroy` it is then only forgotten. */
    bool always_exists;
} stack_rest_resource;

/* A resource's `rest`, from the members above. C++ declares the struct itself. */
#define STACK_REST(...) (&(const stack_rest_resource){__VA_ARGS__})

/* ---- Declared steps ----
 * These are the handlers that the SDK supplies. To wrap a step, call it from a handler of your own.
 * A data source or list that you declare under the resource's name takes the place of the added
 * one, and gets `read` or `find` if it has none. */

/* Makes the object, and fills in `self`. From then on an error stores it as tainted. */
void stack_rest_create(stack_tf_call *call, stack_tf_value *self);
/* Fills in `self`. If the object is gone, a resource becomes null and a data source fails. */
void stack_rest_read(stack_tf_call *call, stack_tf_value *self);
/* Sends the plan, and fills in `self`. */
void stack_rest_update(stack_tf_call *call, stack_tf_value *self);
/* Deletes the object. One that is gone already is no error. */
void stack_rest_destroy(stack_tf_call *call, stack_tf_value *self);
/* Sets the placeholders of `path` from the import id. */
void stack_rest_import(stack_tf_call *call, stack_tf_value *self);
/* Adds the objects of every page that pass the filters in `self`. */
void stack_rest_find(stack_tf_call *call, stack_tf_value *self);

/* ---- Requests ---- */

/* One request of a handler's own. */
typedef struct stack_rest_request {
    const char *method;           /* The default is "GET". */
    const char *path;             /* Under the provider's `url`. */
    const stack_tf_value *values; /* An object, such as `self`, that fills the placeholders. */
    const char *body;             /* JSON, unless `headers` has a Content-Type. */
    /* More lines such as "If-Match: 7". The list ends with NULL. */
    const char *const *headers;
    /* Statuses that are no error, and are not followed or retried, such as "404 409". */
    const char *expected;
    /* The API does a POST or PATCH only once however often it arrives, so it may be repeated. */
    bool idempotent;
} stack_rest_request;

/* It lasts as long as the call. */
typedef struct stack_rest_reply {
    int status;       /* Such as 200. */
    const char *body; /* It ends in a NUL, and is "" if there is none. */
    size_t length;    /* Of the body, without that NUL. */
} stack_rest_reply;

/* Sends a request with the provider's settings, over connections that all calls share. It follows
 * redirects within the origin of `url`, and tries again after a passing failure. A POST or PATCH is
 * repeated only if it cannot have arrived, or was answered 429. Returns NULL, with an error that
 * holds no secret, for another status, for an HTML page, and if the call has already failed. It
 * needs a configured provider, so a function or a validator cannot use it. */
const stack_rest_reply *stack_rest_send(stack_tf_call *call, const stack_rest_request *request);
/* The first header of that name, in any case; or NULL. */
const char *stack_rest_header(const stack_rest_reply *reply, const char *name);

#ifdef __cplusplus
}
#endif

#endif
