#include "job.h"

#include "fixture.h"
#include "util/os/socket.h"

static void work(void *context)
{
    job *self = context;
    stack_request *own = stack_request_new(client);
    stack_request_set_install_id(own, self->install_id);
    stack_request_set_payload(own, "{}", 2);
    stack_request_set_cancel_fd(own, self->cancel[0]);
    stack_config *read = NULL;
    self->status = stack_fetch_config(&read, own, NULL);
    if (self->status == STACK_OK && strcmp(stack_config_string(read, "runner_id"), "run1") != 0)
        self->status = STACK_ERROR_BAD_RESPONSE;
    if (self->status == STACK_OK && self->reports)
        self->status = stack_phone_home(own, STACK_REPORT_UPDATE, NULL);
    stack_config_free(read);
    stack_request_free(own);
}

void job_start(job *self, const char *install_id, bool reports)
{
    *self = (job){.install_id = install_id, .reports = reports};
    ck_assert(test_open_pair(self->cancel));
    self->thread = stack__thread_start(work, self, TEST_STACK_SIZE);
    ck_assert_ptr_nonnull(self->thread);
}

stack_status job_finish(job *self)
{
    stack__thread_join(self->thread);
    stack__socket_close(self->cancel[0]);
    stack__socket_close(self->cancel[1]);
    return self->status;
}

void assert_cancels(job *self)
{
    ck_assert_int_eq(stack__socket_send(self->cancel[1], "", 1), 1);
    ck_assert_int_eq(job_finish(self), STACK_ERROR_CANCELLED);
}
