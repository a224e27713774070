/* libstack: read an install stack's config from the Nuon control plane, and report back.
 *
 * Ownership   `_new` and out-parameters give ownership, which that type's `_free` ends. Every
 *             `_free` accepts NULL. Out-parameters come first and are NULL after a failure.
 *             A `const` result is borrowed from its handle. Arguments are copied.
 * Errors      Constructors return NULL only when memory runs out. Setters accept that NULL, and a
 *             handle remembers its first bad setting and fails every later call with it, so one
 *             check is enough. The last parameter, `error`, may be NULL.
 * Threads     Set a client up on one thread; after that any number may share it. A request
 *             belongs to one thread at a time. Configs never change and can be shared.
 * Process     The library never prints, exits or installs a signal handler. */
#ifndef STACK_STACK_H
#define STACK_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define STACK_API __attribute__((visibility("default")))
#define STACK_MUST_CHECK __attribute__((warn_unused_result))
#else
#define STACK_API
#define STACK_MUST_CHECK
#endif

/* The version of the library in use, such as "0.10.0". */
STACK_API const char *stack_version(void);

/* ---- Errors ---- */

/* Later releases may add values. Anything but STACK_OK is a failure. */
typedef enum stack_status {
    STACK_OK = 0,
    STACK_ERROR_INVALID = 1,       /* An argument or setting is wrong. */
    STACK_ERROR_AUTH = 2,          /* Credentials are missing, or were refused (401, 403). */
    STACK_ERROR_NOT_FOUND = 3,     /* 404. */
    STACK_ERROR_REFUSED = 4,       /* Another 4xx, or a redirect or URL that is not safe to use. */
    STACK_ERROR_DNS = 5,           /* The host's or proxy's name did not resolve. */
    STACK_ERROR_NETWORK = 6,       /* No connection, or it broke. */
    STACK_ERROR_TLS = 7,           /* The handshake failed, or a certificate is not trusted. */
    STACK_ERROR_TIMEOUT = 8,       /* The last attempt ran out of time. */
    STACK_ERROR_SERVER = 9,        /* Still 408, 429 or 5xx after the last attempt. */
    STACK_ERROR_BAD_RESPONSE = 10, /* Not a config: bad JSON, or a field of the wrong type. */
    STACK_ERROR_LIMIT = 11,        /* Too large, or nested too deeply. */
    STACK_ERROR_CANCELLED = 12,
    STACK_ERROR_NO_MEMORY = 13
} stack_status;

typedef struct stack_error stack_error;

/* What happened and what to do next: valid UTF-8, with no secret in it. Never NULL. */
STACK_API const char *stack_error_message(const stack_error *error);
/* The status of the last HTTP answer, or 0 if there was none. */
STACK_API int stack_error_http_status(const stack_error *error);
/* The setting ("api_url", "phone_home_id", "payload") or the path of the config field at fault,
 * or NULL. Settings are named as their setters are. */
STACK_API const char *stack_error_subject(const stack_error *error);
STACK_API void stack_error_free(stack_error *error);

/* ---- Clients: where the control plane is, and how to reach it ---- */

typedef struct stack_client stack_client;

typedef enum stack_log_level {
    STACK_LOG_DEBUG = 1,
    STACK_LOG_INFO = 2,
    STACK_LOG_WARNING = 3
} stack_log_level;

/* Runs on the thread that made the call. `message` holds no secret. */
typedef void stack_log_callback(void *context, stack_log_level level, const char *message);

/* `api_url` stops before "/v1" and may have a path prefix. If it is NULL or blank, calls fail
 * unless stack_client_use_environment supplies one. */
STACK_API stack_client *stack_client_new(const char *api_url);
/* Free a client's requests first. */
STACK_API void stack_client_free(stack_client *client);

/* In every text setter, NULL or a blank string unsets. Credentials are tried in this order:
 * token, token file, then an OIDC ID token, which needs the organisation's id. Files are read
 * again when they are needed, so they can be rotated. */
STACK_API void stack_client_set_api_token(stack_client *client, const char *token);
STACK_API void stack_client_set_api_token_file(stack_client *client, const char *path);
STACK_API void stack_client_set_org_id(stack_client *client, const char *org_id);
STACK_API void stack_client_set_oidc_token(stack_client *client, const char *id_token);
STACK_API void stack_client_set_oidc_token_file(stack_client *client, const char *path);

