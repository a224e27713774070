/* libstack-plugin: write a Terraform or OpenTofu provider in C.
 *
 * Declare schemas as static data, write handlers, and return stack_tf_main(...) from main.
 *
 * Handlers    return nothing: any error that they add fails the call. They run on several threads
 *             at once, each with its own call.
 * Memory      Every value and string belongs to the call, and is wiped when the call ends. Free
 *             none of them and keep none. Arguments are copied.
 * Mistakes    A misspelt attribute, a wrong type or a failed allocation inside a function here
 *             fails the call with the attribute's path. The function then returns NULL, 0 or
 *             false. Every function here accepts a NULL value, so ask stack_tf_failed only
 *             before passing results to other code.
 * Growth      Later releases append members to the declarations, and zero always means "as
 *             before". Use designated initialisers, and build all files against one header. */
#ifndef STACK_PLUGIN_H
#define STACK_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define STACK_TF_API __attribute__((visibility("default")))
#define STACK_TF_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define STACK_TF_API
#define STACK_TF_PRINTF(text, first)
#endif

/* Counts the layouts that the declarations have had. */
#define STACK_TF_REVISION 1U

typedef struct stack_tf_call stack_tf_call;
typedef struct stack_tf_value stack_tf_value;

/* `self` is the object being worked on; what the handler leaves in it is the result. */
typedef void stack_tf_handler(stack_tf_call *call, stack_tf_value *self);
/* Only adds diagnostics. It may run before the provider is configured, and more than once. */
typedef void stack_tf_validator(stack_tf_call *call, const stack_tf_value *value);

/* ---- Declarations ---- */

/* An attribute is REQUIRED, OPTIONAL, COMPUTED, or OPTIONAL | COMPUTED. */
#define STACK_TF_REQUIRED 0x001U
#define STACK_TF_OPTIONAL 0x002U
#define STACK_TF_COMPUTED 0x004U
/* Terraform hides the value in its output. It still reaches the state. */
#define STACK_TF_SENSITIVE 0x008U
/* Create and update find the value in `self`, but it never reaches a plan or the state. */
#define STACK_TF_WRITE_ONLY 0x010U
/* A change replaces the resource. On a computed attribute it implies KEEP. */
#define STACK_TF_REPLACE 0x020U
/* A computed value that an update keeps. Others are unknown until the update has run. */
#define STACK_TF_KEEP 0x040U
/* Part of the resource's identity, which the SDK derives from the state. For top-level
 * attributes of a primitive type, or lists of one. It implies REPLACE. */
#define STACK_TF_IDENTITY 0x080U
/* Written as a block. Needs `attributes`, and takes the place of the first three flags. */
#define STACK_TF_BLOCK 0x100U
/* With BLOCK and the type "object": a block left out is an object of nulls, and not null. */
#define STACK_TF_GROUP 0x200U
/* A function's last parameter, which takes any number of arguments and is read as a list. */
#define STACK_TF_VARIADIC 0x400U

/* Arrays of attributes end with {0}. */
typedef struct stack_tf_attribute {
    const char *name;
    /* In Terraform's notation: "string", "number", "bool", "any", "map(list(string))",
     * "object({a = bool})", "tuple([string, number])". With `attributes` it is "object",
     * "list(object)", "set(object)" or "map(object)". */
    const char *type;
    unsigned flags;
    const char *description; /* Markdown. */
    const struct stack_tf_attribute *attributes;
    /* JSON for the value of an OPTIONAL attribute that is not set, or that stored state lacks. */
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
} stack_tf_attribute;

