/* libstack-plugin: write a Terraform or OpenTofu provider in C.
 *
 * Declare schemas as static data, write handlers, and return stack_tf_main(...) from main.
 *
 * Handlers    They return nothing: any error that they add fails the call. They run on several
 *             threads at once, each with its own call.
 * Memory      Every value and string belongs to the call, and is wiped when the call ends. Free
 *             none of them and keep none. Arguments are copied.
 * Mistakes    A misspelt attribute, a wrong type or a failed allocation inside a function here
 *             fails the call with the attribute's path. The function then returns NULL, 0 or
 *             false. Every function here accepts a NULL value, so ask stack_tf_failed only
 *             before passing results to other code.
 * Growth      Later releases append members to the declarations, and zero always means "as
 *             before". Use designated initialisers. The library is static, so compile against the
 *             header of the release that you link. */
#ifndef STACK_PLUGIN_H
#define STACK_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Formats are C99's on Windows too, where "printf" would tell GCC that they are Microsoft's. */
#if defined(__MINGW32__) && !defined(__clang__)
#define STACK_TF_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define STACK_TF_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define STACK_TF_PRINTF(text, first)
#endif

/* ---- Handlers ---- */

/* One request from Terraform. */
typedef struct stack_tf_call stack_tf_call;
/* A tree in the shape of the schema. Null, empty and unknown are three different values. */
typedef struct stack_tf_value stack_tf_value;

/* `self` is the object being worked on; what the handler leaves in it is the result. */
typedef void stack_tf_handler(stack_tf_call *call, stack_tf_value *self);
/* Only adds diagnostics. It may run before the provider is configured, and more than once. */
typedef void stack_tf_validator(stack_tf_call *call, const stack_tf_value *value);
/* Says whether two values of one attribute mean the same. Both are wholly known and not null, and
 * they differ. It gets the whole of a collection. It must be pure, give the same answer in either
 * order, and cannot count on provider data. */
typedef bool stack_tf_comparator(stack_tf_call *call, const stack_tf_value *a,
                                 const stack_tf_value *b);
/* Calls `run(context)` once, and turns whatever escapes from it into an error on the call. */
typedef void stack_tf_guard(stack_tf_call *call, void (*run)(void *context), void *context);

/* ---- Attributes ----
 * An attribute is REQUIRED, OPTIONAL, COMPUTED, or OPTIONAL | COMPUTED, and may have any of the
 * other flags. Where a member holds several names, spaces separate them. */

/* The user must set it. */
#define STACK_TF_REQUIRED 0x001U
/* The user may set it. */
#define STACK_TF_OPTIONAL 0x002U
/* The provider sets it; with OPTIONAL, only when the user does not. */
#define STACK_TF_COMPUTED 0x004U
/* Terraform hides the value in its output. It still reaches the state. */
#define STACK_TF_SENSITIVE 0x008U
/* Create and update find the value in `self`, but it never reaches a plan or the state. It
 * cannot be a set or lie inside one. */
#define STACK_TF_WRITE_ONLY 0x010U
/* A change replaces the resource. On a computed attribute it implies KEEP. */
#define STACK_TF_REPLACE 0x020U
/* A computed value that an update keeps. Others are unknown until the update has run. */
#define STACK_TF_KEEP 0x040U
/* Part of the resource's identity, by which it can be imported and listed, and which the SDK
 * derives from the state. For top-level attributes of a primitive type, or lists of one. It implies
 * REPLACE. */
#define STACK_TF_IDENTITY 0x080U
/* Written as a block. Needs `attributes`, and takes the place of the first three flags. */
#define STACK_TF_BLOCK 0x100U
/* With BLOCK and the type "object": a block left out is an object of nulls, and not null, so
 * the defaults inside it always apply. */
#define STACK_TF_GROUP 0x200U
/* A function's last parameter, which takes any number of arguments and is read as a list. */
#define STACK_TF_VARIADIC 0x400U
/* The text must be JSON, and another spelling of the same document is no change: spacing, the
 * order of keys, escapes and the spelling of numbers do not count. For a string, or a collection of
 * strings. */
