/* libstack: read an install stack's config from the Nuon control plane, and report back.
 *
 * Ownership   `_new` and out-parameters give ownership, which that type's `_free` ends. Every
 *             `_free` accepts NULL. Out-parameters come first and are NULL after a failure.
 *             A `const` result is borrowed from its handle. Arguments are copied.
 * Errors      Constructors return NULL only when memory runs out. Setters accept that NULL, and a
 *             handle remembers its first bad setting and fails every later call with it, so one
 *             check is enough. Only a bad payload, stamp or value of an input or output can be
 *             replaced. The last parameter, `error`, may be NULL. Otherwise it receives an error to
 *             free, or NULL on success.
 * Text        Setters remove the white space around text, and NULL or a blank string unsets,
 *             unless a setter says otherwise. A setting may take 64 KiB.
 * Threads     Set a client up on one thread; after that any number may share it. A request
 *             belongs to one thread at a time. Configs never change and can be shared.
 * Process     The library never prints, exits or installs a signal handler.
 * Growth      The soname is libstack.so.0. Later releases may add functions, status values and
 *             config fields, and take none away. */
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

/* The version of this header, for `#if`. Earlier headers lack these, so there they count as 0.
 * Since 0.11. */
#define STACK_VERSION_MAJOR 0
#define STACK_VERSION_MINOR 12
#define STACK_VERSION_PATCH 0

/* Returns the version of the library in use, such as "0.12.0", which may be later than the
 * header's. */
STACK_API const char *stack_version(void);

/* ---- Errors ---- */

/* How a call ended. Anything but STACK_OK is a failure, and later releases may add values. */
typedef enum stack_status {
    /* The call succeeded. */
    STACK_OK = 0,
    /* An argument or a setting is wrong. */
    STACK_ERROR_INVALID = 1,
    /* Credentials are missing, or were refused with 401 or 403. */
    STACK_ERROR_AUTH = 2,
    /* The server answered 404: an id or the URL is wrong, or the token lacks permission. */
    STACK_ERROR_NOT_FOUND = 3,
    /* The server answered with another 4xx or refused a report's cloud account, or a credential
     * would go where it may not: by plain HTTP, a redirect or `phone_home_url`. */
    STACK_ERROR_REFUSED = 4,
    /* The host's or the proxy's name did not resolve. */
    STACK_ERROR_DNS = 5,
    /* The connection could not be made, or it broke. */
    STACK_ERROR_NETWORK = 6,
    /* The handshake failed, or a certificate is not trusted. */
    STACK_ERROR_TLS = 7,
    /* The last attempt ran out of time, or the request's deadline passed. */
    STACK_ERROR_TIMEOUT = 8,
    /* The server still answered 408, 429 or 5xx at the last attempt. */
    STACK_ERROR_SERVER = 9,
    /* The answer to a read or a report is an HTML page, or a config is bad JSON or has a field of
     * the wrong type. */
    STACK_ERROR_BAD_RESPONSE = 10,
    /* Something is too large or nested too deeply, or no file descriptor is free. The message gives
     * the limit. */
    STACK_ERROR_LIMIT = 11,
    /* The call was cancelled through the request's descriptor. */
    STACK_ERROR_CANCELLED = 12,
    /* An allocation failed. */
    STACK_ERROR_NO_MEMORY = 13,
    /* The report is out of date and was not sent; see stack_client_set_refuse_stale_reports.
     * Since 0.11. */
    STACK_ERROR_STALE = 14
} stack_status;

/* Returns the name of a status as this header spells it, such as "STACK_ERROR_DNS", for logs and
 * metrics. Any other number gives "unknown status". The text is static. Since 0.11. */
STACK_API const char *stack_status_name(stack_status status);

/* The details of a failure. It outlasts the request and the client, and its accessors accept
 * NULL. */
typedef struct stack_error stack_error;

/* Returns what happened and what to do next, in valid UTF-8 with no secret in it; never NULL. It
 * ends with the answer's `X-Nuon-Trace-ID`, if there was one. */
STACK_API const char *stack_error_message(const stack_error *error);

/* Returns the HTTP status of the last answer, or 0 if the last attempt got none. */
STACK_API int stack_error_http_status(const stack_error *error);

/* Returns the value of a header of that same answer, such as "Retry-After", or NULL if it had none.
 * `name` matches in any case, and of repeated headers the first is given. The value is as safe to
 * log as the message: it is cut at 500 bytes, the call's secrets in it read "[hidden]", and
 * Set-Cookie is never kept. The first 100 headers within 64 KiB are kept. Since 0.11. */
