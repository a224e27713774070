/* The review through the public API, and what holds for every row of the field table. */
#include "fixture.h"
#include "util/base/text.h"

/* The fields that are known to grant nothing. Any other must count as new access. */
static const char harmless[] =
    "org_id app_id cloud runner_id phone_home_url stack_version_id install_inputs "
    "required_input_names sensitive_input_names auto_generate_secrets secrets region location "
    "cluster_name runner_machine_type runner_vm_size container_image_tag";

static stack_config *parsed(const char *json)
{
    stack_config *result = NULL;
    if (json)
        ck_assert_int_eq(stack_config_parse(&result, json, strlen(json), NULL), STACK_OK);
    return result;
}

/* The configs are gone before the result is read. */
static stack_review *review_of(const char *before, const char *after,
                               const stack_review_options *options)
{
    stack_config *old = parsed(before), *fresh = parsed(after);
    stack_review *review;
    stack_error_free(error);
    stack_status status = stack_review_configs(&review, old, fresh, options, &error);
    ck_assert((status == STACK_OK) == (review != NULL));
    stack_config_free(old);
    stack_config_free(fresh);
    return review;
}

/* Sets each scalar at or below `field`, whose place in a config is between `head` and `tail`. */
static size_t try_each_scalar(const stack_field *field, const char *head, const char *tail,
                              bool is_harmless)
{
    const char *name = stack_field_name(field);
    stack_kind kind = stack_field_kind(field);
    is_harmless |= stack__words_have(harmless, name, strlen(name));
    if (stack_field_element(field))
        return try_each_scalar(stack_field_element(field),
                               format("%s%s", head, kind == STACK_KIND_LIST ? "[" : "{\"k\":"),
                               format("%s%s", kind == STACK_KIND_LIST ? "]" : "}", tail),
                               is_harmless);
    size_t count = 0;
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(field, i)); i++)
        count += try_each_scalar(member, format("%s{\"%s\":", head, stack_field_wire_name(member)),
                                 format("}%s", tail), is_harmless);
    if (kind == STACK_KIND_OBJECT)
        return count;

    const char *from = kind == STACK_KIND_STRING ? "\"a\"" : "null";
    const char *to = kind == STACK_KIND_STRING ? "\"b\"" : kind == STACK_KIND_BOOL ? "true" : "2";
    stack_review *review =
        review_of(format("%s%s%s", head, from, tail), format("%s%s%s", head, to, tail), NULL);
    bool is_token = strcmp(name, "runner_api_token") == 0;
    ck_assert_msg((stack_review_count(review) == 0) == is_token, "the wrong rows for %s", head);
    ck_assert_msg(stack_review_needs_approval(review) == !(is_harmless || is_token),
                  "the wrong verdict for %s", head);
    stack_review_free(review);
    return 1;
}

START_TEST(no_field_changes_unnoticed)
{
    ck_assert_uint_ge(try_each_scalar(stack_field_root(), "{\"config\":", "}", false), 90);
}
END_TEST

#define GCP_ROLE(name) "{\"config\":{\"gcp\":{\"provision_predefined_roles\":[\"" name "\"]}}}"

START_TEST(an_agent_reads_the_rows)
{
    stack_review *review = review_of(GCP_ROLE("roles/viewer"), GCP_ROLE("roles/owner"), NULL);
    ck_assert_uint_eq(stack_review_count(review), 2);
    const char *const parts[][2] = {
        {"section", "access"}, {"effect", "gained"},   {"role", "gcp.provision"},
        {"action", "added"},   {"new", "roles/owner"}, {"risk", "administrator"},
        {"old", NULL},         {"other", NULL},        {NULL, NULL}};
    for (int i = 0; i < COUNT(parts); i++)
        ck_assert_pstr_eq(stack_review_get(review, 0, parts[i][0]), parts[i][1]);
    ck_assert_str_eq(stack_review_get(review, 1, "old"), "roles/viewer");
    ck_assert_ptr_null(stack_review_get(review, 2, "effect"));

    const char *const starts[] = {"gcp.provision\n", "**New access", "{\n  \"new_access\": true"};
    char *text;
    for (stack_review_format format = 0; format <= STACK_REVIEW_JSON; format++) {
        ck_assert_int_eq(stack_review_to_text(&text, review, format, 1, NULL), STACK_OK);
        ck_assert(stack__text_has_prefix(text, starts[format]));
        stack_string_free(text);
    }
    ck_assert_int_eq(stack_review_to_text(&text, review, 3, 0, NULL), STACK_ERROR_INVALID);
    ck_assert_ptr_null(text);
    stack_review_free(review);
}
END_TEST

START_TEST(a_failure_is_never_a_pass)
{
    static const char bad[] = "{\"gcp\":{\"denny\":[]}}";
    ck_assert(stack_review_needs_approval(NULL));
    ck_assert_ptr_null(review_of(GCP_ROLE("a"), NULL, NULL));
    ck_assert_int_eq(stack_review_options_set_ceiling(NULL, "{}", 2, NULL), STACK_ERROR_NO_MEMORY);

    stack_review_options *options = stack_review_options_new();
    ck_assert_int_eq(stack_review_options_set_ceiling(options, bad, strlen(bad), NULL),
                     STACK_ERROR_INVALID);
    ck_assert_int_eq(stack_review_options_set_ceiling(options, "{}", 2, NULL), STACK_ERROR_INVALID);
    ck_assert_ptr_null(review_of(NULL, GCP_ROLE("a"), options));
    assert_error("gcp.denny", "is not known");
    stack_review_options_free(options);

    options = stack_review_options_new();
    ck_assert_int_eq(stack_review_options_set_catalog(options, NULL, 5, NULL), STACK_ERROR_INVALID);
    stack_review_options_free(options);
    options = stack_review_options_new();
    ck_assert_int_eq(stack_review_options_set_ceiling(options, bad, 17 << 20, NULL),
                     STACK_ERROR_LIMIT);
    stack_review_options_free(options);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("review");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, no_field_changes_unnoticed);
    tcase_add_test(tests, an_agent_reads_the_rows);
    tcase_add_test(tests, a_failure_is_never_a_pass);
    return suite;
}
