/* Takes a report. The checks come in the hosted control plane's order, so that a report with
 * several faults is refused for the same one. */
#include "stackctl/common/database/outputs.h"
#include "stackctl/serve/cloud.h"
#include "stackctl/serve/request.h"

#include <string.h>

enum {
    MAX_QUOTED_NAME = 200,
    MAX_LISTED_NAMES_LENGTH = 1000
};

static bool check_inputs_shape(stack__visit *visit, stack__json inputs)
{
    bool ok = inputs.kind == STACK__JSON_ABSENT || inputs.kind == STACK__JSON_NULL ||
              inputs.kind == STACK__JSON_OBJECT;
    for (stack__json value = {0}; ok && stack__json_next(inputs, NULL, &value);)
        ok = value.kind == STACK__JSON_STRING;
    if (!ok)
        return stack__visit_refuse(visit, 400, "invalid inputs",
                                   "inputs must be an object of strings");
    return true;
}

static const char *request_type_of(stack__visit *visit, stack__json body)
{
    static const char *const types[] = {"Create", "Update", "Delete"};
    stack__json type = stack__json_get(body, "request_type");
    for (size_t i = 0; i < STACK__COUNT(types); i++)
        if (stack__json_is(type, types[i]))
            return types[i];
    stack__visit_refuse(visit, 400, "invalid request type",
                        "request_type must be Create, Update or Delete");
    return NULL;
}

/* The answer says no more than the hosted one, so the reason goes to the log. */
static bool check_account(stack__visit *visit, stack__json body)
{
    static const char failed[] = "phone home account check failed";
    const char *reason = stack__cloud_account_error(visit->job, &visit->install, body,
                                                    visit->plane->require_account);
    if (!reason)
        return true;
    stack__job_note(visit->job, "error: %s: %s", visit->install.ids.install_id, reason);
    if (visit->ids.phone_home_id)
        return stack__visit_refuse(visit, 401, failed, "phone home authentication failed");
    return stack__visit_refuse(visit, 403, failed, failed);
}

/* A file that leaves the field out stands for a server that does not send it. */
static bool check_version(stack__visit *visit)
{
    if (stack__json_is(stack__json_get(visit->install.config, "stack_version_id"), ""))
        return stack__visit_refuse(visit, 404, "install stack version not found",
                                   "install stack version not found");
    return true;
}

static stack__json declared_inputs(const stack__visit *visit)
{
    return stack__json_get(visit->install.config, "install_inputs");
}

static stack__name_set names_of(stack__job *job, stack__json object)
{
    stack__name_set names = {0};
    size_t length = 0;
    for (stack__json key, value = {0};
         object.kind == STACK__JSON_OBJECT && stack__json_next(object, &key, &value);) {
        const char *name = stack__json_decode(&job->arena, key, &length);
        stack__name_set_add(job, &names, name, length);
    }
    stack__name_set_sort(&names);
    return names;
}

/* "" if there are none. */
static const char *list_unknown(stack__job *job, stack__json inputs, stack__json declared)
{
    stack__name_set names = names_of(job, declared);
    stack__buffer unknown = {0};
    size_t length;
    for (stack__json key, value = {0};
         unknown.length < MAX_LISTED_NAMES_LENGTH && stack__json_next(inputs, &key, &value);) {
        const char *name = stack__json_decode(&job->arena, key, &length);
        if (name && !stack__name_set_has(&names, name, length))
            stack__buffer_format(&unknown, "%s\"%.*s\"", unknown.length ? ", " : "",
                                 (int)stack__length_within(name, MAX_QUOTED_NAME), name);
    }
    return stack__job_take(job, &unknown).data;
}

static bool check_input_names(stack__visit *visit, stack__json inputs)
{
    stack__json declared = declared_inputs(visit);
    if (stack__json_count(inputs) == 0)
        return true;
    if (declared.kind != STACK__JSON_OBJECT || stack__json_count(declared) == 0)
        return stack__visit_refuse(visit, 400, "invalid inputs",
                                   "the app has no inputs, so none can be reported");
    const char *unknown = list_unknown(visit->job, inputs, declared);
    if (*unknown || visit->job->arena.failed)
        return stack__visit_refuse(
            visit, 400, "invalid inputs",
            stack__job_format(visit->job, "these are not customer inputs of the app: %s", unknown));
    return true;
}