#define STACK_TF_JSON 0x800U
/* Text that differs only in the case of ASCII letters is no change. For a string, or a collection
 * of strings. */
#define STACK_TF_IGNORE_CASE 0x1000U
/* A value that the API does not echo, such as force_destroy. It keeps its value when the object
 * around it is filled from a reply that lacks it, or a handler leaves it null. A change replaces
 * the resource only with REPLACE, even without `update`, and never between an import and the first
 * update, since an import cannot read it. */
#define STACK_TF_LOCAL 0x2000U
/* Tells the elements of a list or set of objects apart, such as a key's name. An element then keeps
 * its LOCAL, KEEP and write-only values when it moves or is edited. Several form one key. It is for
 * a string, number or bool that the API echoes. */
#define STACK_TF_KEY 0x4000U
/* A string that the API answers with a mask, such as "********". Filling from JSON leaves the known
 * value that it has, and an import leaves it null. It implies LOCAL. A computed one takes the first
 * value that a create's reply shows, and implies KEEP. */
#define STACK_TF_MASKED 0x8000U

/* An argument, a result or a block. Arrays of attributes end with {0}. */
typedef struct stack_tf_attribute {
    const char *name; /* Lower-case letters, digits and underscores. */
    /* In Terraform's notation: "string", "number", "bool", "any", "map(list(string))",
     * "object({a = bool})", "tuple([string, number])". With `attributes` it is "object",
     * "list(object)", "set(object)" or "map(object)". */
    const char *type;
    unsigned flags;          /* Any of the flags above, joined with |. */
    const char *description; /* Markdown, for editors and generated documentation. */
    /* Nested attributes. */
    const struct stack_tf_attribute *attributes;
    /* JSON for the value of an OPTIONAL attribute that is not set, or that stored state lacks. A
     * string needs its own quotes. */
    const char *default_json;
    /* Names of sibling attributes, separated by spaces: as KEEP, until one of them changes. */
    const char *follows;
    /* The values that a string may take, separated by spaces. */
    const char *one_of;
    /* Runs once the configured value is wholly known, unless it is null. */
    stack_tf_validator *validate;
    /* Bounds on the size of a configured list, set or map; 0 for none. */
    unsigned min_items, max_items;
    /* What to use instead; setting the attribute then draws a warning. */
    const char *deprecated;

    /* Semantic equality, where JSON and IGNORE_CASE do not serve. Not for an attribute that has
     * `attributes`. */
    stack_tf_comparator *same;

    /* Bounds on a number, as decimal text such as "0.5"; both are allowed values. This rule and the
     * next three apply to each element of a collection. */
    const char *min, *max;
    /* Bounds on the characters in a string; 0 for none. */
    unsigned min_length, max_length;
    /* A regular expression that the whole string must match, and what it asks for in words, which
     * follow "must be". */
    const char *pattern, *pattern_words;
    /* A JSON array of the allowed values, of any type. */
    const char *one_of_json;
    /* Siblings, separated by spaces, that must not be set with this attribute, and that must be. */
    const char *conflicts_with, *also_requires;
    /* Siblings of which, this attribute included, exactly one or at least one must be set. */
    const char *exactly_one_with, *at_least_one_with;
    /* In the provider block: variables, separated by spaces, of which the first that is set gives
     * the value if the configuration does not. */
    const char *environment;
    /* A number must have no fraction, and `min` and `max` then have none. It applies to each
     * element of a collection. */
    bool whole;
} stack_tf_attribute;

/* ---- Providers ----
 * A member that is left out is zero, which means none. Each declaration has a `name`, a
 * `description` in Markdown and `attributes`, which are its schema. Its `deprecated` says what to
 * use instead, and using it then draws a warning. Its `context` is whatever its handlers should
 * get from stack_tf_context, so that one handler can serve several declarations. */

/* How long each handler may take unless the user says otherwise, such as "90s" or "1h30m". Those
 * that are set become the arguments of a `timeouts` block, where `destroy` is named "delete". Once
 * its time is up, the call is cancelled, and if it then fails the SDK adds an error that says how
 * to raise the timeout. A change to the block alone calls no `update`. */