typedef struct stack_tf_resource {
    const char *name; /* In full: "cats_cat". */
    const char *description;
    const stack_tf_attribute *attributes;

    /* `self` is the plan: set every unknown value. After an error nothing is stored, unless
     * the handler has called stack_tf_save_partial. */
    stack_tf_handler *create;
    /* `self` is the state: refresh it, or stack_tf_set_null(self, NULL) if the object is gone.
     * Without it the state is kept. */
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

    /* Either makes the resource importable: the string attribute that takes the import id, or a
     * handler that fills in enough for `read`. By identity, those attributes are already set. */
    const char *import_attribute;
    stack_tf_handler *import_state;

    /* `upgrade` runs for state stored under a lower `version`, and `move` for a `moved` block
     * from one of the types in `moves_from` (separated by spaces). `self` starts with the stored
     * attributes whose name and type still fit; stack_tf_prior has them all. Without a handler,
     * one that no longer fits its type is an error. */
    unsigned version;
    stack_tf_handler *upgrade;
    const char *moves_from;
    stack_tf_handler *move;
    /* Raise it when the set of IDENTITY attributes, or one's type, changes. */
    unsigned identity_version;

    const char *deprecated;
} stack_tf_resource;

typedef struct stack_tf_data_source {
    const char *name;
    const char *description;
    const stack_tf_attribute *attributes;
    /* `self` is the configuration with its defaults: set the computed attributes. */
    stack_tf_handler *read;
    stack_tf_validator *validate;
    const char *deprecated;
} stack_tf_data_source;

typedef struct stack_tf_ephemeral {
    const char *name;
    const char *description;
    const stack_tf_attribute *attributes;
    /* As a data source's read. */
    stack_tf_handler *open;
    /* Terraform gives these two only the private data. See stack_tf_renew_after. */
    void (*renew)(stack_tf_call *call);
    void (*close)(stack_tf_call *call);
    stack_tf_validator *validate;
    const char *deprecated;
} stack_tf_ephemeral;

typedef struct stack_tf_function {
    const char *name;
    const char *summary;
    const char *description;
    /* Each needs a name and a type. OPTIONAL allows a null argument. */
    const stack_tf_attribute *parameters;
    /* One attribute, of which only `type` and `attributes` count. */
    const stack_tf_attribute *result;
    /* Reads the arguments by name from stack_tf_config and sets `self`. It must be pure, and
     * has no provider data. */
    stack_tf_handler *run;
    const char *deprecated;
} stack_tf_function;

typedef struct stack_tf_provider {
    /* "HOST/NAMESPACE/TYPE", or "NAMESPACE/TYPE" for the default registries. */
    const char *address;
    const char *version;
    const char *description;
    const stack_tf_attribute *attributes;
    /* What a module may put in its provider_meta block. */
    const stack_tf_attribute *meta_attributes;

    /* Each list ends with NULL. */
    const stack_tf_resource *const *resources;
    const stack_tf_data_source *const *data_sources;
    const stack_tf_ephemeral *const *ephemerals;
    const stack_tf_function *const *functions;

    stack_tf_validator *validate;
    /* Returns the provider data, which all handlers share. It runs only with a wholly known
     * configuration. Until there is one, calls are deferred where Terraform allows it; else a
     * refresh keeps the state, and a data source, ephemeral resource or import is an error. */
    void *(*configure)(stack_tf_call *call, const stack_tf_value *config);
    /* Releases provider data that is not NULL, after the last call. */
    void (*release)(void *data);
} stack_tf_provider;

/* Checks the declarations, serves Terraform and returns the exit status. It takes the flags
 * -debug, -schema, -version and -help, and handles the process's signals. */
#define stack_tf_main(provider, argc, argv) stack_tf_serve(provider, STACK_TF_REVISION, argc, argv)
STACK_TF_API int stack_tf_serve(const stack_tf_provider *provider, unsigned revision, int argc,
                                char **argv);

/* ---- Reading values ----
 * `name` picks an attribute of an object or a key of a map; NULL means the value itself. What
 * lies inside a null value reads as null, and inside an unknown one as unknown. Null and unknown
 * values give NULL, 0 or false. */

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

/* NULL for a key that a map lacks. */
STACK_TF_API const stack_tf_value *stack_tf_get(const stack_tf_value *value, const char *name);
STACK_TF_API stack_tf_kind stack_tf_kind_of(const stack_tf_value *value, const char *name);
/* An unknown value is not null. */
STACK_TF_API bool stack_tf_is_null(const stack_tf_value *value, const char *name);
/* False if the value, or anything inside it, is unknown. */
STACK_TF_API bool stack_tf_is_known(const stack_tf_value *value, const char *name);

