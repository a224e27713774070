/* Linked with a provider's sources, this takes the place of stack_tf_main and runs steps through
 * the test library. Each step is five arguments: its name, address, configuration, id and identity,
 * with "-" for NULL. It prints each one's outcome, messages and state, with a NUL after each. */
#include <stack/plugin_test.h>

#include <stdio.h>
#include <string.h>

static int run_step(stack_tf_test *test, char **words)
{
    const char *given[5];
    for (size_t i = 0; i < 5; i++)
        given[i] = strcmp(words[i], "-") != 0 ? words[i] : NULL;
    if (!strcmp(words[0], "configure"))
        return stack_tf_test_configure(test, given[2]);
    if (!strcmp(words[0], "plan"))
        return (int)stack_tf_test_plan(test, given[1], given[2]);
    if (!strcmp(words[0], "apply"))
        return (int)stack_tf_test_apply(test, given[1], given[2]);
    if (!strcmp(words[0], "read"))
        return stack_tf_test_read(test, given[1], given[2]);
    return stack_tf_test_import(test, given[1], given[3], given[4], given[2]);
}

int stack_tf_main(const stack_tf_provider *provider, int argc, char **argv)
{
    stack_tf_test *test = stack_tf_test_new(provider);
    for (int i = 1; i + 5 <= argc; i += 5) {
        int outcome = run_step(test, argv + i);
        printf("%d%c%s%c", outcome, 0, stack_tf_test_messages(test), 0);
        const stack_tf_value *state =
            strcmp(argv[i + 1], "-") != 0 ? stack_tf_test_state(test, argv[i + 1]) : NULL;
        printf("%s%c", state ? stack_tf_json(state, NULL) : "null", 0);
    }
    stack_tf_test_free(test);
    return 0;
}