typedef struct stack_tf_timeouts {
    const char *create, *read, *update, *destroy; /* Hours (h), minutes (m), seconds (s) and ms. */
} stack_tf_timeouts;

/* Something that Terraform creates, refreshes, changes and destroys. */
typedef struct stack_tf_resource {
    const char *name; /* In full: "cats_cat". */
    const char *description;
    const stack_tf_attribute *attributes;

    /* The only required handler. `self` is the plan: set every unknown value. After an error
     * nothing is stored, unless the handler has called stack_tf_save_partial, or the error is a
     * reply that did not wholly fit `self`. */
    stack_tf_handler *create;
    /* `self` is the state: refresh it, or stack_tf_set_null(self, NULL) if the object is gone.
     * Losing the identity, the import attribute or a required attribute is an error. Without it
     * the state is kept. */
    stack_tf_handler *read;
    /* As create; after an error the prior state stands. Without it any change replaces. */
    stack_tf_handler *update;
    /* `self` is the state, which an error keeps. Without it the object is only forgotten. */
    stack_tf_handler *destroy;

    /* Sees the whole configuration with its defaults; any part may be unknown. */
    stack_tf_validator *validate;
    /* Adjusts the SDK's plan for a create, an update or no change. It also runs while the
     * provider's configuration is unknown, when there is no provider data. */
    stack_tf_handler *plan;

    /* Makes the resource importable: the string attribute that takes the import id. `read` fills in
     * the rest. */
    const char *import_attribute;
    /* Makes it importable too: fills in enough of `self` for `read`, from stack_tf_import_id. In an
     * import by identity, the identity's attributes are already set. */
    stack_tf_handler *import_state;

    /* The schema version that is stored with the state. */
    unsigned version;
    /* Converts state of any lower version, in a single call. `self` starts with the stored
     * attributes whose name and type still fit; stack_tf_prior has them all. Without a handler,
     * one that no longer fits its type is an error. */
    stack_tf_handler *upgrade;
    /* The resource types, separated by spaces, that a `moved` block may come from. */
    const char *moves_from;
    /* Converts the state of such a type, as `upgrade` does. */
    stack_tf_handler *move;
    /* Raise it when the set of IDENTITY attributes, or one's type, changes. The SDK then derives
     * the identity anew. */
    unsigned identity_version;

    const char *deprecated;

    /* A read or an update may change the identity, so IDENTITY no longer implies REPLACE. */
    bool identity_may_change;
    /* The `timeouts` block and its defaults. */
    stack_tf_timeouts timeouts;
    const void *context;
    /* From STACK_REST in <stack/rest.h>: supplies the handlers that are left out. */
    const struct stack_rest_resource *rest;
} stack_tf_resource;

/* Something that Terraform reads in each plan. */
typedef struct stack_tf_data_source {
    const char *name;
    const char *description;
    const stack_tf_attribute *attributes;
    /* Required. `self` is the configuration with its defaults: set the computed attributes, which
     * start as null. */
    stack_tf_handler *read;
    stack_tf_validator *validate; /* As for a resource. */
    const char *deprecated;
    /* Only `read` counts. */
    stack_tf_timeouts timeouts;
    const void *context;
} stack_tf_data_source;

/* Something that is opened and closed in the plan and again in the apply, and never stored. */
typedef struct stack_tf_ephemeral {
    const char *name;
    const char *description;
    const stack_tf_attribute *attributes;
    /* Required. As a data source's `read`. */
    stack_tf_handler *open;
    /* Runs at the time that stack_tf_renew_after set, if the value is still in use. Pass it what it
     * needs through stack_tf_set_private. */
    void (*renew)(stack_tf_call *call);
    /* Runs when Terraform has finished with the value. It gets only private data, and Terraform
     * passes what `open` set, not what `renew` did. */
    void (*close)(stack_tf_call *call);
    stack_tf_validator *validate; /* As for a resource. */
    const char *deprecated;
    const void *context;
} stack_tf_ephemeral;