/* PEM certificates to trust in place of the system's. */
STACK_API void stack_client_set_ca_file(stack_client *client, const char *path);
/* A PEM client certificate, and its key if that is in another file. */
STACK_API void stack_client_set_client_cert_file(stack_client *client, const char *path);
STACK_API void stack_client_set_client_key_file(stack_client *client, const char *path);
/* A proxy for every request, loopback included. */
STACK_API void stack_client_set_proxy_url(stack_client *client, const char *url);
/* For each attempt: 1 ms to 1 hour, 10 s by default. */
STACK_API void stack_client_set_timeout_ms(stack_client *client, int64_t milliseconds);
/* Attempts after the first: 0 to 100, 4 by default. */
STACK_API void stack_client_set_max_retries(stack_client *client, int64_t retries);
STACK_API void stack_client_set_log(stack_client *client, stack_log_callback *log, void *context);

/* Fills what is still unset from the environment, as the provider and stackctl do: NUON_API_URL
 * (else the hosted control plane), the NUON_* credentials and network settings, GitHub Actions'
 * OIDC variables, the proxy variables, SSL_CERT_FILE and SSL_CERT_DIR. Call it after the
 * setters. Without it the library reads no environment variable. */
STACK_API void stack_client_use_environment(stack_client *client);

/* The base URL in force, without any user name or password in it; "" if there is none. */
STACK_API const char *stack_client_api_url(const stack_client *client);

/* Reports a bad setting now. Sends nothing. */
STACK_API STACK_MUST_CHECK stack_status stack_client_check(const stack_client *client,
                                                           stack_error **error);

/* ---- Requests: which install, and what to tell it ---- */

typedef struct stack_request stack_request;

STACK_API stack_request *stack_request_new(stack_client *client);
STACK_API void stack_request_free(stack_request *request);

/* A phone-home id selects generation 1, where it is the credential and no token is sent.
 * Otherwise the install id selects generation 2. Reports need the install id in both. */
STACK_API void stack_request_set_phone_home_id(stack_request *request, const char *id);
STACK_API void stack_request_set_install_id(stack_request *request, const char *id);

/* Generation 2: where to report; by default the install's route under the client's URL. On an
 * origin other than the client's, it must use HTTPS or loopback and be the very URL that the
 * install's config gives, which stack_phone_home then reads first. */
STACK_API void stack_request_set_phone_home_url(stack_request *request, const char *url);
/* Sent as given, even if blank. With NULL, a "phone_home_type" in the payload stays. */
STACK_API void stack_request_set_phone_home_type(stack_request *request, const char *type);
/* A JSON object, whose strings and numbers are sent as written. No bytes count as {}. */
STACK_API void stack_request_set_payload(stack_request *request, const char *json, size_t length);
/* Generation 2: one of the install's inputs to report. A repeated name takes the last value. */
STACK_API void stack_request_add_input(stack_request *request, const char *name, const char *value,
                                       size_t value_length);
/* Products to name in the User-Agent, before libstack: "name/1.0 other/2". */
STACK_API void stack_request_set_user_agent(stack_request *request, const char *products);
/* The call ends with STACK_ERROR_CANCELLED once `fd` is readable. It is never read or closed. */
STACK_API void stack_request_set_cancel_fd(stack_request *request, int fd);

typedef enum stack_report {
    STACK_REPORT_CREATE = 1,
    STACK_REPORT_UPDATE = 2,
    STACK_REPORT_DELETE = 3
} stack_report;

typedef struct stack_config stack_config;

STACK_API STACK_MUST_CHECK stack_status stack_fetch_config(stack_config **config,
                                                           stack_request *request,
                                                           stack_error **error);
STACK_API STACK_MUST_CHECK stack_status stack_phone_home(stack_request *request, stack_report kind,
                                                         stack_error **error);

/* Checks a payload without sending it. `has_inputs`, which may be NULL, says whether it has an
 * "inputs" key: a generation 2 server takes that as a change to the install's inputs. */
STACK_API STACK_MUST_CHECK stack_status stack_payload_check(bool *has_inputs, const char *json,
                                                            size_t length, stack_error **error);

