#include "support/scratch.h"

#include "support/system.h"
#include "util/os/clock.h"
#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/wait.h"

#include <string.h>

static stack__buffer origin, scratch;

static void enter(void)
{
    /* Without fork, a test that fails leaves these filled. */
    stack__buffer_free(&scratch);
    if (!origin.length)
        ck_assert_int_eq(stack__path_resolve(&origin, "."), 0);
    ck_assert(
        stack__buffer_format(&scratch, "%s/stack tést-XXXXXX", stack__env_temporary_folder()));
    ck_assert_int_eq(stack__dir_make_temporary(scratch.data), 0);
    ck_assert(test_change_directory(scratch.data));
}

static void leave(void)
{
    ck_assert(test_change_directory(origin.data));
    /* Windows keeps the working directory of a child that has not quite ended. */
    int64_t deadline = stack__clock_now_ms() + (test_on_windows ? TEST_PATIENCE_MS / 6 : 0);
    for (stack__dir_remove(scratch.data); stack__fs_exists(scratch.data);
         stack__dir_remove(scratch.data)) {
        ck_assert_msg(stack__clock_now_ms() < deadline, "%s is left", scratch.data);
        stack__wait_readable(-1, 10);
    }
    stack__buffer_free(&origin);
    stack__buffer_free(&scratch);
}

TCase *case_in_scratch(Suite *suite)
{
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, enter, leave);
    suite_add_tcase(suite, tests);
    return tests;
}

void write_file(const char *path, const char *content)
{
    int fd;
    stack__fs_remove(path);
    ck_assert_int_eq(stack__fs_create(&fd, path, 0644), 0);
    ck_assert_int_eq(stack__fs_write(fd, content, strlen(content)), 0);
    stack__fs_close(fd);
}

void assert_file_holds(const char *path, const char *content)
{
    stack__buffer found = {0};
    ck_assert_int_eq(stack__fs_read(&found, path), 0);
    ck_assert_str_eq(stack__buffer_text(&found), content);
    stack__buffer_free(&found);
}