STACK_API const char *stack_error_header(const stack_error *error, const char *name);

/* Returns what is at fault, or NULL: a setting, named as its setter is ("api_url", "phone_home_id",
 * "payload"), or the path of a config field. A failed OIDC sign-in that blames no other setting
 * gives "oidc_token". */
STACK_API const char *stack_error_subject(const stack_error *error);

/* Says whether the same call may succeed later, with nothing changed. That holds for what libstack
 * retries itself: a failed name lookup or connection, a timeout, a lack of descriptors, and 408,
 * 429 and 5xx. It does not for a bad setting, a refused credential or certificate, a cancelled
 * call, or a stale report, which must be made anew. Sending again a report that may have arrived
 * sets the same outputs, but the control plane records both. Since 0.12. */
STACK_API bool stack_error_is_retryable(const stack_error *error);

/* Frees an error, and with it the text that its accessors returned. */
STACK_API void stack_error_free(stack_error *error);

/* ---- Clients ---- */

/* The settings for one control plane, and what calls to it share: connections, the trusted
 * certificates and the API token from an OIDC exchange. Keep one for the whole process, but do not
 * use it on both sides of a fork. */
typedef struct stack_client stack_client;

/* Makes a client for the control plane at `api_url`, which stops before "/v1" and may have a path
 * prefix. If that is NULL or blank, calls fail unless stack_client_use_environment supplies one. */
STACK_API stack_client *stack_client_new(const char *api_url);

/* Closes a client's connections, wipes its secrets and frees it. Free its requests first. */
STACK_API void stack_client_free(stack_client *client);

/* Fills what is still unset from the environment, as the provider and stackctl do: NUON_API_URL
 * (else the hosted control plane), the other NUON_* settings, GitHub Actions' OIDC variables, the
 * proxy variables, SSL_CERT_FILE and SSL_CERT_DIR. If a setter gave any credential, those in the
 * environment are ignored. Call it after the setters. No other function of libstack reads a
 * variable, but libcurl writes TLS session keys to the file that SSLKEYLOGFILE names unless the
 * program unsets it first, and OpenSSL has variables of its own, such as OPENSSL_CONF. */
STACK_API void stack_client_use_environment(stack_client *client);

/* Reports a bad setting now, and sends nothing. Credentials are looked at only when a call needs
 * them. */
STACK_API STACK_MUST_CHECK stack_status stack_client_check(const stack_client *client,
                                                           stack_error **error);

/* Returns the base URL in force, without any user name or password; "" if there is none. */
STACK_API const char *stack_client_api_url(const stack_client *client);

/* Says whether the text setters of clients and requests take `text` as unset, so that you can
 * refuse it first: it is NULL, or holds only white space and byte-order marks. Since 0.11. */
STACK_API bool stack_setting_is_blank(const char *text);

/* Sets a proxy for every request, loopback included. Its URL starts with http://, https://,
 * socks5:// or socks5h://, and may hold a user name and password. */
STACK_API void stack_client_set_proxy_url(stack_client *client, const char *url);

/* Sets whether a credential may cross the network in clear. By default a call to an http:// URL off
 * loopback fails with STACK_ERROR_REFUSED, and sends nothing. Since 0.12. */
STACK_API void stack_client_set_allow_http(stack_client *client, bool allow);

/* Sets how long each attempt may take, from 1 millisecond to 1 hour. The default is 10 seconds, or
 * 60 for a report once it has a connection. stack_request_set_deadline_ms limits a whole call. */
STACK_API void stack_client_set_timeout_ms(stack_client *client, int64_t milliseconds);

/* Sets how many attempts may follow the first, from 0 to 100. The default is 4. Network errors,
 * 408, 429 and 5xx are retried. */
STACK_API void stack_client_set_max_retries(stack_client *client, int64_t retries);

/* Sets whether stack_phone_home refuses a stale Create or Update, as it does by default; see
 * stack_request_set_stamp. Since 0.11. */
STACK_API void stack_client_set_refuse_stale_reports(stack_client *client, bool refuse);

/* How much a log line matters. */
typedef enum stack_log_level {
    /* Each answer. */
    STACK_LOG_DEBUG = 1,
    /* An OIDC exchange, a change of host or token, or an input that a report leaves out. */
    STACK_LOG_INFO = 2,
    /* A retry, or a report that may have arrived twice or could not be checked for being stale. */
    STACK_LOG_WARNING = 3
} stack_log_level;

