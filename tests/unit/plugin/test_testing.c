/* The test library's own promises. The end-to-end tests compare its verdicts with Terraform's. */
#include "failing.h"
#include "unit.h"

#include <stack/plugin_test.h>
#include <string.h>

static int configured, released;

static void *configure(stack_tf_call *call, const stack_tf_value *config)
{
    (void)call;
    (void)config;
    configured++;
    return &configured;
}

static void release(void *data)
{
    released += data == &configured;
}

static void look_up(stack_tf_call *call, stack_tf_value *self)
{
    const char *site = stack_tf_string(stack_tf_provider_config(call), "site");
    stack_tf_set_string(self, "id", site ? site : "nowhere");
    if (stack_tf_int(self, "size") == 7)
        stack_tf_error(call, NULL, "Unlucky", "Refused %s", stack_tf_string(self, "secret"));
    if (stack_tf_bool(self, "leaks"))
        stack_tf_set_string(self, "secret", "the other hunter2");
}

static const stack_tf_attribute rule[] = {
    {.name = "port", .type = "number", .flags = STACK_TF_REQUIRED},
    {0},
};

static const stack_tf_attribute attributes[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "size", .type = "number", .flags = STACK_TF_OPTIONAL, .max = "9"},
    {.name = "leaks", .type = "bool", .flags = STACK_TF_OPTIONAL},
    {.name = "secret", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE},
    {.name = "pair", .type = "tuple([string, number])", .flags = STACK_TF_OPTIONAL},
    {.name = "point", .type = "object({x = number, y = number})", .flags = STACK_TF_OPTIONAL},
    {.name = "extra", .type = "any", .flags = STACK_TF_OPTIONAL},
    {.name = "rule", .type = "set(object)", .flags = STACK_TF_BLOCK, .attributes = rule},
    {0},
};

static const stack_tf_resource thing = {.name = "t_thing",
                                        .attributes = attributes,
                                        .create = look_up,
                                        .read = look_up,
                                        .update = look_up,
                                        .import_attribute = "id"};
static const stack_tf_data_source found = {
    .name = "t_thing", .attributes = attributes, .read = look_up};

/* Version 0 called `name` `title`. The API returns the name and the logins, and nothing else. */
static void upgrade_account(stack_tf_call *call, stack_tf_value *self)
{
    if (stack_tf_prior_version(call) == 0)
        stack_tf_set_string(self, "name", stack_tf_string(stack_tf_prior(call), "title"));
}

static void import_account(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "name", stack_tf_import_id(call));
    stack_tf_set_null(self, "tier");
    stack_tf_set_string(stack_tf_append(self, "user"), "login", "root");
}

static const stack_tf_attribute user[] = {
    {.name = "login", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "password", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "shell", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"sh\""},
    {0},
};

static const stack_tf_attribute account_attributes[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "tier", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "1"},
    {.name = "user", .type = "list(object)", .flags = STACK_TF_BLOCK, .attributes = user},
    {0},
};

static const stack_tf_resource account = {.name = "t_account",
                                          .attributes = account_attributes,
                                          .create = look_up,
                                          .import_state = import_account,
                                          .version = 2,
                                          .upgrade = upgrade_account};

static void pick(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *words = stack_tf_get(stack_tf_config(call), "words");
    const stack_tf_value *index = stack_tf_get(stack_tf_config(call), "index");
    if (stack_tf_provider_data(call))
        stack_tf_error(call, NULL, "Configured", "A function must have no provider data.");
    else if (stack_tf_int(index, NULL) > 9)
        stack_tf_error(call, index, "Too far", "Stay below 10.");
    else if ((size_t)stack_tf_int(index, NULL) < stack_tf_length(words, NULL))
        stack_tf_set_value(self, NULL, stack_tf_at(words, (size_t)stack_tf_int(index, NULL)));
}

static const stack_tf_attribute pick_parameters[] = {
    {.name = "index", .type = "number", .flags = STACK_TF_OPTIONAL, .whole = true},
    {.name = "words", .type = "string", .flags = STACK_TF_VARIADIC},
    {0},
};

static const stack_tf_function pick_function = {.name = "pick",
                                                .parameters = pick_parameters,
                                                .result =
                                                    &(const stack_tf_attribute){.type = "string"},
                                                .run = pick};

static void give_nothing(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    stack_tf_set_empty(self, NULL);
}

static const stack_tf_function nothing_function = {
    .name = "nothing",
    .result = &(const stack_tf_attribute){.type = "list(string)"},
    .run = give_nothing};

