#include "base/helpers.h"
#include "child_fixture.h"
#include "support/system.h"
#include "util/os/clock.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

#include <errno.h>

static stack__fs_info described(const char *path)
{
    stack__fs_info info;
    ck_assert_int_eq(stack__fs_describe(&info, path), 0);
    return info;
}

START_TEST(files_are_read_whole_or_give_errno)
{
    static char content[50000] = "first\0second\n\r\n\x1A third";
    int fd;
    ck_assert_int_eq(stack__fs_create(&fd, "file", 0600), 0);
    ck_assert_int_eq(stack__fs_write(fd, content, sizeof content), 0);
    ck_assert_int_eq(stack__fs_sync(fd), 0);
    stack__fs_close(fd);

    stack__buffer exact = {.limit = sizeof content}, less = {.limit = sizeof content - 1};
    ck_assert_int_eq(stack__fs_read(&exact, "file"), 0);
    ck_assert_int_eq(stack__fs_read(&less, "file"), EFBIG);
    ck_assert_int_eq(stack__fs_remove("file"), 0);
    ck_assert_int_eq(stack__fs_remove("file"), ENOENT);
    ck_assert_int_eq(stack__fs_read(&exact, "file"), ENOENT);
    ck_assert_int_eq(stack__fs_read(&exact, "."), EISDIR);
    ck_assert_int_eq(stack__fs_read_fd(&exact, -1), EBADF);
    assert_holds(&exact, content, sizeof content);
    stack__buffer_free(&exact);
    stack__buffer_free(&less);
}
END_TEST

static void assert_reads_at(int fd, int64_t offset, const char *expected)
{
    char bytes[16] = "";
    size_t count = sizeof bytes - 1;
    ck_assert_int_eq(stack__fs_read_at(fd, offset, bytes, &count), 0);
    ck_assert_uint_eq(count, strlen(expected));
    ck_assert_str_eq(bytes, expected);
}

START_TEST(a_file_is_read_at_any_position)
{
    int fd;
    write_file("file", "012345");
    ck_assert_int_eq(stack__fs_open(&fd, "file"), 0);
    assert_reads_at(fd, 4, "45");
    assert_reads_at(fd, 0, "012345");
    assert_reads_at(fd, 6, "");
    assert_reads_at(fd, (INT64_C(1) << 32) + 1, "");
    ck_assert(!stack__fs_is_terminal(fd));
    stack__fs_close(fd);
}
END_TEST

START_TEST(only_files_are_opened_and_only_new_ones_created)
{
    int fd;
    write_file("file", "kept");
    ck_assert_int_eq(stack__fs_open(&fd, "."), EINVAL);
    ck_assert_int_eq(stack__fs_open(&fd, "missing"), ENOENT);
    ck_assert_int_eq(stack__fs_create(&fd, "missing/file", 0600), ENOENT);
    ck_assert_int_eq(stack__fs_create(&fd, "file", 0600), EEXIST);
    ck_assert_int_eq(stack__fs_create_private("file"), 0);
    assert_file_holds("file", "kept");
    ck_assert_int_eq(stack__fs_check_access("file", STACK__FS_TO_READ), 0);
    ck_assert_int_eq(stack__fs_check_access("missing", STACK__FS_TO_READ), ENOENT);
    ck_assert_int_eq(stack__fs_check_access(".", STACK__FS_TO_RUN), 0);
    ck_assert_int_eq(stack__fs_check_access(test_program, STACK__FS_TO_RUN), 0);
}
END_TEST

START_TEST(a_description_tells_files_apart)
{
    write_file("one", "12345");
    write_file("two", "12345");
    ck_assert_int_eq(stack__fs_link("also one", "one"), 0);
    ck_assert_int_eq(stack__fs_link("two", "one"), EEXIST);
    stack__fs_info one = described("one"), again;
    ck_assert(one.kind == STACK__FS_REGULAR && one.size == 5 && !one.executable);
    ck_assert(described(test_program).executable);
    ck_assert_int_eq(described(".").kind, STACK__FS_FOLDER);
    ck_assert_uint_eq(described("also one").number, one.number);
    ck_assert_uint_ne(described("two").number, one.number);
    ck_assert_double_eq_tol(one.changed_ns / 1e9, stack__clock_calendar_us() / 1e6, 3600);

    int fd;
    ck_assert_int_eq(stack__fs_open(&fd, "one"), 0);
    ck_assert_int_eq(stack__fs_describe_fd(&again, fd), 0);
    stack__fs_close(fd);
    ck_assert(again.device == one.device && again.number == one.number);
    ck_assert_int_eq(stack__fs_describe(&again, "missing"), ENOENT);
    ck_assert_uint_eq(again.number, 0);
}
END_TEST