/* What users call as provider::TYPE::NAME(...). Its arguments are always known. */
typedef struct stack_tf_function {
    const char *name;    /* The NAME alone. */
    const char *summary; /* One line. */
    const char *description;
    /* In order. Each needs a name and a type. OPTIONAL allows a null argument. */
    const stack_tf_attribute *parameters;
    /* One attribute, of which only `type` and `attributes` count. */
    const stack_tf_attribute *result;
    /* Reads the arguments by name from stack_tf_config and sets `self`. It must be pure, and
     * has no provider data. */
    stack_tf_handler *run;
    const char *deprecated;
    const void *context;
} stack_tf_function;

/* Something to do on demand, which has no state. */
typedef struct stack_tf_action {
    const char *name;
    const char *description;
    /* None may be COMPUTED. Only a WRITE_ONLY one takes an ephemeral value. */
    const stack_tf_attribute *attributes;
    /* `self` is the configuration with its defaults, and is not stored. See stack_tf_progress. */
    stack_tf_handler *invoke;
    stack_tf_validator *validate; /* As for a resource. */
    const char *deprecated;
    const void *context;
} stack_tf_action;

/* Finds a resource's objects for `terraform query`. */
typedef struct stack_tf_list {
    /* That of a resource with an identity. */
    const char *name;
    const char *description;
    /* The filters in the list block's `config`. */
    const stack_tf_attribute *attributes;
    /* `self` is the configuration with its defaults. Call stack_tf_list_add for each object. If
     * Terraform wants whole objects, each then goes through the resource's `import_state` and
     * `read`, after `find` has returned. */
    stack_tf_handler *find;
    stack_tf_validator *validate; /* As for a resource. */
    const char *deprecated;
    const void *context;
} stack_tf_list;

/* A whole provider. Its `attributes` are those of the provider block. */
typedef struct stack_tf_provider {
    /* "HOST/NAMESPACE/TYPE", or "NAMESPACE/TYPE" for the default registries. Required. */
    const char *address;
    const char *version; /* What -version prints. */
    const char *description;
    const stack_tf_attribute *attributes;
    /* What a module may put in its provider_meta block. */
    const stack_tf_attribute *meta_attributes;

    /* Each list ends with NULL. */
    const stack_tf_resource *const *resources;
    const stack_tf_data_source *const *data_sources;
    const stack_tf_ephemeral *const *ephemerals;
    const stack_tf_function *const *functions;

    /* Sees the provider block with its defaults; any part may be unknown. */
    stack_tf_validator *validate;
    /* Returns the provider data, which all handlers share. It runs only with a wholly known
     * configuration. Until there is one, calls are deferred where Terraform allows it; else a
     * refresh keeps the state, and a data source, ephemeral resource or import is an error. */
    void *(*configure)(stack_tf_call *call, const stack_tf_value *config);
    /* Releases provider data that is not NULL, after the last call. */
    void (*release)(void *data);

    /* Each list ends with NULL. */
    const stack_tf_action *const *actions;
    const stack_tf_list *const *lists;
    /* Runs around every handler, for a language with exceptions. <stack/plugin.hpp> sets it. */
    stack_tf_guard *guard;
    /* From STACK_REST_API in <stack/rest.h>, for a provider over a REST API. */
    const struct stack_rest_api *rest;
} stack_tf_provider;

/* Checks the declarations, serves Terraform and returns the exit status for main. It takes the
 * flags -debug, -schema, -version and -help. It handles the process's signals, but blocks and
 * ignores none, so a program that a handler starts gets them as usual. */
int stack_tf_main(const stack_tf_provider *provider, int argc, char **argv);

/* ---- Reading values ----
 * `name` picks an attribute of an object or a key of a map; NULL means the value itself. What
 * lies inside a null value reads as null, and inside an unknown one as unknown. Null and unknown
 * values give NULL, 0 or false. */