/* Valid UTF-8 that ends in a NUL and may hold more of them. */
STACK_TF_API const char *stack_tf_string(const stack_tf_value *value, const char *name);
/* The bytes in a string, or the children of a collection, tuple or object. */
STACK_TF_API size_t stack_tf_length(const stack_tf_value *value, const char *name);
STACK_TF_API bool stack_tf_bool(const stack_tf_value *value, const char *name);
/* A number that does not fit the result is an error that points at it. */
STACK_TF_API int64_t stack_tf_int(const stack_tf_value *value, const char *name);
STACK_TF_API double stack_tf_double(const stack_tf_value *value, const char *name);
/* Any wholly known value as JSON, with numbers exact to the last digit. */
STACK_TF_API const char *stack_tf_json(const stack_tf_value *value, const char *name);

/* A child by position; maps and objects are sorted by key. */
STACK_TF_API const stack_tf_value *stack_tf_at(const stack_tf_value *value, size_t index);
/* The key or attribute name under which `child` stands, or NULL; `length` may be NULL. */
STACK_TF_API const char *stack_tf_key(const stack_tf_value *child, size_t *length);
/* Sets are compared without order. An unknown value equals nothing. */
STACK_TF_API bool stack_tf_equal(const stack_tf_value *a, const stack_tf_value *b);

/* ---- Writing values ----
 * Writing inside a null or unknown object or collection makes it an empty one first, and a new
 * name adds a key to a map. A value of type "any" takes the type of what is written; give it
 * a collection with stack_tf_set_json or stack_tf_set_value. */

/* NULL text sets null. Text must be valid UTF-8. */
STACK_TF_API void stack_tf_set_string(stack_tf_value *value, const char *name, const char *text);
STACK_TF_API void stack_tf_set_text(stack_tf_value *value, const char *name, const char *text,
                                    size_t length);
STACK_TF_API void stack_tf_set_bool(stack_tf_value *value, const char *name, bool truth);
STACK_TF_API void stack_tf_set_int(stack_tf_value *value, const char *name, int64_t number);
STACK_TF_API void stack_tf_set_double(stack_tf_value *value, const char *name, double number);
/* Any value, from JSON. An object's missing attributes become null and extra keys are ignored. */
STACK_TF_API void stack_tf_set_json(stack_tf_value *value, const char *name, const char *json);
/* A deep copy of a value of the same shape. */
STACK_TF_API void stack_tf_set_value(stack_tf_value *value, const char *name,
                                     const stack_tf_value *source);
STACK_TF_API void stack_tf_set_null(stack_tf_value *value, const char *name);
/* Only a plan may hold unknown values. */
STACK_TF_API void stack_tf_set_unknown(stack_tf_value *value, const char *name);
/* A collection with no elements, or an object or tuple of nulls. */
STACK_TF_API void stack_tf_set_empty(stack_tf_value *value, const char *name);

/* A child to write to: by name, by a key that may hold NUL, or by position. */
STACK_TF_API stack_tf_value *stack_tf_edit(stack_tf_value *value, const char *name);
STACK_TF_API stack_tf_value *stack_tf_edit_key(stack_tf_value *value, const char *key,
                                               size_t length);
STACK_TF_API stack_tf_value *stack_tf_edit_at(stack_tf_value *value, size_t index);
/* A new null element at the end of a list or set. */
STACK_TF_API stack_tf_value *stack_tf_append(stack_tf_value *value, const char *name);

/* ---- Diagnostics and logs ---- */

/* `at`, which may be NULL, is the value to point at in the user's configuration. Text is made
 * printable, and cut at 64 KiB. */