static const stack_tf_attribute settings[] = {
    {.name = "site", .type = "string", .flags = STACK_TF_OPTIONAL, .min_length = 1},
    {0},
};
static const stack_tf_provider provider = {
    .address = "example/t",
    .attributes = settings,
    .resources = (const stack_tf_resource *const[]){&thing, &account, NULL},
    .functions = (const stack_tf_function *const[]){&pick_function, &nothing_function, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&found, NULL},
    .configure = configure,
    .release = release,
};

static stack_tf_test *test;

static void start(void)
{
    configured = released = 0;
    test = stack_tf_test_new(&provider);
}

static void end(void)
{
    stack_tf_test_free(test);
    ck_assert_int_eq(configured, released);
}

#define PASSES(step) ck_assert_msg(step, "%s", stack_tf_test_messages(test))

static void fails(bool outcome, const char *words)
{
    const char *messages = stack_tf_test_messages(test);
    ck_assert_msg(!outcome && strstr(messages, words), "wanted %s, got %s", words, messages);
}

START_TEST(a_plan_shows_unknown_values_and_stores_nothing)
{
    PASSES(stack_tf_test_plan(test, "t_thing", "{\"size\": 1}") == STACK_TF_TEST_CREATE);
    ck_assert_int_eq(stack_tf_kind_of(stack_tf_test_planned(test), "id"), STACK_TF_UNKNOWN);
    ck_assert_int_eq(stack_tf_int(stack_tf_test_planned(test), "size"), 1);
    ck_assert_ptr_null(stack_tf_test_state(test, "t_thing"));
    PASSES(stack_tf_test_plan(test, "t_thing", NULL) == STACK_TF_TEST_NO_CHANGE);
    ck_assert_ptr_null(stack_tf_test_planned(test));
}
END_TEST

START_TEST(reads_follow_the_provider_block_and_each_address_has_its_state)
{
    PASSES(stack_tf_test_apply(test, "t_thing.a", "{}"));
    PASSES(stack_tf_test_apply(test, "t_thing.b", "{}"));
    PASSES(stack_tf_test_configure(test, "{\"site\": \"north\"}"));
    PASSES(stack_tf_test_read(test, "t_thing.a", NULL));
    PASSES(stack_tf_test_read(test, "data.t_thing.b", "{\"size\": {\"(known after apply)\": 2}}"));
    ck_assert_str_eq(stack_tf_string(stack_tf_test_state(test, "t_thing.a"), "id"), "north");
    ck_assert_str_eq(stack_tf_string(stack_tf_test_state(test, "t_thing.b"), "id"), "nowhere");
    ck_assert_int_eq(stack_tf_int(stack_tf_test_state(test, "data.t_thing.b"), "size"), 2);
    fails(stack_tf_test_configure(test, "{\"site\": \"\"}"), "`site` must not be empty");
    fails(stack_tf_test_read(test, "t_thing.a", NULL), "`site` must not be empty");
}
END_TEST

START_TEST(validation_needs_no_provider)
{
    PASSES(stack_tf_test_validate(test, "data.t_thing", "{\"size\": 9}"));
    fails(stack_tf_test_validate(test, "t_thing", "{\"size\": 10}"), "`size` must be at most 9");
    ck_assert_int_eq(configured, 0);
}
END_TEST