/* Receives a log line, which holds no secret and lasts until it returns. It runs on the thread
 * that made the call, so it may run on several at once. */
typedef void stack_log_callback(void *context, stack_log_level level, const char *message);

/* Sets the function that receives log lines, or NULL for none. */
STACK_API void stack_client_set_log(stack_client *client, stack_log_callback *log, void *context);

/* ---- Credentials ----
 * Generation 2 needs an API token, or an OIDC ID token to exchange for one. The first source that
 * is set is used, and no other is tried if it fails: the API token, its file, its callback, the ID
 * token, its file, its callback, and then GitHub Actions. */

/* Sets the API token, which is sent as a bearer token. */
STACK_API void stack_client_set_api_token(stack_client *client, const char *token);

/* Names a file that holds the API token. It is read for each attempt and after a 401, so the token
 * can be rotated. A pipe is read once. */
STACK_API void stack_client_set_api_token_file(stack_client *client, const char *path);

/* Sets the organisation to sign in to, which every source of an OIDC ID token needs. */
STACK_API void stack_client_set_org_id(stack_client *client, const char *org_id);

/* Sets an OIDC ID token. The client keeps the API token that it buys until shortly before that
 * expires. */
STACK_API void stack_client_set_oidc_token(stack_client *client, const char *id_token);

/* Names a file that holds an OIDC ID token. It is read for each exchange and after a 401, so the
 * token can be rotated. */
STACK_API void stack_client_set_oidc_token_file(stack_client *client, const char *path);

/* Supplies a token, as from a vault or a cloud's SDK. Write it, with a NUL, to the `size` bytes at
 * `token`, which the library wipes, and return STACK_OK. It may take 64 KiB. `refused` is NULL,
 * unless the server has just answered 401 to that token; a different one then gets one more try.
 * On failure, point `*reason` at words for the message, which hold no secret and outlast the
 * return. STACK_ERROR_DNS, STACK_ERROR_NETWORK, STACK_ERROR_TIMEOUT and STACK_ERROR_SERVER are
 * retried, STACK_ERROR_CANCELLED and STACK_ERROR_NO_MEMORY end the call as they are, and any other
 * status ends it with STACK_ERROR_AUTH. The callback runs on the thread that made the call, so it
 * may run on several at once, and must make no call on the same client. The client's timeout does
 * not cover it, nor does a deadline interrupt it: bound its waits, and end them once `cancel_fd`,
 * the request's descriptor or -1, is readable. Since 0.11. */
typedef stack_status stack_token_callback(void *context, char *token, size_t size,
                                          const char *refused, int cancel_fd, const char **reason);

/* Sets the function that supplies the API token, or NULL for none. It is asked for each attempt,
 * so any caching is its own. Since 0.11. */
STACK_API void stack_client_set_api_token_callback(stack_client *client,
                                                   stack_token_callback *callback, void *context);

/* Sets the function that supplies OIDC ID tokens, or NULL for none. It is asked for each attempt
 * at an exchange. Give a new token each time, since some control planes take each only once.
 * Since 0.11. */
STACK_API void stack_client_set_oidc_token_callback(stack_client *client,
                                                    stack_token_callback *callback, void *context);

/* Returns the source of credentials that generation 2 calls use, or NULL if there is none. That is
 * a setting, named as its setter is ("api_token_file", "oidc_token_callback"), the variable that
 * stack_client_use_environment took ("NUON_API_TOKEN"), or "GitHub Actions". The text is static.
 * Since 0.11. */
STACK_API const char *stack_client_credential_source(const stack_client *client);

/* ---- Certificates ----
 * Each comes from a file or from memory, and it is an error to set both. Text from memory may take
 * 16 MiB, is wiped with the client, and wins over the variable for the file. Only NULL unsets it:
 * empty text is an error. */

/* Names a file of PEM certificates to trust in place of the system's. */
STACK_API void stack_client_set_ca_file(stack_client *client, const char *path);

/* Gives PEM certificates to trust in place of the system's. They are parsed for each new
 * connection, so prefer a file for a large bundle. Since 0.11. */
STACK_API void stack_client_set_ca_pem(stack_client *client, const char *pem, size_t length);

/* Names a file with a PEM client certificate, which may also hold its key. */
STACK_API void stack_client_set_client_cert_file(stack_client *client, const char *path);

/* Gives a PEM client certificate, which its chain and its key may follow. Since 0.11. */
STACK_API void stack_client_set_client_cert_pem(stack_client *client, const char *pem,
                                                size_t length);