START_TEST(a_file_that_exists_is_replaced)
{
    write_file("日本", "old");
    write_file("draft", "new");
    ck_assert_int_eq(stack__fs_rename("日本", "draft"), 0);
    ck_assert(!stack__fs_exists("draft"));
    ck_assert_int_eq(stack__fs_rename("日本", "draft"), ENOENT);
    assert_file_holds("日本", "new");
}
END_TEST

START_TEST(a_reader_keeps_the_file_that_it_opened)
{
    int fd;
    write_file("file", "old");
    write_file("draft", "new");
    ck_assert_int_eq(stack__fs_open(&fd, "file"), 0);
    int problem = stack__fs_rename("file", "draft");
    /* Windows may refuse, and then nothing has changed. */
    ck_assert(!problem || test_on_windows);
    assert_file_holds("file", problem ? "old" : "new");
    ck_assert_int_eq(stack__fs_exists("draft"), problem != 0);
    assert_reads_at(fd, 0, "old");
    stack__fs_close(fd);
}
END_TEST

static void close_soon(void *fd)
{
    stack__wait_readable(-1, 50);
    stack__fs_close(*(int *)fd);
}

START_TEST(a_passing_reader_does_not_stop_a_replacement)
{
    int fd;
    write_file("file", "old");
    write_file("draft", "new");
    ck_assert_int_eq(stack__fs_open(&fd, "file"), 0);
    stack__thread *reader = stack__thread_start(close_soon, &fd, TEST_STACK_SIZE);
    ck_assert_ptr_nonnull(reader);
    int problem = stack__fs_rename("file", "draft");
    stack__thread_join(reader);
    ck_assert_int_eq(problem, 0);
    assert_file_holds("file", "new");
}
END_TEST

START_TEST(a_lock_keeps_other_processes_out_until_it_is_closed)
{
    int fd;
    ck_assert_int_eq(stack__fs_try_lock(&fd, "lock é", 0600), 0);
    run(PUPPET("lock", "lock é"));
    assert_exited(EAGAIN);
    run(PUPPET("lock", "another"));
    assert_exited(0);
    stack__fs_close(fd);
    run(PUPPET("lock", "lock é"));
    assert_exited(0);
}
END_TEST

START_TEST(private_files_are_not_shared)
{
    int fd;
    ck_assert_int_eq(stack__fs_create_private("private"), 0);
    ck_assert(!described("private").shared);
    ck_assert_int_eq(stack__fs_create(&fd, "secret", 0600), 0);
    stack__fs_close(fd);
    ck_assert(!described("secret").shared);
    write_file("public", "kept");
    ck_assert_int_eq(stack__fs_make_private("public"), 0);
    ck_assert(!described("public").shared);
    assert_file_holds("public", "kept");
    ck_assert_int_eq(stack__fs_make_private("missing"), ENOENT);
}
END_TEST

START_TEST(a_path_may_be_long_and_not_ascii)
{
    stack__buffer path = {0}, draft = {0};
    ck_assert_int_eq(_i ? stack__path_resolve(&path, ".") : !stack__buffer_string(&path, "."), 0);
    for (int depth = 0; depth < 6; depth++) {
        stack__buffer_format(&path, "/é 日本 %060d", depth);
        ck_assert_int_eq(stack__dir_make(path.data, 0700), 0);
    }
    stack__buffer_format(&draft, "%s/./draft", path.data);
    stack__buffer_string(&path, "/\xF0\x9F\x9A\x80");
    write_file(draft.data, "far down");
    ck_assert_int_eq(stack__fs_rename(path.data, draft.data), 0);
    ck_assert_int_eq(described(path.data).size, 8);

    stack__buffer_free(&draft);
    /* Wine cannot give the name of an open file that is so far down. */
    ck_assert_int_eq(
        (test_under_wine() ? stack__path_as_typed : stack__path_resolve)(&draft, path.data), 0);
    ck_assert_str_eq(stack__path_base(draft.data), "\xF0\x9F\x9A\x80");
    assert_file_holds(draft.data, "far down");
    stack__buffer_free(&path);
    stack__buffer_free(&draft);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("file");
    TCase *tests = case_with_child(suite);
    tcase_add_test(tests, files_are_read_whole_or_give_errno);
    tcase_add_test(tests, a_file_is_read_at_any_position);
    tcase_add_test(tests, only_files_are_opened_and_only_new_ones_created);
    tcase_add_test(tests, a_description_tells_files_apart);
    tcase_add_test(tests, a_file_that_exists_is_replaced);
    tcase_add_test(tests, a_reader_keeps_the_file_that_it_opened);
    tcase_add_test(tests, a_passing_reader_does_not_stop_a_replacement);
    tcase_add_test(tests, a_lock_keeps_other_processes_out_until_it_is_closed);
    tcase_add_test(tests, private_files_are_not_shared);
    tcase_add_loop_test(tests, a_path_may_be_long_and_not_ascii, 0, 2);
    return suite;
}