/* What a value is. */
typedef enum stack_tf_kind {
    STACK_TF_NULL = 0,
    STACK_TF_UNKNOWN = 1,
    STACK_TF_STRING = 2,
    STACK_TF_NUMBER = 3,
    STACK_TF_BOOL = 4,
    STACK_TF_LIST = 5,
    STACK_TF_SET = 6,
    STACK_TF_MAP = 7,
    STACK_TF_OBJECT = 8,
    STACK_TF_TUPLE = 9
} stack_tf_kind;

/* The child of that name; NULL for a key that a map lacks. */
const stack_tf_value *stack_tf_get(const stack_tf_value *value, const char *name);
/* Null and unknown are kinds of their own, whatever the declared type. */
stack_tf_kind stack_tf_kind_of(const stack_tf_value *value, const char *name);
/* Whether the value is null. An unknown value is not. */
bool stack_tf_is_null(const stack_tf_value *value, const char *name);
/* False if the value, or anything inside it, is unknown. */
bool stack_tf_is_known(const stack_tf_value *value, const char *name);

/* The text: valid UTF-8 that ends in a NUL and may hold more of them. */
const char *stack_tf_string(const stack_tf_value *value, const char *name);
/* The bytes in a string, or the children of a collection, tuple or object. */
size_t stack_tf_length(const stack_tf_value *value, const char *name);
/* The value of a bool. */
bool stack_tf_bool(const stack_tf_value *value, const char *name);
/* A whole number. A fraction, or a number that does not fit, is an error that points at it. */
int64_t stack_tf_int(const stack_tf_value *value, const char *name);
/* The nearest double. A number out of its range is an error that points at it. */
double stack_tf_double(const stack_tf_value *value, const char *name);
/* Any wholly known value as JSON, with numbers exact to the last digit. */
const char *stack_tf_json(const stack_tf_value *value, const char *name);

/* A child by position; maps and objects are sorted by key. */
const stack_tf_value *stack_tf_at(const stack_tf_value *value, size_t index);
/* The key or attribute name under which `child` stands, or NULL; `length` may be NULL. */
const char *stack_tf_key(const stack_tf_value *child, size_t *length);
/* Whether they are the same, byte for byte. Sets are compared without order. An unknown value
 * equals nothing. */
bool stack_tf_equal(const stack_tf_value *a, const stack_tf_value *b);

/* ---- Writing values ----
 * Writing inside a null or unknown object or collection makes it an empty one first, and a new
 * name adds a key to a map. A value of type "any" takes the type of what is written: a new
 * name makes it an object or adds an attribute, and stack_tf_append makes it a tuple or adds an
 * element. To build one afresh, set it to null first. */

/* Sets text, which must be valid UTF-8. NULL text sets null. */
void stack_tf_set_string(stack_tf_value *value, const char *name, const char *text);
/* Sets valid UTF-8 of that length, which may hold NUL. */
void stack_tf_set_text(stack_tf_value *value, const char *name, const char *text, size_t length);
/* Sets text from a source that may not be UTF-8, with U+FFFD in place of what is not. */
void stack_tf_set_lossy_text(stack_tf_value *value, const char *name, const char *bytes,
                             size_t length);
/* Sets a bool. */
void stack_tf_set_bool(stack_tf_value *value, const char *name, bool truth);
/* Sets a whole number. */
void stack_tf_set_int(stack_tf_value *value, const char *name, int64_t number);
/* Sets a finite number. If that is the nearest double to the number already there, the latter stays
 * with all its digits. */
void stack_tf_set_double(stack_tf_value *value, const char *name, double number);
/* Sets any value from JSON, such as an API's reply. Extra keys are ignored, and missing attributes
 * become null. But write-only, LOCAL and MASKED values stay, and an empty value keeps its planned
 * or stored form. Strings, numbers and bools convert as in Terraform. What does not fit is an
 * error, and the rest is still set. Pointers into the value stay good. NULL text sets an attribute
 * to null; for a whole object it changes nothing, and fails the call. */