/* Names a file with the client certificate's PEM key, which must not be encrypted. */
STACK_API void stack_client_set_client_key_file(stack_client *client, const char *path);

/* Gives the client certificate's PEM key, which must not be encrypted. Since 0.11. */
STACK_API void stack_client_set_client_key_pem(stack_client *client, const char *pem,
                                               size_t length);

/* ---- Requests ---- */

/* Which install to read or report on, and what to tell it. */
typedef struct stack_request stack_request;

/* Makes a request, which can be used for any number of calls. */
STACK_API stack_request *stack_request_new(stack_client *client);

/* Wipes and frees a request. The configs and errors that it gave stay valid. */
STACK_API void stack_request_free(stack_request *request);

/* Sets the phone-home id, which selects generation 1. It is the credential there, and no token is
 * sent. */
STACK_API void stack_request_set_phone_home_id(stack_request *request, const char *id);

/* Names the install. Without a phone-home id this selects generation 2. A report needs it in both
 * generations. */
STACK_API void stack_request_set_install_id(stack_request *request, const char *id);

/* Sets the products to name in the User-Agent header, before libstack/VERSION, such as
 * "name/1.0 other/2". */
STACK_API void stack_request_set_user_agent(stack_request *request, const char *products);

/* Sets an extra header, such as a gateway's key, in place of any that has the same name in any
 * case. A NULL or blank value removes it. It goes to the origin of the client's URL, OIDC exchange
 * included, and to no other host. There may be 64, each with a name of up to 256 bytes and a value
 * of up to 8 KiB of printable ASCII. A call whose URL and headers, libstack's own included, take
 * more than 64 KiB fails with STACK_ERROR_LIMIT. Values of six bytes or more are kept out of errors
 * and logs. These names are refused: Accept, Accept-Encoding, Authorization, Connection, Expect,
 * Host, Keep-Alive, TE, Trailer, Transfer-Encoding, Upgrade, User-Agent, and any that starts with
 * Content- or Proxy-. Since 0.11. */
STACK_API void stack_request_set_header(stack_request *request, const char *name,
                                        const char *value);

/* Sets how long each call with this request may take in all, counted from the call's start. That
 * covers every name lookup, token exchange, attempt and pause in it. A call that runs out of time
 * fails with STACK_ERROR_TIMEOUT and the subject "deadline_ms". One whose next retry would come too
 * late fails at once, with its last error. With 0 or less, nothing is sent. The default, INT64_MAX,
 * is no deadline. Since 0.12. */
STACK_API void stack_request_set_deadline_ms(stack_request *request, int64_t milliseconds);

/* Sets the descriptor that cancels a call, or -1 for none. The call ends with
 * STACK_ERROR_CANCELLED once `fd` is readable, and never reads or closes it. On Windows it must be
 * a SOCKET, such as a loopback UDP one that is connected to itself and is sent a byte. The call
 * leaves that non-blocking and ends any WSAEventSelect on it. */
STACK_API void stack_request_set_cancel_fd(stack_request *request, int fd);

/* ---- Reports ---- */

/* Sets where a generation 2 report goes; by default to the install's route under the client's URL.
 * On an origin other than the client's, it must use HTTPS or loopback and be the very URL that the
 * install's config gives, which stack_phone_home then reads first. */
STACK_API void stack_request_set_phone_home_url(stack_request *request, const char *url);

/* Sets the kind of stack, such as "gcp", which is sent as given, even if blank. With NULL, the
 * payload's own "phone_home_type" stays, if it has one. */
STACK_API void stack_request_set_phone_home_type(stack_request *request, const char *type);

/* Sets the payload, in place of the last one: a JSON object in UTF-8, of up to 64 MiB, whose
 * strings and numbers are sent as written. A length of 0 counts as {}. A Create or an Update
 * replaces all of the stack's outputs with it, and fails if neither it nor an output was ever set.
 * The control plane keeps a list only as text with commas, so an array directly under a key is sent
 * joined by them, and may hold only numbers, booleans and strings without a comma. */
STACK_API void stack_request_set_payload(stack_request *request, const char *json, size_t length);

/* Sets one output of every later report from this request. Its name and value are UTF-8, and are
 * sent as given; write a list with commas between its items. It replaces an earlier value and the
 * payload's key of that name, and stays when the payload is replaced. A Create or an Update still
 * replaces all of the stack's outputs, so set each one that is to be kept. A NULL value removes
 * nothing, but fails those reports until it is replaced. The names "request_type",
 * "phone_home_type", "inputs" and "install_inputs" are refused. Since 0.12. */