/* ---- Fields: the shape of every config ---- */

typedef enum stack_kind {
    STACK_KIND_NULL = 0, /* Only values: a cloud section that the config lacks. */
    STACK_KIND_STRING = 1,
    STACK_KIND_BOOL = 2,
    STACK_KIND_INTEGER = 3,
    STACK_KIND_LIST = 4,
    STACK_KIND_MAP = 5,
    STACK_KIND_OBJECT = 6
} stack_kind;

/* Fields are static. Later releases may add some, so find them by name and not by position. */
typedef struct stack_field stack_field;

/* The object that a whole config is. */
STACK_API const stack_field *stack_field_root(void);
/* An object's members in turn, then NULL. */
STACK_API const stack_field *stack_field_member(const stack_field *object, size_t index);
/* What a list or map holds; NULL for other kinds. */
STACK_API const stack_field *stack_field_element(const stack_field *collection);
STACK_API stack_kind stack_field_kind(const stack_field *field);
/* "" for the root and for elements. */
STACK_API const char *stack_field_name(const stack_field *field);
/* Markdown. */
STACK_API const char *stack_field_description(const stack_field *field);
/* Whether this field holds a secret in every config. See also stack_value_is_sensitive. */
STACK_API bool stack_field_is_sensitive(const stack_field *field);

/* ---- Configs ---- */

/* Reads a config route's answer, {"config": {...}}, from memory. */
STACK_API STACK_MUST_CHECK stack_status stack_config_parse(stack_config **config, const char *json,
                                                           size_t length, stack_error **error);
/* Wipes the config's memory. */
STACK_API void stack_config_free(stack_config *config);

/* A node of a config. Every field is present: absent text is "", and absent collections are
 * empty. Accessors accept NULL and the wrong kind, and then give NULL, 0 or false. */
typedef struct stack_value stack_value;

STACK_API const stack_value *stack_config_root(const stack_config *config);
/* The value at a path as stack_config_pairs writes them: `gcp.region`, `custom_stacks[0].name`,
 * `install_inputs["a.b"]`. NULL if there is none. */
STACK_API const stack_value *stack_config_find(const stack_config *config, const char *path);
/* The text at a path, or NULL. */
STACK_API const char *stack_config_string(const stack_config *config, const char *path);

STACK_API stack_kind stack_value_kind(const stack_value *value);
/* Ends in a NUL, and may hold more of them; `length` may be NULL. */
STACK_API const char *stack_value_string(const stack_value *value, size_t *length);
STACK_API bool stack_value_bool(const stack_value *value);
STACK_API int64_t stack_value_integer(const stack_value *value);
/* The children of a list, a map (sorted by key) or an object (in field order). */
STACK_API size_t stack_value_count(const stack_value *value);
STACK_API const stack_value *stack_value_at(const stack_value *value, size_t index);
STACK_API const char *stack_value_key_at(const stack_value *value, size_t index, size_t *length);
STACK_API const stack_value *stack_value_get(const stack_value *value, const char *key);
/* True of text that must not be shown: secrets' values, tokens, inputs that the config names as
 * sensitive (and custom stacks' copies of them), and a phone-home URL that holds a phone-home id.
 */
STACK_API bool stack_value_is_sensitive(const stack_value *value);

/* ---- Flattening ---- */

/* Without this flag, sensitive text is withheld. */
#define STACK_SHOW_SENSITIVE 1U

/* The config as one JSON object in the shape of the provider's `stack_config`; withheld text is
 * null. Release the result with stack_string_free. */
STACK_API STACK_MUST_CHECK stack_status stack_config_to_json(char **json,
                                                             const stack_config *config,
                                                             unsigned flags, stack_error **error);
/* Wipes and frees. */
STACK_API void stack_string_free(char *text);

/* `path` lasts until the callback returns. Return false to stop early. */
typedef bool stack_pair_callback(void *context, const char *path, const stack_value *value);

/* Visits every `path = value` pair in order: scalars, null sections and empty collections.
 * Nothing is withheld here; ask stack_value_is_sensitive. */
STACK_API STACK_MUST_CHECK stack_status stack_config_pairs(const stack_config *config,
                                                           stack_pair_callback *visit,
                                                           void *context, stack_error **error);

#ifdef __cplusplus
}
#endif

#endif
