/* The steps of stack_phone_home. */
#include "stack/report/report.h"
#include "stack/routes.h"

static stack_status refuse_stale(stack__call *call, stack__report *report)
{
    if (!call->client->refuses_stale_reports || report->kind == STACK_REPORT_DELETE)
        return STACK_OK;
    if (stack__report_check_stamp(call->request, &call->failure) != STACK_OK)
        return call->failure.status;
    if (!stack__report_may_be_stale(report))
        return STACK_OK;
    if (stack__route_read_if_allowed(call) != STACK_OK)
        return call->failure.status;
    if (!call->config) /* This credential may only report. */
        return STACK_OK;
    return stack__report_refuse_stale(call, report, call->config);
}

static void acknowledge(stack_request *request, const stack__report *report)
{
    stack__stamp_follow(&request->stamp, &report->install_inputs);
    stack__stamp_follow(&request->stamp, &report->inputs);
    stack__inputs_acknowledge(&request->inputs);
    request->payload_is_acknowledged = true;
}

static void phone_home(stack__call *call, stack_request *request, stack_report kind)
{
    stack__report report;
    stack__http_request post;
    if (stack__report_make(&report, &call->arena, request, kind, &call->failure) != STACK_OK)
        return;
    if (stack__route_address_report(&post, call) != STACK_OK)
        return;
    if (refuse_stale(call, &report) != STACK_OK)
        return;

    stack__buffer body = {0};
    post.body = &body;
    if (stack__report_write(&body, &report, &call->failure) == STACK_OK)
        stack__route_send_report(call, &post);
    stack__buffer_free(&body);
    /* The control plane takes no input from a Delete. */
    if (call->failure.status == STACK_OK && kind != STACK_REPORT_DELETE)
        acknowledge(request, &report);
}

stack_status stack_phone_home(stack_request *request, stack_report kind, stack_error **error)
{
    stack__call call;
    if (stack__call_open(&call, request) == STACK_OK)
        phone_home(&call, request, kind);
    return stack__call_close(&call, error);
}