void stack_tf_set_json(stack_tf_value *value, const char *name, const char *json);
/* Sets a deep copy of a value of the same shape. */
void stack_tf_set_value(stack_tf_value *value, const char *name, const stack_tf_value *source);
/* Sets null. */
void stack_tf_set_null(stack_tf_value *value, const char *name);
/* Sets unknown, which only a plan may hold. */
void stack_tf_set_unknown(stack_tf_value *value, const char *name);
/* Sets a collection with no elements, or an object or tuple of nulls. */
void stack_tf_set_empty(stack_tf_value *value, const char *name);
/* Makes room for `count` elements in a known list, set or map, so that filling a large one takes
 * less memory. It changes no value, and does nothing to other kinds. */
void stack_tf_reserve(stack_tf_value *value, const char *name, size_t count);

/* A child to write to: by name, by a key that may hold NUL, or by position. */
stack_tf_value *stack_tf_edit(stack_tf_value *value, const char *name);
stack_tf_value *stack_tf_edit_key(stack_tf_value *value, const char *key, size_t length);
stack_tf_value *stack_tf_edit_at(stack_tf_value *value, size_t index);
/* A new null element at the end of a list or set, or of a tuple of type "any". */
stack_tf_value *stack_tf_append(stack_tf_value *value, const char *name);

/* ---- Diagnostics and logs ---- */

/* Fails the call. `at`, which may be NULL, is the value to point at in the user's configuration.
 * Text is made printable, so it can come from a server or a child process, and is cut at 64 KiB.
 * The values of SENSITIVE and WRITE_ONLY attributes, the provider's too, are taken out of it if
 * they have six bytes or more. */
void stack_tf_error(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                    const char *detail_format, ...) STACK_TF_PRINTF(4, 5);
/* Adds a warning in the same way, without failing the call. */
void stack_tf_warning(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                      const char *detail_format, ...) STACK_TF_PRINTF(4, 5);
/* Whether the call has an error. Ask before doing something that cannot be undone. */
bool stack_tf_failed(const stack_tf_call *call);

/* The levels of TF_LOG. */
typedef enum stack_tf_log_level {
    STACK_TF_LOG_TRACE = 1,
    STACK_TF_LOG_DEBUG = 2,
    STACK_TF_LOG_INFO = 3,
    STACK_TF_LOG_WARNING = 4,
    STACK_TF_LOG_ERROR = 5
} stack_tf_log_level;

/* A line in Terraform's log (TF_LOG), cut at 8 KiB. It loses the secrets of `call`, as an error
 * does. `call` may be NULL, and must be NULL on a thread other than the handler's. */
void stack_tf_log(const stack_tf_call *call, stack_tf_log_level level, const char *format, ...)
    STACK_TF_PRINTF(3, 4);

/* ---- The call ---- */

/* What `configure` returned. */
void *stack_tf_provider_data(const stack_tf_call *call);
/* The `context` of the declaration that the call is for. */
const void *stack_tf_context(const stack_tf_call *call);
/* The provider block with its defaults; unknown before the provider is configured. */
const stack_tf_value *stack_tf_provider_config(stack_tf_call *call);
/* The module's provider_meta block, or NULL. */
const stack_tf_value *stack_tf_provider_meta(const stack_tf_call *call);
/* The configuration as written, without defaults, or a function's arguments. NULL in a refresh or a
 * destroy. */
const stack_tf_value *stack_tf_config(const stack_tf_call *call);
/* The state before this call; null before a create. In `upgrade` and `move` its types are those
 * of the stored JSON, where a missing attribute reads as null. */
const stack_tf_value *stack_tf_prior(const stack_tf_call *call);
/* In `upgrade` and `move`: the schema version and resource type that the state was stored under. */
int64_t stack_tf_prior_version(const stack_tf_call *call);
const char *stack_tf_prior_type(const stack_tf_call *call);
/* In `import_state`: the id, or NULL for an import by identity. */
const char *stack_tf_import_id(const stack_tf_call *call);

/* In `plan`, `create` and `update`: whether a part of `self` differs from the state before. An
 * unknown value does, and so does a write-only one that is set, except in `plan`, where it is null.
 * A part of a set's element needs a KEY. */