START_TEST(a_configuration_that_does_not_fit_is_explained)
{
    static const char *const cases[][2] = {
        {"{\"size\": 1,}", "It is not JSON"},
        {"[]", "It must be a JSON object"},
        {NULL, "It must be a JSON object"},
        {"{\"sise\": 1}", "The object has no attribute \"sise\""},
        {"{\"size\": []}", "`size` "},
        {"{\"pair\": [\"a\"]}", "`pair` is a tuple of another length"},
        {"{\"point\": {\"x\": 1}}", "`point.y` is missing"},
        {"{\"extra\": [{\"(known after apply)\": 1}]}", "only all of it can be"},
        {"{\"rule\": [null]}", "is a block"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        fails(stack_tf_test_validate(test, "t_thing", cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(a_step_that_is_misused_says_so)
{
    fails(stack_tf_test_apply(test, "t_other.a", "{}"), "no resource named \"t_other\"");
    fails(stack_tf_test_apply(test, NULL, "{}"), "no resource named \"\"");
    fails(stack_tf_test_apply(test, "data.t_thing", "{}"), "use stack_tf_test_read");
    fails(stack_tf_test_read(test, "t_thing", NULL), "has no state to refresh");
    fails(stack_tf_test_read(test, "t_thing", "{}"), "A refresh takes no configuration");
    fails(stack_tf_test_import(test, "t_thing", NULL, NULL, NULL), "either an id or an identity");
    fails(stack_tf_test_import(test, "t_thing", NULL, "{}", NULL), "has no identity");
    PASSES(stack_tf_test_import(test, "t_thing", "a", NULL, "{}"));
    fails(stack_tf_test_import(test, "t_thing", "a", NULL, NULL), "already managed");
}
END_TEST

static const char ann[] = "{\"name\": \"ann\"}";
static const char old_ann[] = "{\"id\": \"7\", \"title\": \"ann\"}";

START_TEST(old_state_is_upgraded_and_then_planned)
{
    PASSES(stack_tf_test_upgrade(test, "t_account", 0, old_ann, ann));
    ck_assert_str_eq(stack_tf_json(stack_tf_test_state(test, "t_account"), NULL),
                     "{\"id\":\"7\",\"name\":\"ann\",\"tier\":1,\"user\":[]}");
    PASSES(stack_tf_test_apply(test, "t_account", ann) == STACK_TF_TEST_NO_CHANGE);
    fails(stack_tf_test_upgrade(test, "t_account", 1, "{\"name\": \"bob\"}", ann),
          "`name` would change from \"bob\" to \"ann\"");
    fails(stack_tf_test_upgrade(test, "t_account", 3, ann, NULL), "knows versions up to 2");
    fails(stack_tf_test_upgrade(test, "t_account", 2, "{\"name\": []}", NULL), "cannot be read");
    fails(stack_tf_test_upgrade(test, "t_account", 0, NULL, NULL), "takes the stored attributes");
    ck_assert_str_eq(stack_tf_string(stack_tf_test_state(test, "t_account"), "name"), "bob");
}
END_TEST

static const char with_password[] =
    "{\"name\": \"ann\", \"user\": [{\"login\": \"root\", \"password\": \"p\"}]}";

static bool import_ann(const char *address, const char *id, const char *ignored)
{
    return stack_tf_test_import_ignoring(test, address, id, NULL, with_password, ignored);
}

START_TEST(an_import_ignores_only_what_is_named)
{
    PASSES(import_ann("t_account.a", "ann", "tier user.password user.shell"));
    PASSES(import_ann("t_account.b", "ann", "id tier user"));
    ck_assert(stack_tf_is_null(stack_tf_test_state(test, "t_account.b"), "tier"));
    fails(import_ann("t_account.c", "ann", "tier user.shell"), "`user[0].password` would change");
    fails(import_ann("t_account.d", "bob", "tier user"), "`name` would change");
    fails(import_ann("t_account.e", "ann", "user.pass"), "`user.pass` cannot be ignored");
    fails(import_ann("t_account.e", "ann", "name.first"), "has no such attribute");
    fails(stack_tf_test_import_ignoring(test, "t_thing", "a", NULL, "{}", "rule.port"),
          "Ignore the whole set");
    fails(stack_tf_test_import_ignoring(test, "t_thing", "a", NULL, NULL, "size"),
          "with no configuration");
}
END_TEST

START_TEST(a_function_is_called_with_its_arguments_in_order)
{
    static const char *const cases[][2] = {
        {"[10]", "Too far: Stay below 10. (at `index`)"},
        {"[0.5]", "`index` must be a whole number"},
        {"[[]]", "`index` "},
        {"[0, null]", "`words` must not be null"},
        {"[]", "pick takes at least 1, but was given 0"},
        {"{}", "must be a JSON array"},
        {NULL, "must be a JSON array"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        fails(stack_tf_test_call(test, "pick", cases[i][0]), cases[i][1]);
    fails(stack_tf_test_call(test, "nothing", "[1]"), "nothing takes 0, but was given 1");
    fails(stack_tf_test_call(test, NULL, "[]"), "no function named \"\"");
    ck_assert_str_eq(stack_tf_json(stack_tf_test_call(test, "nothing", "[]"), NULL), "[]");
    ck_assert_str_eq(stack_tf_string(stack_tf_test_call(test, "pick", "[1, \"a\", 2]"), NULL), "2");
    const stack_tf_value *none = stack_tf_test_call(test, "pick", "[null]");
    PASSES(none && stack_tf_is_null(none, NULL));
}
END_TEST

START_TEST(a_misread_result_fails_the_next_step)
{
    PASSES(stack_tf_test_apply(test, "t_thing", "{}"));
    ck_assert_ptr_null(stack_tf_string(stack_tf_test_state(test, "t_thing"), "di"));
    fails(stack_tf_test_apply(test, "t_thing", "{}"), "Mistake in the test");
    ck_assert_ptr_null(stack_tf_test_state(test, "t_thnig"));
    fails(stack_tf_test_apply(test, "t_thing", "{}"), "no resource named \"t_thnig\"");
    PASSES(stack_tf_test_apply(test, "t_thing", "{}") == STACK_TF_TEST_NO_CHANGE);
}
END_TEST

START_TEST(a_secret_that_differs_is_not_shown)
{
    fails(stack_tf_test_apply(test, "t_thing", "{\"secret\": \"hunter2\", \"leaks\": true}"),
          "(sensitive value)");
    ck_assert_ptr_null(strstr(stack_tf_test_messages(test), "hunter2"));
}
END_TEST

START_TEST(a_failed_allocation_shows_no_secret)
{
    static const char config[] = "{\"secret\": \"hunter2 & co\", \"size\": 7}";
    bool reached = true;
    for (long failing = 0; reached; failing++) {
        allocations_left = failing;
        stack_tf_test_read(test, "data.t_thing", config);
        reached = allocations_left < 0;
        allocations_left = -1;
        ck_assert_ptr_null(strstr(stack_tf_test_messages(test), "hunter2"));
    }
    fails(false, "Refused (sensitive value)");
}
END_TEST

START_TEST(bad_declarations_and_no_test_fail_every_step)
{
    static const stack_tf_resource bare = {.name = "t_bare"};
    const stack_tf_provider wrong = {.address = "example/t",
                                     .resources = (const stack_tf_resource *const[]){&bare, NULL}};
    stack_tf_test_free(test);
    test = stack_tf_test_new(&wrong);
    fails(stack_tf_test_validate(test, "t_bare", "{}"),
          "The provider cannot start: resource t_bare");
    stack_tf_test_free(test);
    test = NULL;
    fails(stack_tf_test_apply(test, "t_thing", "{}"), "Out of memory");
    ck_assert(!stack_tf_test_state(test, "t_thing") && !stack_tf_test_planned(test));
}
END_TEST

static bool live_a_life(void)
{
    return stack_tf_test_configure(test, "{\"site\": \"north\"}") &&
           stack_tf_test_apply(test, "t_thing", "{\"extra\": {\"a\": [1]}}") ==
               STACK_TF_TEST_CREATE &&
           stack_tf_test_apply(test, "t_thing", "{\"rule\": [{\"port\": 1}]}") ==
               STACK_TF_TEST_UPDATE &&
           stack_tf_test_import(test, "t_thing.copy", "a", NULL, "{}") &&
           import_ann("t_account.a", "ann", "tier user") &&
           stack_tf_test_upgrade(test, "t_account", 0, old_ann, ann) &&
           stack_tf_test_call(test, "pick", "[0, \"a\"]") &&
           stack_tf_test_apply(test, "t_thing", NULL) == STACK_TF_TEST_DESTROY;
}

START_TEST(a_failed_allocation_fails_its_step_and_blames_nobody)
{
    long failing = 0;
    for (bool reached = true; reached; failing++) {
        stack_tf_test_free(test);
        allocations_left = failing;
        test = stack_tf_test_new(&provider);
        bool passed = live_a_life();
        reached = allocations_left < 0;
        allocations_left = -1;
        if (reached)
            fails(passed, "Out of memory");
        else
            PASSES(passed);
    }
    ck_assert_int_gt(failing, 50);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("testing");
    TCase *cases = tcase_create("steps");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, start, end);
    tcase_add_test(cases, a_plan_shows_unknown_values_and_stores_nothing);
    tcase_add_test(cases, reads_follow_the_provider_block_and_each_address_has_its_state);
    tcase_add_test(cases, validation_needs_no_provider);
    tcase_add_test(cases, a_configuration_that_does_not_fit_is_explained);
    tcase_add_test(cases, a_step_that_is_misused_says_so);
    tcase_add_test(cases, old_state_is_upgraded_and_then_planned);
    tcase_add_test(cases, an_import_ignores_only_what_is_named);
    tcase_add_test(cases, a_function_is_called_with_its_arguments_in_order);
    tcase_add_test(cases, a_misread_result_fails_the_next_step);
    tcase_add_test(cases, a_secret_that_differs_is_not_shown);
    tcase_add_test(cases, a_failed_allocation_shows_no_secret);
    tcase_add_test(cases, bad_declarations_and_no_test_fail_every_step);
    tcase_add_test(cases, a_failed_allocation_fails_its_step_and_blames_nobody);
    suite_add_tcase(suite, cases);
    return suite;
}
