/* What holds for every row of the field table, those added after this was written too. */
#include "job_fixture.h"
#include "stackctl/diff/diff.h"

#include <string.h>

/* The fields that are known to grant nothing. Any other must count as new access. */
static const char harmless[] =
    "install_id org_id app_id cloud runner_id runner_api_url phone_home_url stack_version_id "
    "install_inputs required_input_names sensitive_input_names auto_generate_secrets secrets "
    "custom_stacks custom_stacks_template_url region location cluster_name runner_machine_type "
    "runner_vm_size runner_init_script_url runner_nested_template_url vpc_nested_template_url "
    "container_image_url container_image_tag";

static bool compare(job_context *work, config_diff *diff, const char *before, const char *after)
{
    diff_side sides[2] = {0};
    bool ok = side_read(work, &sides[0], (stack__text){before, strlen(before)}, "old") &&
              side_read(work, &sides[1], (stack__text){after, strlen(after)}, "new") &&
              diff_compare(work, diff, &sides[0], &sides[1], (string_list){0});
    side_close(&sides[0]);
    side_close(&sides[1]);
    return ok;
}

/* Sets each scalar at or below `field`, whose place in a config is between `head` and `tail`. */
static size_t try_each_scalar(const stack_field *field, const char *head, const char *tail,
                              bool is_harmless)
{
    const char *name = stack_field_name(field);
    stack_kind kind = stack_field_kind(field);
    is_harmless |= stack__words_have(harmless, name, strlen(name));
    if (stack_field_element(field))
        return try_each_scalar(
            stack_field_element(field),
            job_format(&job, "%s%s", head, kind == STACK_KIND_LIST ? "[" : "{\"k\":"),
            job_format(&job, "%s%s", kind == STACK_KIND_LIST ? "]" : "}", tail), is_harmless);
    size_t count = 0;
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(field, i)); i++)
        count += try_each_scalar(
            member, job_format(&job, "%s{\"%s\":", head, stack_field_wire_name(member)),
            job_format(&job, "}%s", tail), is_harmless);
    if (kind == STACK_KIND_OBJECT)
        return count;

    const char *from = kind == STACK_KIND_STRING ? "\"a\"" : "null";
    const char *to = kind == STACK_KIND_STRING ? "\"b\"" : kind == STACK_KIND_BOOL ? "true" : "2";
    config_diff diff = {0};
    ck_assert(compare(&job, &diff, job_format(&job, "%s%s%s", head, from, tail),
                      job_format(&job, "%s%s%s", head, to, tail)));
    bool is_token = strcmp(name, "runner_api_token") == 0;
    ck_assert_msg((diff.count == 0) == is_token, "%d changes for %s", (int)diff.count, head);
    ck_assert_msg(diff_grants_access(&diff) == !(is_harmless || is_token),
                  "the wrong verdict for %s", head);
    return 1;
}

START_TEST(no_field_changes_unnoticed)
{
    ck_assert_uint_ge(try_each_scalar(stack_field_root(), "{\"config\":", "}", false), 90);
}
END_TEST

START_TEST(running_out_of_memory_is_never_a_shorter_list)
{
    stack__buffer config = {0};
    stack__json_emit(&config, "{\"config\":{\"newer\":1,\"aws\":{\"custom_roles\":{");
    for (int i = 0; i < 200; i++)
        stack__json_emit(&config, "\"r%d\":{\"permissions\":[\"s3:*\"]}", i);
    stack__buffer_string(&config, "}}}}");
    const char *after = job_take(&job, &config).data;

    size_t failures = 0;
    for (bool ok = false; !ok; failures += !ok) {
        job_context limited = {.arena.limit = 1 + failures * 4096};
        config_diff diff = {0};
        ok = compare(&limited, &diff, "{\"config\":{\"aws\":{}}}", after);
        if (ok)
            ck_assert_uint_eq(diff.count, 401);
        else
            ck_assert_str_eq(job_error(&limited), "out of memory");
        job_free(&limited);
    }
    ck_assert_uint_gt(failures, 10);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("diff");
    TCase *tests = case_with_job(suite);
    tcase_add_test(tests, no_field_changes_unnoticed);
    tcase_add_test(tests, running_out_of_memory_is_never_a_shorter_list);
    return suite;
}