STACK_API void stack_request_set_output(stack_request *request, const char *name,
                                        const char *value);

/* Adds one of the install's inputs to a generation 2 report. Its name and value are UTF-8, and are
 * sent as given. If a name is repeated, the last value wins. It is sent until a Create or an
 * Update is acknowledged, and replaces a copy under the payload's "install_inputs". */
STACK_API void stack_request_add_input(stack_request *request, const char *name, const char *value,
                                       size_t value_length);

/* What happened to the stack. The control plane has no kind for a failure. */
typedef enum stack_report {
    /* It was created. */
    STACK_REPORT_CREATE = 1,
    /* It was changed. */
    STACK_REPORT_UPDATE = 2,
    /* It was destroyed. */
    STACK_REPORT_DELETE = 3
} stack_report;

/* Sends a report, and blocks until it is acknowledged, fails or is cancelled. The body is the
 * payload plus the outputs and the keys "request_type", "phone_home_type" and "inputs"; each that
 * is set replaces the payload's key of that name. The payload sets the install's inputs too: with
 * "install_inputs", and in generation 2 with an "inputs" key, which is sent until it is
 * acknowledged. An input that is null there is left out, and one that holds STACK_WITHHELD is an
 * error. A report that fails may still have arrived, and the message then says so. */
STACK_API STACK_MUST_CHECK stack_status stack_phone_home(stack_request *request, stack_report kind,
                                                         stack_error **error);

/* Gives the body that stack_phone_home would send, and calls no server. The request needs no
 * client. Release the result with stack_string_free. Since 0.12. */
STACK_API STACK_MUST_CHECK stack_status stack_report_body(char **json, const stack_request *request,
                                                          stack_report kind, stack_error **error);

/* Checks a payload for a Create or an Update without sending it. `has_inputs`, which may be NULL,
 * says whether it has an "inputs" key. */
STACK_API STACK_MUST_CHECK stack_status stack_payload_check(bool *has_inputs, const char *json,
                                                            size_t length, stack_error **error);

/* Checks a payload likewise, and says what the control plane would not store as an output: an
 * "inputs" key, which changes the install's inputs. `warning` is NULL if there is nothing to say.
 * It holds no values; release it with stack_string_free. Since 0.11. */
STACK_API STACK_MUST_CHECK stack_status stack_payload_warning(char **warning, const char *json,
                                                              size_t length, stack_error **error);

/* ---- Configs ---- */

/* A tree of values in the shape of the provider's `stack_config`, with the fields of both
 * generations. Every field is present. One that the server leaves out or sends as null is "",
 * false, 0 or empty, except that a missing `aws`, `gcp` or `azure` section is null. Where a server
 * sends only `predefined_role`, `predefined_roles` is a list of that one role. */
typedef struct stack_config stack_config;

/* Reads the install's config from the control plane, and blocks until it has arrived, fails or is
 * cancelled. Nothing is cached. The answer is parsed as by stack_config_parse, but must be
 * `{"config": {...}}`. */
STACK_API STACK_MUST_CHECK stack_status stack_fetch_config(stack_config **config,
                                                           stack_request *request,
                                                           stack_error **error);

/* Reads a config route's answer, `{"config": {...}}`, of up to 64 MiB from memory. Unknown keys are
 * ignored, field names match in any case, the last of duplicate keys wins, and ill-formed UTF-8
 * becomes U+FFFD. From 0.11 on it also reads what stack_config_to_json wrote, in that wrapper or
 * not. The same values are then sensitive, and one that was withheld is "" (see
 * stack_value_is_withheld). Without the wrapper, the JSON must still have `install_id` and
 * `sensitive_input_names`. */
STACK_API STACK_MUST_CHECK stack_status stack_config_parse(stack_config **config, const char *json,
                                                           size_t length, stack_error **error);

/* Wipes and frees a config and all of its values. */
STACK_API void stack_config_free(stack_config *config);

/* ---- Stale reports ----
 * A report marks the install's newest version as applied, and overwrites the inputs that it gives.
 * One that was made from an older config would do both wrongly. So a request can have a stamp,
 * which records what its report was made from: the version, and a salted hash of each input. */

/* Makes stack_config_stamp cover the inputs that are or hold a secret too. A hash does not protect
 * a value that can be guessed, so use it only if the stamp is kept as safely as they are. Since
 * 0.12. */
#define STACK_STAMP_SENSITIVE 1U

/* Writes a config's stamp, as one line of JSON that later releases read too. Release it with
 * stack_string_free. Since 0.12. */