/* The inputs that a report sets. Those under the output install_inputs come last, and so win. There
 * a name that the app lacks is passed over, and null stands for "". */
static stack__json inputs_to_set(stack__visit *visit, stack__json inputs, stack__json in_outputs)
{
    stack__job *job = visit->job;
    stack__name_set names = names_of(job, declared_inputs(visit));
    const stack__json sources[] = {inputs, stack__output_as_map(job, in_outputs)};
    stack__buffer out = {0};
    stack__buffer_byte(&out, '{');
    for (size_t i = 0; i < STACK__COUNT(sources); i++) {
        for (stack__json key, value = {0}; stack__json_next(sources[i], &key, &value);) {
            size_t length;
            const char *name = stack__json_decode(&job->arena, key, &length);
            if (name && stack__name_set_has(&names, name, length))
                stack__emit_copy(&out, key, value);
        }
    }
    stack__buffer_byte(&out, '}');
    stack__text text = stack__job_take(job, &out);
    stack__json merged = {0};
    stack__json_parse(&merged, text.data, text.length, NULL);
    return merged;
}

static void acknowledge(stack__visit *visit, bool is_delete)
{
    if (visit->ids.phone_home_id)
        stack__exchange_answer(visit->http, is_delete ? 200 : 201, "\"ok\"");
    else
        stack__exchange_answer(visit->http, 201, "{}");
}

static bool record(stack__visit *visit, const char *type, stack__json inputs, const char *error)
{
    stack__job *job = visit->job;
    const char *user_agent = stack__exchange_header(visit->http, "User-Agent");
    stack__stored_report report = {
        .install_id = visit->install.ids.install_id,
        .generation = visit->ids.phone_home_id ? 1 : 2,
        .request_type = type,
        .user_agent = user_agent ? stack__job_printable(job, user_agent, strlen(user_agent)) : "",
        .body = visit->http->body.data,
        .body_length = visit->http->body.length,
        .error = error,
    };
    if (visit->plane->ignore_reported_inputs)
        inputs = (stack__json){0};
    if (!job->arena.failed &&
        stack__store_add(job, visit->plane->store, &report, inputs, declared_inputs(visit)))
        return true;
    stack__job_explain(job, "the report was not stored");
    return stack__visit_refuse(visit, 500, "database error", stack__job_error(job));
}

/* The hosted control plane reads the outputs after it has answered, and stops at an error, before
 * it has come to install_inputs. */
static void take_outputs(stack__visit *visit, const char *type, stack__json body,
                         stack__json inputs)
{
    const char *error = stack__cloud_outputs_error(visit->job, &visit->install, body);
    stack__json in_outputs = error ? (stack__json){0} : stack__output_get(body, "install_inputs");
    if (!record(visit, type, inputs_to_set(visit, inputs, in_outputs), error))
        return;
    if (error)
        stack__job_note(visit->job,
                        "error: %s: the hosted control plane would take this report and then leave "
                        "the install waiting, because %s",
                        visit->install.ids.install_id, error);
    acknowledge(visit, false);
}

void stack__route_report(stack__visit *visit)
{
    bool is_generation_2 = !visit->ids.phone_home_id;
    stack__json body, none = {0};
    if ((is_generation_2 && !stack__visit_authorize(visit)) ||
        !stack__visit_parse_body(visit, &body))
        return;
    stack__json inputs = is_generation_2 ? stack__json_get(body, "inputs") : none;
    const char *type = check_inputs_shape(visit, inputs) ? request_type_of(visit, body) : 0;
    if (!type)
        return;

    bool is_delete = strcmp(type, "Delete") == 0;
    if (!stack__visit_find_install(visit)) {
        /* Generation 1 answers a Delete without looking at its ids. */
        if (is_delete && !is_generation_2 && visit->http->status == 404) {
            acknowledge(visit, true);
            visit->refusal = "unknown ids; not stored";
        }
        return;
    }
    if (is_delete) {
        if (record(visit, type, none, NULL))
            acknowledge(visit, true);
        return;
    }
    if (!check_account(visit, body))
        return;
    if (!is_generation_2 || (check_version(visit) && check_input_names(visit, inputs)))
        take_outputs(visit, type, body, inputs);
}