STACK_TF_API void stack_tf_error(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                                 const char *detail_format, ...) STACK_TF_PRINTF(4, 5);
STACK_TF_API void stack_tf_warning(stack_tf_call *call, const stack_tf_value *at,
                                   const char *summary, const char *detail_format, ...)
    STACK_TF_PRINTF(4, 5);
/* Whether the call has an error. Ask before doing something that cannot be undone. */
STACK_TF_API bool stack_tf_failed(const stack_tf_call *call);

typedef enum stack_tf_log_level {
    STACK_TF_LOG_TRACE = 1,
    STACK_TF_LOG_DEBUG = 2,
    STACK_TF_LOG_INFO = 3,
    STACK_TF_LOG_WARNING = 4,
    STACK_TF_LOG_ERROR = 5
} stack_tf_log_level;

/* A line in Terraform's log (TF_LOG), cut at 8 KiB. `call` may be NULL. */
STACK_TF_API void stack_tf_log(const stack_tf_call *call, stack_tf_log_level level,
                               const char *format, ...) STACK_TF_PRINTF(3, 4);

/* ---- The call ---- */

/* What `configure` returned. */
STACK_TF_API void *stack_tf_provider_data(const stack_tf_call *call);
/* The provider block with its defaults; unknown before the provider is configured. */
STACK_TF_API const stack_tf_value *stack_tf_provider_config(stack_tf_call *call);
/* The module's provider_meta block, or NULL. */
STACK_TF_API const stack_tf_value *stack_tf_provider_meta(const stack_tf_call *call);
/* The configuration as written, or a function's arguments. NULL in a refresh or a destroy. */
STACK_TF_API const stack_tf_value *stack_tf_config(const stack_tf_call *call);
/* The state before this call; null before a create. In `upgrade` and `move` its types are those
 * of the stored JSON, where a missing attribute reads as null. */
STACK_TF_API const stack_tf_value *stack_tf_prior(const stack_tf_call *call);
/* In `upgrade` and `move`: the schema version and resource type that the state was stored under. */
STACK_TF_API int64_t stack_tf_prior_version(const stack_tf_call *call);
STACK_TF_API const char *stack_tf_prior_type(const stack_tf_call *call);
/* In `import_state`; NULL for an import by identity. */
STACK_TF_API const char *stack_tf_import_id(const stack_tf_call *call);

/* Bytes that Terraform keeps for the provider beside an object and does not show. They stay
 * until set again. They end in an extra NUL; `length` may be NULL. */
STACK_TF_API const char *stack_tf_private(const stack_tf_call *call, size_t *length);
STACK_TF_API void stack_tf_set_private(stack_tf_call *call, const void *bytes, size_t length);

/* In `plan`: the change to `value`, a part of `self`, replaces the resource. */
STACK_TF_API void stack_tf_require_replace(stack_tf_call *call, const stack_tf_value *value);
/* In `create` or `update`: store `self` even if the call fails, with null for what is unknown.
 * Terraform marks a half-made object as tainted. */
STACK_TF_API void stack_tf_save_partial(stack_tf_call *call);
/* Puts the work off until a later plan, and returns true, if Terraform allows that now. */
STACK_TF_API bool stack_tf_defer(stack_tf_call *call);
/* In `open` and `renew`: when to call `renew`. */
STACK_TF_API void stack_tf_renew_after(stack_tf_call *call, unsigned seconds);

/* Becomes readable when the user interrupts or Terraform goes away. Poll it; never read it. */
STACK_TF_API int stack_tf_cancel_fd(stack_tf_call *call);
/* Waits up to `milliseconds` (0 only looks), and says whether the call has been cancelled. */
STACK_TF_API bool stack_tf_cancelled(stack_tf_call *call, unsigned milliseconds);

/* Zeroed memory, and formatted text, that last as long as the call. NULL only after a failure. */
STACK_TF_API void *stack_tf_alloc(stack_tf_call *call, size_t size);
STACK_TF_API const char *stack_tf_format(stack_tf_call *call, const char *format, ...)
    STACK_TF_PRINTF(2, 3);

#ifdef __cplusplus
}
#endif

#endif