STACK_API STACK_MUST_CHECK stack_status stack_config_stamp(char **stamp, const stack_config *config,
                                                           unsigned flags, stack_error **error);

/* Sets the stamp of the config that the report was made from, or NULL for none. Before a Create or
 * an Update, stack_phone_home then reads the config again. It fails with STACK_ERROR_STALE if the
 * version has moved (generation 2), or if one of the report's inputs differs there from both the
 * stamp and the report. If the token may not read the config, the report is sent unchecked. The
 * stamp follows the inputs that this request goes on to report, and a payload that is sent again is
 * compared with itself. With nothing to compare, nothing is read. Since 0.12. */
STACK_API void stack_request_set_stamp(stack_request *request, const char *stamp);

/* Sets only the version in the request's stamp. It is not sent. Blank text means that there was no
 * version yet, and NULL that versions are not compared. Since 0.11. */
STACK_API void stack_request_set_stack_version_id(stack_request *request, const char *id);

/* Sets only the inputs in the request's stamp, to those of an earlier report, for a caller that has
 * no config. `previous` can then be freed. It counts only if it is a valid request for the same
 * install, and NULL stands for a constructor's failure. An input that is "" in both reports reads
 * back as the app's default, so it is left out if the control plane has a value. Since 0.11. */
STACK_API void stack_request_set_previous_report(stack_request *request,
                                                 const stack_request *previous);

/* ---- Values ----
 * These functions accept NULL and a value of the wrong kind, and then give NULL, 0 or false. */

/* A node of a config, which lasts as long as the config. */
typedef struct stack_value stack_value;

/* What a value or a field holds. */
typedef enum stack_kind {
    /* A cloud section that the config lacks. No field has this kind. */
    STACK_KIND_NULL = 0,
    /* UTF-8 text. */
    STACK_KIND_STRING = 1,
    /* True or false. */
    STACK_KIND_BOOL = 2,
    /* A signed number of 64 bits. */
    STACK_KIND_INTEGER = 3,
    /* Items in the server's order. */
    STACK_KIND_LIST = 4,
    /* Entries whose keys are data, sorted by key. */
    STACK_KIND_MAP = 5,
    /* A fixed set of members, in the order of their fields. */
    STACK_KIND_OBJECT = 6
} stack_kind;

/* Returns the object at the top of a config's tree. */
STACK_API const stack_value *stack_config_root(const stack_config *config);

/* Returns the value at a path, such as `gcp.region` or `custom_stacks[0].name`, or NULL if there is
 * none. A key that is not an identifier is written as a JSON string in brackets:
 * `install_inputs["a.b"]`. */
STACK_API const stack_value *stack_config_find(const stack_config *config, const char *path);

/* Returns the text at a path as stack_config_find takes it, or NULL if there is no text there. */
STACK_API const char *stack_config_string(const stack_config *config, const char *path);

/* Returns a value's kind. NULL gives STACK_KIND_NULL. */
STACK_API stack_kind stack_value_kind(const stack_value *value);

/* Returns a string's text, which ends in a NUL and may hold more of them. `length` may be NULL. */
STACK_API const char *stack_value_string(const stack_value *value, size_t *length);

/* Returns a boolean's value. */
STACK_API bool stack_value_bool(const stack_value *value);

/* Returns an integer's value. */
STACK_API int64_t stack_value_integer(const stack_value *value);

/* Counts the children of a list, a map or an object. */
STACK_API size_t stack_value_count(const stack_value *value);

/* Returns a child by its position, or NULL after the last. A map's children are sorted by key, and
 * an object's are in the order of its fields. */
STACK_API const stack_value *stack_value_at(const stack_value *value, size_t index);

/* Returns the key of the child at that position in a map or an object. It ends in a NUL and may
 * hold more of them. `length` may be NULL. */
STACK_API const char *stack_value_key_at(const stack_value *value, size_t index, size_t *length);

/* Returns the child of a map or an object that has this key, or NULL. */
STACK_API const stack_value *stack_value_get(const stack_value *value, const char *key);

/* ---- Secrets ---- */

/* Says whether a value is a secret in itself: a secret's value, the runner's token, a phone-home
 * URL that holds a phone-home id, a sensitive input, or a custom stack's parameter that is bound to
 * one. If the config does not say which inputs are sensitive, as in generation 1, they all are.
 * Other text may hold a copy of a secret, so use stack_config_redact before you show any. */
STACK_API bool stack_value_is_sensitive(const stack_value *value);

