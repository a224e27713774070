#include "support/scratch.h"
#include "support/system.h"
#include "util/base/text.h"
#include "util/os/file.h"
#include "util/os/folder.h"

#include <errno.h>
#include <string.h>

START_TEST(a_listing_has_each_name_once)
{
    static const char *const names[] = {"inner", ".hidden", "a b", "日本.json"};
    stack__buffer listed = {0};
    int fd;
    ck_assert_int_eq(stack__dir_make(names[0], 0700), 0);
    ck_assert_int_eq(stack__dir_open(&fd, names[0]), 0);
    ck_assert_int_eq(stack__dir_list(&listed, fd), 0);
    ck_assert_uint_eq(listed.length, 0);
    stack__fs_close(fd);

    for (size_t i = 1; i < STACK__COUNT(names); i++)
        write_file(names[i], "");
    ck_assert_int_eq(stack__dir_open(&fd, "."), 0);
    ck_assert_int_eq(stack__dir_list(&listed, fd), 0);
    stack__fs_close(fd);
    size_t total = 0;
    for (size_t i = 0; i < STACK__COUNT(names); i++) {
        size_t size = strlen(names[i]) + 1;
        ck_assert_msg(stack__text_find(listed.data, listed.length, names[i], size), "no %s",
                      names[i]);
        total += size;
    }
    ck_assert_uint_eq(listed.length, total);
    stack__buffer_free(&listed);
}
END_TEST

START_TEST(a_long_listing_is_whole)
{
    enum {
        FILES = 400,
        NAME_LENGTH = 100
    };
    stack__buffer text = {0};
    for (int i = 0; i < FILES; i++) {
        stack__buffer_format(&text, "%0*d", NAME_LENGTH, i);
        write_file(text.data, "");
        stack__buffer_free(&text);
    }
    int fd;
    ck_assert_int_eq(stack__dir_open(&fd, "."), 0);
    ck_assert_int_eq(stack__dir_list(&text, fd), 0);
    stack__fs_close(fd);
    ck_assert_uint_eq(text.length, FILES * (NAME_LENGTH + 1));
    stack__buffer_free(&text);
}
END_TEST

START_TEST(a_file_is_no_folder)
{
    int fd;
    write_file("file", "");
    ck_assert_int_eq(stack__dir_open(&fd, "file"), ENOTDIR);
    ck_assert_int_eq(stack__dir_open(&fd, "missing"), ENOENT);
    ck_assert_int_eq(stack__dir_make("file", 0700), ENOTDIR);
    ck_assert_int_eq(stack__dir_make("missing/inner", 0700), ENOENT);
    ck_assert_int_eq(stack__dir_make(".", 0700), 0);
}
END_TEST

START_TEST(temporary_folders_are_new)
{
    char first[] = "é-XXXXXX", second[] = "é-XXXXXX";
    stack__fs_info info;
    ck_assert_int_eq(stack__dir_make_temporary(first), 0);
    ck_assert_int_eq(stack__dir_make_temporary(second), 0);
    ck_assert_str_ne(first, second);
    ck_assert_int_eq(stack__fs_describe(&info, first), 0);
    ck_assert(info.kind == STACK__FS_FOLDER);
    ck_assert(test_on_windows || !info.shared);
}
END_TEST

