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

static bool check_inputs_shape(api_request *request, stack__json inputs)
{
    bool ok = inputs.kind == STACK__JSON_ABSENT || inputs.kind == STACK__JSON_NULL ||
              inputs.kind == STACK__JSON_OBJECT;
    for (stack__json value = {0}; ok && stack__json_next(inputs, NULL, &value);)
        ok = value.kind == STACK__JSON_STRING;
    if (!ok)
        return respond_error(request, 400, "invalid inputs", "inputs must be an object of strings");
    return true;
}

static const char *request_type_of(api_request *request, stack__json body)
{
    static const char *const types[] = {"Create", "Update", "Delete"};
    stack__json type = stack__json_get(body, "request_type");
    for (size_t i = 0; i < STACK__COUNT(types); i++)
        if (stack__json_is(type, types[i]))
            return types[i];
    respond_error(request, 400, "invalid request type",
                  "request_type must be Create, Update or Delete");
    return NULL;
}

/* The answer says no more than the hosted one, so the reason goes to the log. */
static bool check_account(api_request *request, stack__json body)
{
    static const char failed[] = "phone home account check failed";
    const char *reason =
        cloud_account_error(request->job, &request->install, body, request->plane->require_account);
    if (!reason)
        return true;
    job_note(request->job, "error: %s: %s", request->install.ids.install_id, reason);
    if (request->ids.phone_home_id)
        return respond_error(request, 401, failed, "phone home authentication failed");
    return respond_error(request, 403, failed, failed);
}

/* A file that leaves the field out stands for a server that does not send it. */
static bool check_version(api_request *request)
{
    if (stack__json_is(stack__json_get(request->install.config, "stack_version_id"), ""))
        return respond_error(request, 404, "install stack version not found",
                             "install stack version not found");
    return true;
}

static stack__json declared_inputs(const api_request *request)
{
    return stack__json_get(request->install.config, "install_inputs");
}

static name_set names_of(job_context *job, stack__json object)
{
    name_set names = {0};
    size_t length = 0;
    for (stack__json key, value = {0};
         object.kind == STACK__JSON_OBJECT && stack__json_next(object, &key, &value);) {
        const char *name = stack__json_decode(&job->arena, key, &length);
        name_set_add(job, &names, name, length);
    }
    name_set_sort(&names);
    return names;
}

/* "" if there are none. */
static const char *list_unknown(job_context *job, stack__json inputs, stack__json declared)
{
    name_set names = names_of(job, declared);
    stack__buffer unknown = {0};
    size_t length;
    for (stack__json key, value = {0};
         unknown.length < MAX_LISTED_NAMES_LENGTH && stack__json_next(inputs, &key, &value);) {
        const char *name = stack__json_decode(&job->arena, key, &length);
        if (name && !name_set_has(&names, name, length))
            stack__buffer_format(&unknown, "%s\"%.*s\"", unknown.length ? ", " : "",
                                 (int)stack__text_length_within(name, MAX_QUOTED_NAME), name);
    }
    return job_take(job, &unknown).data;
}

static bool check_input_names(api_request *request, stack__json inputs)
{
    stack__json declared = declared_inputs(request);
    if (stack__json_count(inputs) == 0)
        return true;
    if (declared.kind != STACK__JSON_OBJECT || stack__json_count(declared) == 0)
        return respond_error(request, 400, "invalid inputs",
                             "the app has no inputs, so none can be reported");
    const char *unknown = list_unknown(request->job, inputs, declared);
    if (*unknown || request->job->arena.failed)
        return respond_error(
            request, 400, "invalid inputs",
            job_format(request->job, "these are not customer inputs of the app: %s", unknown));
    return true;
}

/* The inputs that a report sets. Those under the output install_inputs come last, and so win. There
 * a name that the app lacks is passed over, and null stands for "". */
static stack__json inputs_to_set(api_request *request, stack__json inputs, stack__json in_outputs)
{
    job_context *job = request->job;
    name_set names = names_of(job, declared_inputs(request));
    const stack__json sources[] = {inputs, output_as_map(job, in_outputs)};
    stack__buffer out = {0};
    stack__buffer_byte(&out, '{');
    for (size_t i = 0; i < STACK__COUNT(sources); i++) {
        for (stack__json key, value = {0}; stack__json_next(sources[i], &key, &value);) {
            size_t length;
            const char *name = stack__json_decode(&job->arena, key, &length);
            if (name && name_set_has(&names, name, length))
                stack__json_emit_copy(&out, key, value);
        }
    }
    stack__buffer_byte(&out, '}');
    stack__text text = job_take(job, &out);
    stack__json merged = {0};
    stack__json_parse(&merged, text.data, text.length, NULL);
    return merged;
}

static void acknowledge(api_request *request, bool is_delete)
{
    if (request->ids.phone_home_id)
        exchange_answer(request->http, is_delete ? 200 : 201, "\"ok\"");
    else
        exchange_answer(request->http, 201, "{}");
}

static bool record(api_request *request, const char *type, stack__json inputs, const char *error)
{
    job_context *job = request->job;
    const char *user_agent = exchange_header(request->http, "User-Agent");
    stored_report report = {
        .install_id = request->install.ids.install_id,
        .generation = request->ids.phone_home_id ? 1 : 2,
        .request_type = type,
        .user_agent = user_agent ? job_printable(job, user_agent, strlen(user_agent)) : "",
        .body = request->http->body.data,
        .body_length = request->http->body.length,
        .error = error,
    };
    if (request->plane->ignore_reported_inputs)
        inputs = (stack__json){0};
    if (!job->arena.failed &&
        store_add(job, request->plane->store, &report, inputs, declared_inputs(request)))
        return true;
    job_explain(job, "the report was not stored");
    return respond_error(request, 500, "database error", job_error(job));
}

/* The hosted control plane reads the outputs after it has answered, and stops at an error, before
 * it has come to install_inputs. */
static void take_outputs(api_request *request, const char *type, stack__json body,
                         stack__json inputs)
{
    const char *error = cloud_outputs_error(request->job, &request->install, body);
    stack__json in_outputs = error ? (stack__json){0} : output_get(body, "install_inputs");
    if (!record(request, type, inputs_to_set(request, inputs, in_outputs), error))
        return;
    if (error)
        job_note(request->job,
                 "error: %s: the hosted control plane would take this report and then leave "
                 "the install waiting, because %s",
                 request->install.ids.install_id, error);
    acknowledge(request, false);
}

void route_report(api_request *request)
{
    bool is_generation_2 = !request->ids.phone_home_id;
    stack__json body, none = {0};
    if ((is_generation_2 && !request_authorize(request)) || !request_parse_body(request, &body))
        return;
    stack__json inputs = is_generation_2 ? stack__json_get(body, "inputs") : none;
    const char *type = check_inputs_shape(request, inputs) ? request_type_of(request, body) : 0;
    if (!type)
        return;

    bool is_delete = strcmp(type, "Delete") == 0;
    if (!request_find_install(request)) {
        /* Generation 1 answers a Delete without looking at its ids. */
        if (is_delete && !is_generation_2 && request->http->status == 404) {
            acknowledge(request, true);
            request->refusal = "unknown ids; not stored";
        }
        return;
    }
    if (is_delete) {
        if (record(request, type, none, NULL))
            acknowledge(request, true);
        return;
    }
    if (!check_account(request, body))
        return;
    if (!is_generation_2 || (check_version(request) && check_input_names(request, inputs)))
        take_outputs(request, type, body, inputs);
}