/* What stands in place of a secret in other text. Since 0.12. */
#define STACK_WITHHELD "(withheld)"

/* Makes a config that holds no secret. Its sensitive values are "". In other text and in keys,
 * STACK_WITHHELD replaces each copy of one that has at least 6 bytes (16 in a name), as it is or
 * escaped for JSON or a URL, and each credential in a URL. Keys that become equal get a number.
 * `kept_inputs` names `count` inputs that are no secret, for a config that does not say; it is an
 * error if the config lacks one, or says that it is sensitive. Since 0.12. */
STACK_API STACK_MUST_CHECK stack_status stack_config_redact(stack_config **redacted,
                                                            const stack_config *config,
                                                            const char *const *kept_inputs,
                                                            size_t count, stack_error **error);

/* Says whether a secret is missing from a value or from anything in it, because the config was
 * redacted, or was read from JSON that was written without its secrets. Since 0.12. */
STACK_API bool stack_value_is_withheld(const stack_value *value);

/* ---- Flattening ---- */

/* Makes stack_config_to_json write sensitive text, which it otherwise withholds. */
#define STACK_SHOW_SENSITIVE 1U

/* Writes a config as one JSON object in the shape of the provider's `stack_config`. Unless `flags`
 * has STACK_SHOW_SENSITIVE, it is redacted first, as by stack_config_redact. A sensitive value that
 * is withheld is null. If the config has keys that this release does not know, a last member,
 * `unknown_keys`, has a digest of each, by which a review sees it change. Release the result with
 * stack_string_free. */
STACK_API STACK_MUST_CHECK stack_status stack_config_to_json(char **json,
                                                             const stack_config *config,
                                                             unsigned flags, stack_error **error);

/* Wipes and frees text that a function of this library gave. */
STACK_API void stack_string_free(char *text);

/* Receives one pair. `path` is one for stack_config_find, and lasts until the callback returns.
 * Return false to stop early. */
typedef bool stack_pair_callback(void *context, const char *path, const stack_value *value);

/* Visits every `path = value` pair in order: scalars, null sections and empty collections. Nothing
 * is withheld here, so redact a config that is to be shown. */
STACK_API STACK_MUST_CHECK stack_status stack_config_pairs(const stack_config *config,
                                                           stack_pair_callback *visit,
                                                           void *context, stack_error **error);

/* ---- Fields ---- */

/* One part of every config: its name, its kind and its meaning. One table of fields drives both the
 * parser and the provider's schema. Fields are static. Later releases may add some, so find them by
 * name and not by position. */
typedef struct stack_field stack_field;

/* Returns the field that describes a whole config, which is an object. */
STACK_API const stack_field *stack_field_root(void);

/* Returns an object's member at that position, or NULL after the last. */
STACK_API const stack_field *stack_field_member(const stack_field *object, size_t index);

/* Returns the field that describes the items of a list or a map; NULL for other kinds. */
STACK_API const stack_field *stack_field_element(const stack_field *collection);

/* Returns a field's kind. */
STACK_API stack_kind stack_field_kind(const stack_field *field);

/* Returns a field's name, which is "" for the root and for elements. */
STACK_API const char *stack_field_name(const stack_field *field);

/* Returns a field's key in the control plane's answer, which for most fields is their name.
 * Since 0.11. */
STACK_API const char *stack_field_wire_name(const stack_field *field);

/* Returns a field's description, in Markdown. */
STACK_API const char *stack_field_description(const stack_field *field);

/* Says whether a field holds a secret in every config, as `secrets`, a secret's `value` and
 * `gcp.runner_api_token` do. For the other secrets, ask stack_value_is_sensitive. */
STACK_API bool stack_field_is_sensitive(const stack_field *field);

/* ---- What a newer control plane sends ---- */

/* Sets whether the configs that this request fetches keep the answer, for stack_config_answer. They
 * do not by default, since it takes about as much memory again. Since 0.11. */
STACK_API void stack_request_set_keep_answer(stack_request *request, bool keep);

/* Returns the body of the answer that `config` was fetched from, byte for byte once any compression
 * is undone, with every secret in clear. A NUL follows it, and `length` may be NULL. It is wiped
 * with the config. The result is NULL unless stack_request_set_keep_answer asked for it.
 * Since 0.11. */
STACK_API const char *stack_config_answer(const stack_config *config, size_t *length);

