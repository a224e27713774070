/* terraform-provider-stack joins libstack to the provider SDK, through their public headers. */
#ifndef PROVIDER_STACK_PROVIDER_H
#define PROVIDER_STACK_PROVIDER_H

#include <stack/plugin.h>
#include <stack/stack.h>
#include <stdatomic.h>

/* What a config is held against. Either may be NULL. */
typedef struct access_gate {
    stack_config *approved;
    stack_review_options *options; /* They have the ceiling. */
} access_gate;

/* What the calls of one configured provider share. */
typedef struct provider_data {
    stack_client *client;
    access_gate gate;
    _Atomic(struct stamp *) stamps;
} provider_data;

/* ---- arguments.c: checks on what the user wrote ---- */

/* Known not to be null. An unknown value may yet be null, so it is neither set nor absent. */
bool is_set(const stack_tf_value *object, const char *name);
/* Text that libstack takes as a C string, where a NUL would cut it short. */
stack_tf_validator validate_text;
/* As validate_text, and not blank: libstack would take a blank id for the other generation. */
stack_tf_validator validate_id;
/* The argument of `object` that a libstack failure is about, or NULL. */
const stack_tf_value *argument_at_fault(const stack_tf_value *object, stack_status status,
                                        const stack_error *error);

/* ---- bridge.c: libstack's fields as attributes, and its values as Terraform's ---- */

/* Zeroed memory for declarations, at start-up. The process ends if there is none. */
void *allocate_for_good(size_t count, size_t size);
/* The attributes in `arguments`, then a computed one for each other field of a config. Call it
 * at start-up: the result lasts as long as the process, which ends if memory runs out. */
const stack_tf_attribute *config_attributes(const stack_tf_attribute *arguments);
/* Unless the config `is_whole`, a withheld value is null in an object and missing from a map. */
void copy_config(stack_tf_value *self, const stack_config *config, bool is_whole);
/* Replaces `*config` with one that holds no secret, but has the `keep_inputs` of `self`. */
stack_status withhold_secrets(stack_tf_call *call, const stack_tf_value *self,
                              stack_config **config, stack_error **error);

/* ---- client.c: the provider block, and the client that it describes ---- */

extern const stack_tf_attribute client_attributes[];
extern const stack_tf_attribute meta_attributes[];
void *client_configure(stack_tf_call *call, const stack_tf_value *config);
void client_release(void *data);
stack_client *client_of(const stack_tf_call *call);
/* A request for the install that `self` names, which ends when the call is cancelled. */
stack_request *client_request(stack_tf_call *call, const stack_tf_value *self);

/* ---- gate.c: the approved config and the ceiling ---- */

void gate_configure(stack_tf_call *call, access_gate *gate, const stack_tf_value *config);
void gate_free(access_gate *gate);
/* Otherwise the call has an error, with the rows. The config must still hold its secrets. */
bool gate_passes(stack_tf_call *call, const stack_config *config);

/* ---- stamps.c: what a plan read, for the check of stale reports ---- */

/* Notes that this run has read the config of the install that `source` names. Sensitive inputs may
 * be hashed only if the state holds them anyway. */
void stamps_add(stack_tf_call *call, const stack_tf_value *source, const stack_config *config,
                bool with_sensitive);
void stamps_free(provider_data *self);
/* The stamp of the install that `self` names, or NULL if this run has not read its config. */
const char *stamp_of_this_run(stack_tf_call *call, const stack_tf_value *self);
/* The resource's `read`, which puts that stamp into its private data. */
stack_tf_handler stamp_store;
/* The stamp in the private data: "" if the plan read no config, and NULL if it did no refresh. */
const char *stamp_of_plan(stack_tf_call *call);

/* ---- report.c: sending a report ---- */

/* Whichever of `payload` and `payload_wo` is given. */
const stack_tf_value *payload_of(const stack_tf_value *self);
/* Sends the report that the arguments in `self` describe. */
void send_report(stack_tf_call *call, const stack_tf_value *self, stack_report kind);

/* ---- resend.c: the stackctl command that sends a lost Delete report ---- */

/* Paragraphs that give it for the stack_phone_home `self`, and hold no secret. */
const char *resend_advice(stack_tf_call *call, const stack_tf_value *self,
                          const stack_error *error);

/* ---- config.c, phone_home.c and action.c: what the provider offers ---- */

stack_tf_data_source config_data_source(void);
stack_tf_ephemeral config_ephemeral(void);
stack_tf_function flatten_config_function(void);
extern const stack_tf_resource phone_home_resource;
stack_tf_action phone_home_action(void);

#endif