START_TEST(a_child_is_opened_only_as_what_it_is)
{
    int top, inner, fd;
    stack__buffer content = {0};
    stack__fs_info info;
    ck_assert_int_eq(stack__dir_make("日本", 0700), 0);
    write_file("日本/a b", "inside");
    ck_assert_int_eq(stack__dir_open(&top, "."), 0);
    ck_assert_int_eq(stack__dir_open_child(&fd, top, "日本", false), ENOENT);
    ck_assert_int_eq(stack__dir_open_child(&fd, top, "a b", false), ENOENT);
    ck_assert_int_eq(stack__dir_open_child(&inner, top, "日本", true), 0);
    ck_assert_int_eq(stack__dir_open_child(&fd, inner, "a b", true), ENOENT);
    ck_assert_int_eq(stack__dir_open_child(&fd, inner, "a b", false), 0);
    ck_assert_int_eq(stack__fs_read_fd(&content, fd), 0);
    ck_assert_str_eq(content.data, "inside");
    ck_assert_int_eq(stack__fs_describe_in(&info, inner, "a b"), 0);
    ck_assert_int_eq(info.size, 6);
    ck_assert_int_eq(stack__fs_describe_in(&info, top, "a b"), ENOENT);
    stack__buffer_free(&content);
    stack__fs_close(fd);
    stack__fs_close(inner);
    stack__fs_close(top);
}
END_TEST

START_TEST(a_resolved_path_is_absolute_and_plain)
{
    int (*const resolve)(stack__buffer *, const char *) =
        _i ? stack__path_as_typed : stack__path_resolve;
    stack__buffer path = {0};
    ck_assert_int_eq(stack__dir_make("inner", 0700), 0);
    write_file("日本", "found");
    ck_assert_int_eq(resolve(&path, "missing"), ENOENT);
    ck_assert_int_eq(resolve(&path, "./inner/../日本"), 0);
    ck_assert(stack__path_is_absolute(path.data) && !stack__path_is_absolute("inner/日本"));
    ck_assert_msg(!strstr(path.data, "inner") && !strchr(path.data, '?'), "%s", path.data);
    ck_assert_str_eq(stack__path_base(path.data), "日本");
    assert_file_holds(path.data, "found");
    stack__buffer_free(&path);
}
END_TEST

/* A watch that hears nothing must never claim quiet. */
static void settle(stack__dir_watch *watch)
{
    stack__dir_is_quiet(watch, "é");
    ck_assert_int_eq(stack__dir_is_quiet(watch, "é"), TEST_WATCHES_FOLDERS);
}

START_TEST(a_watch_hears_of_each_change)
{
    stack__dir_watch watch = STACK__NO_DIR_WATCH;
    int fd;
    ck_assert(!stack__dir_is_quiet(&watch, "é"));
    ck_assert(!stack__dir_is_quiet(&watch, "é"));
    ck_assert_int_eq(stack__dir_make("é", 0700), 0);
    ck_assert(!stack__dir_is_quiet(&watch, "é"));
    settle(&watch);
    ck_assert_int_eq(stack__fs_create(&fd, "é/file", 0600), 0);
    ck_assert(!stack__dir_is_quiet(&watch, "é"));
    settle(&watch);
    ck_assert_int_eq(stack__fs_write(fd, "more", 4), 0);
    stack__fs_close(fd);
    ck_assert(!stack__dir_is_quiet(&watch, "é"));
    settle(&watch);
    ck_assert_int_eq(stack__fs_rename("é/other", "é/file"), 0);
    ck_assert(!stack__dir_is_quiet(&watch, "é"));
    settle(&watch);
    ck_assert_int_eq(stack__fs_remove("é/other"), 0);
    ck_assert(!stack__dir_is_quiet(&watch, "é"));
    settle(&watch);
    ck_assert(!stack__dir_is_quiet(&watch, "."));
    stack__dir_watch_close(&watch);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("folder");
    TCase *tests = case_in_scratch(suite);
    tcase_add_test(tests, a_listing_has_each_name_once);
    tcase_add_test(tests, a_long_listing_is_whole);
    tcase_add_test(tests, a_file_is_no_folder);
    tcase_add_test(tests, temporary_folders_are_new);
    tcase_add_test(tests, a_child_is_opened_only_as_what_it_is);
    tcase_add_loop_test(tests, a_resolved_path_is_absolute_and_plain, 0, 2);
    tcase_add_test(tests, a_watch_hears_of_each_change);
    return suite;
}