/* Receives one unknown key. `path` leads to it, as in `gcp.custom_roles["a.b"].enabld`, and `key`
 * is its last step; both are the server's text, and last until the callback returns. The members
 * of `object` are the keys that are known in that place. `json` is the key's value as written,
 * which no NUL follows and which may be a secret. Return false to stop early. Since 0.11. */
typedef bool stack_unknown_key_callback(void *context, const char *path, const char *key,
                                        const stack_field *object, const char *json, size_t length);

/* Visits each key of a config that this release does not know, in the order of the text. `json` is
 * anything that stack_config_parse reads, such as the result of stack_config_answer. Known keys
 * match in any case. The search does not enter the value of an unknown key or a value of the wrong
 * type, and ignores what stands beside "config". Since 0.11. */
STACK_API STACK_MUST_CHECK stack_status stack_config_unknown_keys(const char *json, size_t length,
                                                                  stack_unknown_key_callback *visit,
                                                                  void *context,
                                                                  stack_error **error);

/* ---- Reviews ----
 * A review says what differs between two configs, and whether that grants access; or it lists the
 * access in one config, and holds it against a ceiling. docs/reference/access-rules.md has the
 * rules. All of this is since 0.12. */

/* What a review is told beside the configs. Set it up on one thread; after that any number may
 * share it. After a bad setting, every review with it fails. */
typedef struct stack_review_options stack_review_options;

/* Makes options that change nothing. */
STACK_API stack_review_options *stack_review_options_new(void);

/* Frees options. The reviews that were made with them stay valid. */
STACK_API void stack_review_options_free(stack_review_options *options);

/* Sets the most that any role may hold, as JSON of up to 16 MiB. An error's subject is the path of
 * the key at fault. */
STACK_API STACK_MUST_CHECK stack_status stack_review_options_set_ceiling(
    stack_review_options *options, const char *json, size_t length, stack_error **error);

/* Gives the documents of AWS's managed policies, as `aws iam get-account-authorization-details`
 * prints them, in up to 256 MiB. Without it, a review knows only AdministratorAccess. */
STACK_API STACK_MUST_CHECK stack_status stack_review_options_set_catalog(
    stack_review_options *options, const char *json, size_t length, stack_error **error);

/* Names something that cannot be ranked and that a person has reviewed, such as an unknown key or
 * `runner_init_script_url`. A change to it is then no new access. It never excuses a grant. */
STACK_API void stack_review_options_ignore_key(stack_review_options *options, const char *key);

/* The result, a list of rows. It never changes, and outlasts the configs. It holds no secret, but
 * an action or the name of a role is shown even if a secret has the same text. */
typedef struct stack_review stack_review;

/* Compares `after` with `before`, or lists the access in `after` if `before` is NULL. With a
 * ceiling, all that `after` holds is put to it too. `options` may be NULL. */
STACK_API STACK_MUST_CHECK stack_status stack_review_configs(stack_review **review,
                                                             const stack_config *before,
                                                             const stack_config *after,
                                                             const stack_review_options *options,
                                                             stack_error **error);

/* Wipes and frees a review, and with it the text that stack_review_get returned. */
STACK_API void stack_review_free(stack_review *review);

/* Says whether there is new access, or something over the ceiling: a row whose effect is "gained",
 * "changed" or "over". NULL gives true, so that a failed review is never a pass. */
STACK_API bool stack_review_needs_approval(const stack_review *review);

/* Counts the rows. Two configs that have none mean the same. */
STACK_API size_t stack_review_count(const stack_review *review);

/* Returns one part of a row, or NULL if it has none. `key` is "section", "effect", "role", "path",
 * "kind", "action", "remark", "risk", "old" or "new", as in the JSON. The text may hold characters
 * that steer a terminal, so print stack_review_to_text. */
STACK_API const char *stack_review_get(const stack_review *review, size_t row, const char *key);

/* How a review is written. */
typedef enum stack_review_format {
    /* Grouped by role, with the worst first, for a terminal or a log. */
    STACK_REVIEW_TABLE = 0,
    /* The same for a pull request, within 65,536 characters. */
    STACK_REVIEW_MARKDOWN = 1,
    /* Every row, each gain with an example request. */
    STACK_REVIEW_JSON = 2
} stack_review_format;

/* Writes a review as stackctl prints it. A table's lines are wrapped at `width` columns, unless
 * that is 0. Release the result with stack_string_free. */
STACK_API STACK_MUST_CHECK stack_status stack_review_to_text(char **text,
                                                             const stack_review *review,
                                                             stack_review_format format,
                                                             size_t width, stack_error **error);

#ifdef __cplusplus
}
#endif

#endif