bool stack_tf_changed(stack_tf_call *call, const stack_tf_value *value, const char *name);
/* For a wholly known set in `self`: a set of the elements that the state before lacks, and of those
 * that only it has. A null set counts as empty. */
const stack_tf_value *stack_tf_added(stack_tf_call *call, const stack_tf_value *value,
                                     const char *name);
const stack_tf_value *stack_tf_removed(stack_tf_call *call, const stack_tf_value *value,
                                       const char *name);

/* Bytes that Terraform keeps for the provider beside an object. They end in an extra NUL; `length`
 * may be NULL. The `destroy` that replaces a tainted object gets none. */
const char *stack_tf_private(const stack_tf_call *call, size_t *length);
/* Replaces those bytes, which stay until they are set again. A resource's are hidden from users,
 * but stored in the state. */
void stack_tf_set_private(stack_tf_call *call, const void *bytes, size_t length);

/* In `plan`: the change to `value`, a part of `self`, replaces the resource. */
void stack_tf_require_replace(stack_tf_call *call, const stack_tf_value *value);
/* In `create` or `update`: store `self` even if the call fails, with null for what is unknown.
 * Terraform marks a half-made object as tainted. One with no identity is never stored. */
void stack_tf_save_partial(stack_tf_call *call);
/* Puts the work off until a later plan, and returns true, if Terraform allows that now. */
bool stack_tf_defer(stack_tf_call *call);
/* In `open` and `renew`: when to call `renew`. */
void stack_tf_renew_after(stack_tf_call *call, unsigned seconds);
/* In an action's `invoke`: a line that Terraform shows at once, made printable and cut at 8 KiB. It
 * waits while Terraform is far behind. In another handler the line goes to the log. It loses
 * secrets as an error does. */
void stack_tf_progress(stack_tf_call *call, const char *format, ...) STACK_TF_PRINTF(2, 3);
/* In a list's `find`: a new object of the resource, in which to set at least the identity. The
 * display name, which may be NULL, is made printable and cut at 1 KiB. Returns NULL when Terraform
 * wants no more, or the call has failed or been cancelled. */
stack_tf_value *stack_tf_list_add(stack_tf_call *call, const char *display_name);

/* Becomes readable when the user interrupts, Terraform goes away or the call's timeout passes. Poll
 * it; never read it. On Windows it is a SOCKET, for select or WSAPoll. */
int stack_tf_cancel_fd(stack_tf_call *call);
/* Waits up to `milliseconds` (0 only looks), and says whether the call has been cancelled. */
bool stack_tf_cancelled(stack_tf_call *call, unsigned milliseconds);

/* Looks at the object once, and says whether the wait is over. */
typedef bool stack_tf_probe(stack_tf_call *call, void *context);
/* Calls `ready` with `context`, such as `self` or a connection, until it returns true, with pauses
 * that double from 0.1 s to 10 s, each cut at random by up to half. False, with an error, if the
 * call has failed, or is cancelled or out of time. In a call that has no timeout it gives up after
 * 20 minutes. `what` follows "waiting for". */
bool stack_tf_wait(stack_tf_call *call, stack_tf_probe *ready, void *context, const char *what);

/* Zeroed memory, and formatted text, that last as long as the call. NULL only after a failure. */
void *stack_tf_alloc(stack_tf_call *call, size_t size);
const char *stack_tf_format(stack_tf_call *call, const char *format, ...) STACK_TF_PRINTF(2, 3);
/* A JSON document, such as an API's list of objects, as a value to read. An array is a tuple, and
 * an object's missing attribute reads as null. NULL text gives NULL, and text that is not JSON is
 * an error. */
const stack_tf_value *stack_tf_parse_json(stack_tf_call *call, const char *json);
/* Returns `handle`, and passes it to `release` when the call ends, the latest first. NULL is left
 * alone. If memory runs out, it releases the handle now and returns NULL. */
void *stack_tf_own(stack_tf_call *call, void *handle, void (*release)(void *handle));

#ifdef __cplusplus
}
#endif

#endif
