/* FIFOs and symbolic links. */
#include "support/scratch.h"
#include "util/base/text.h"
#include "util/os/file.h"
#include "util/os/folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(only_regular_files_are_opened_and_no_pipe_is_waited_for)
{
    int fd, folder;
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    ck_assert_int_eq(stack__fs_create_private("file"), 0);
    ck_assert_int_eq(symlink("file", "link"), 0);
    ck_assert_int_eq(stack__fs_open(&fd, "pipe"), EINVAL);
    ck_assert_int_eq(stack__fs_open(&fd, "."), EINVAL);
    ck_assert_int_eq(stack__fs_create(&fd, "link", 0600), EEXIST);

    ck_assert_int_eq(stack__dir_open(&folder, "."), 0);
    ck_assert_int_eq(stack__dir_open_child(&fd, folder, "pipe", false), ENOENT);
    ck_assert_int_eq(stack__dir_open_child(&fd, folder, "link", false), ENOENT);
    ck_assert_int_eq(stack__dir_open_child(&fd, folder, "file", true), ENOENT);
    ck_assert_int_eq(stack__dir_open_child(&fd, folder, "file", false), 0);
    stack__fs_close(fd);
    stack__fs_close(folder);
}
END_TEST

static void assert_typed_as(const char *path, const char *ending)
{
    stack__buffer found = {0};
    ck_assert_int_eq(stack__path_as_typed(&found, path), 0);
    ck_assert_msg(found.data[0] == '/' && stack__text_has_suffix(found.data, ending), "%s",
                  found.data);
    stack__buffer_free(&found);
}

START_TEST(a_path_keeps_its_links_while_it_names_the_same_folder)
{
    ck_assert_int_eq(stack__dir_make("real", 0700), 0);
    ck_assert_int_eq(stack__dir_make("real/inner", 0700), 0);
    ck_assert_int_eq(symlink("real/inner", "link"), 0);
    assert_typed_as("./link//", "/link");
    assert_typed_as("link/..", "/real");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("file");
    TCase *tests = case_in_scratch(suite);
    tcase_add_test(tests, only_regular_files_are_opened_and_no_pipe_is_waited_for);
    tcase_add_test(tests, a_path_keeps_its_links_while_it_names_the_same_folder);
    return suite;
}
