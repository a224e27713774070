/* Extensions, batch files and handles. */
#include "os/child_fixture.h"
#include "support/system.h"
#include "support/win32.h"
#include "util/os/file.h"
#include "util/os/folder.h"

#include <errno.h>
#include <stdio.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void write_batch_files(void)
{
    ck_assert_int_eq(stack__dir_make("bin", 0700), 0);
    write_file("bin/tool.bat", "@echo bat [%~1] [%~2]\r\n");
    write_file("bin/tool.cmd", "@echo cmd [%~1] [%~2]\r\n");
}

START_TEST(pathext_gives_the_extensions_and_their_order)
{
    stack__buffer path = {0};
    write_batch_files();
    stack__buffer_string(&path, "Path=");
    ck_assert_int_eq(stack__path_resolve(&path, "bin"), 0);
    request.environment = ARGUMENTS(path.data, "PATHEXT=.EXE;.CMD;.BAT");
    run(ARGUMENTS("tool", "a b", "c"));
    assert_printed("cmd [a b] [c]\r\n");
    request.environment = ARGUMENTS(path.data);
    run(ARGUMENTS("tool", "", "c"));
    assert_printed("bat [] [c]\r\n");
    request.environment = ARGUMENTS(path.data, "PATHEXT=.EXE");
    run(ARGUMENTS("tool"));
    ck_assert(result.end == STACK__CHILD_NOT_STARTED && result.code == ENOENT);
    stack__buffer_free(&path);
}
END_TEST

START_TEST(a_bare_name_is_not_taken_from_the_working_directory)
{
    write_file("tool.bat", "@echo ran\r\n");
    run(ARGUMENTS("tool"));
    ck_assert(result.end == STACK__CHILD_NOT_STARTED && result.code == ENOENT);
    run(ARGUMENTS("./tool"));
    assert_printed("ran\r\n");
}
END_TEST

/* Windows drops the dots and spaces that end a name. */
static const char *const batch_names[] = {"bin/tool", "bin\\tool.cmd", "bin/TOOL.BAT",
                                          "bin/tool.bat.", "bin/tool.bat "};

START_TEST(a_batch_file_gets_no_argument_that_cmd_would_act_on)
{
    write_batch_files();
    for (const char *each = "\"%!^&|<>\r\n"; *each; each++) {
        run(ARGUMENTS(batch_names[_i], "plain", (const char[]){'a', *each, 'b', '\0'}));
        bool unfound = _i >= 3 && result.end == STACK__CHILD_NOT_STARTED;
        ck_assert_msg(result.end == STACK__CHILD_UNSAFE || unfound, "character %d", *each);
    }
}
END_TEST

START_TEST(cmd_takes_syntax_from_the_author_alone)
{
    run(ARGUMENTS("cmd", "/c", "echo one&echo two"));
    assert_printed("one\r\ntwo\r\n");
    request.foreign = ARGUMENTS("one&echo two");
    run(ARGUMENTS("cmd", "/c", "echo one&echo two"));
    ck_assert_int_eq(result.end, STACK__CHILD_UNSAFE);
    run(PUPPET("say", "one&echo two"));
    assert_printed("one&echo two");
}
END_TEST

START_TEST(an_exit_status_keeps_all_its_bits)
{
    run(PUPPET("exit", "259"));
    assert_exited(STILL_ACTIVE);
}
END_TEST

START_TEST(only_the_standard_handles_are_inherited)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE event = CreateEventW(&inherited, TRUE, FALSE, NULL);
    ck_assert_ptr_nonnull(event);
    /* A number that the child has not given to a handle of its own. */
    HANDLE copies[200];
    for (size_t i = 0; i < STACK__COUNT(copies); i++)
        ck_assert(DuplicateHandle(GetCurrentProcess(), event, GetCurrentProcess(), &copies[i], 0,
                                  TRUE, DUPLICATE_SAME_ACCESS));
    char number[16];
    snprintf(number, sizeof number, "%d", (int)(intptr_t)copies[STACK__COUNT(copies) - 1]);
    run(PUPPET("inherited", number));
    assert_printed("no");
    for (size_t i = 0; i < STACK__COUNT(copies); i++)
        CloseHandle(copies[i]);
    CloseHandle(event);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("child");
    TCase *tests = case_with_child(suite);
    tcase_add_test(tests, pathext_gives_the_extensions_and_their_order);
    tcase_add_test(tests, a_bare_name_is_not_taken_from_the_working_directory);
    tcase_add_loop_test(tests, a_batch_file_gets_no_argument_that_cmd_would_act_on, 0,
                        STACK__COUNT(batch_names));
    tcase_add_test(tests, cmd_takes_syntax_from_the_author_alone);
    tcase_add_test(tests, an_exit_status_keeps_all_its_bits);
    tcase_add_test(tests, only_the_standard_handles_are_inherited);
    return suite;
}
