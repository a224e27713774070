/* Access lists, named pipes, and names that mean more on Windows than elsewhere. */
#include "support/scratch.h"
#include "support/system.h"
#include "support/win32.h"
#include "util/os/clock.h"
#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

#include <aclapi.h>
#include <errno.h>
#include <stdio.h>

/* Wine keeps a Unix mode in place of the list. It reads that back with an entry for the system,
 * and without the mark that keeps the folder's entries out. */
static bool is_for_us_alone(const char *path)
{
    union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token;
    DWORD unused;
    ck_assert(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
    ck_assert(GetTokenInformation(token, TokenUser, &user, sizeof user, &unused));
    CloseHandle(token);

    PACL list;
    PSECURITY_DESCRIPTOR descriptor;
    SECURITY_DESCRIPTOR_CONTROL control;
    ck_assert_uint_eq(GetNamedSecurityInfoW(WIDE(path), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION,
                                            NULL, NULL, &list, NULL, &descriptor),
                      ERROR_SUCCESS);
    ck_assert(GetSecurityDescriptorControl(descriptor, &control, &unused));
    int ours = 0, others = 0;
    for (DWORD i = 0; list && i < list->AceCount; i++) {
        ACCESS_ALLOWED_ACE *entry;
        ck_assert(GetAce(list, i, (void **)&entry));
        if (EqualSid(&entry->SidStart, user.token.User.Sid))
            ours++;
        else if (!test_under_wine() || !IsWellKnownSid(&entry->SidStart, WinLocalSystemSid))
            others++;
    }
    LocalFree(descriptor);
    return ours > 0 && others == 0 && (test_under_wine() || (control & SE_DACL_PROTECTED));
}

static void share(const char *path)
{
    SECURITY_DESCRIPTOR open;
    union {
        ACL list;
        char room[256];
    } access;
    SID everyone = {SID_REVISION, 1, {SECURITY_WORLD_SID_AUTHORITY}, {SECURITY_WORLD_RID}};
    ck_assert(InitializeAcl(&access.list, sizeof access, ACL_REVISION) &&
              AddAccessAllowedAce(&access.list, ACL_REVISION, FILE_ALL_ACCESS, &everyone) &&
              InitializeSecurityDescriptor(&open, SECURITY_DESCRIPTOR_REVISION) &&
              SetSecurityDescriptorDacl(&open, TRUE, &access.list, FALSE) &&
              SetFileSecurityW(WIDE(path), DACL_SECURITY_INFORMATION, &open));
}

START_TEST(private_files_let_in_their_owner_alone)
{
    int fd;
    ck_assert_int_eq(stack__fs_create_private("private é"), 0);
    ck_assert(is_for_us_alone("private é"));
    ck_assert_int_eq(stack__dir_make("folder", 0700), 0);
    ck_assert(is_for_us_alone("folder"));
    ck_assert_int_eq(stack__fs_create(&fd, "draft", 0600), 0);
    stack__fs_close(fd);
    write_file("secret", "");
    share("secret");
    ck_assert_int_eq(stack__fs_rename("secret", "draft"), 0);
    ck_assert(is_for_us_alone("secret"));
}
END_TEST

START_TEST(a_shared_file_is_seen_and_made_private)
{
    stack__fs_info info;
    write_file("file", "");
    share("file");
    ck_assert(!is_for_us_alone("file"));
    ck_assert_int_eq(stack__fs_describe(&info, "file"), 0);
    ck_assert(info.shared);
    ck_assert_int_eq(stack__fs_make_private("file"), 0);
    ck_assert(is_for_us_alone("file"));
}
END_TEST

/* Each could name another folder's file, a stream, a device or an alias. */
static const char *const detours[] = {
    "..",          "../outside", "..\\outside", "inner/file", "inner\\file",
    "file::$DATA", "file:a",     "C:",          "C:file",     "NUL",
    "nul.txt",     "CON",        "COM1",        "CONIN$",     "fil*",
    "file.",       "file ",      ".. ",         "",
};

START_TEST(a_childs_name_leads_nowhere_else)
{
    int folder, fd;
    ck_assert_int_eq(stack__dir_make("top", 0700), 0);
    ck_assert_int_eq(stack__dir_make("top/inner", 0700), 0);
    write_file("outside", "");
    write_file("top/file", "");
    write_file("top/inner/file", "");
    ck_assert_int_eq(stack__dir_open(&folder, "top"), 0);
    for (size_t i = 0; i < 2 * STACK__COUNT(detours); i++)
        ck_assert_msg(stack__dir_open_child(&fd, folder, detours[i / 2], i % 2) == ENOENT,
                      "\"%s\" as a %s", detours[i / 2], i % 2 ? "folder" : "file");
    stack__fs_close(folder);
}
END_TEST

START_TEST(either_slash_divides_a_path)
{
    ck_assert(stack__path_is_absolute("C:\\a") && stack__path_is_absolute("c:/a"));
    ck_assert(stack__path_is_absolute("\\\\server\\share\\a"));
    /* Neither can be put after a folder. */
    ck_assert(stack__path_is_absolute("C:a") && stack__path_is_absolute("\\a"));
    ck_assert(!stack__path_is_absolute("a\\b"));
    ck_assert_str_eq(stack__path_base("C:/a\\b"), "b");
    ck_assert_str_eq(stack__path_base("C:\\a/b"), "b");
    ck_assert_int_eq(stack__dir_make("inner", 0700), 0);
    write_file("inner\\file", "same");
    assert_file_holds("inner/file", "same");
}
END_TEST

START_TEST(a_device_is_no_file_and_bad_utf8_no_name)
{
    int fd;
    ck_assert_int_eq(stack__fs_open(&fd, "NUL"), EINVAL);
    ck_assert_int_ne(stack__fs_create(&fd, "caf\xE9", 0600), 0);
    ck_assert(!stack__fs_exists("caf\xEF\xBF\xBD"));
}
END_TEST

START_TEST(a_folder_is_removed_with_its_read_only_files)
{
    ck_assert_int_eq(stack__dir_make("folder", 0700), 0);
    write_file("folder/file", "");
    ck_assert(SetFileAttributesW(L"folder\\file", FILE_ATTRIBUTE_READONLY));
    stack__dir_remove("folder");
    ck_assert(!stack__fs_exists("folder"));
}
END_TEST

static char pipe_name[64];

static HANDLE open_pipe(void)
{
    snprintf(pipe_name, sizeof pipe_name, "\\\\.\\pipe\\stack-test-%ld", stack__process_id());
    HANDLE pipe = CreateNamedPipeW(WIDE(pipe_name), PIPE_ACCESS_OUTBOUND, 0, 1, 64, 64, 0, NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Windows's own constant. */
    ck_assert(pipe != INVALID_HANDLE_VALUE);
    return pipe;
}

START_TEST(a_silent_pipe_is_not_waited_for_forever)
{
    stack__buffer read = {0};
    stack__event cancel;
    HANDLE pipe = open_pipe();
    ck_assert(stack__event_open(&cancel));
    if (_i)
        stack__event_raise(&cancel);
    int64_t deadline = stack__clock_now_ms() + (_i ? TEST_PATIENCE_MS : 50);
    int problem = stack__fs_read_until(&read, pipe_name, deadline, cancel.fd);
    CloseHandle(pipe);
    stack__event_close(&cancel);
    stack__buffer_free(&read);
    ck_assert_int_eq(problem, _i ? ECANCELED : ETIMEDOUT);
}
END_TEST

static void feed(void *pipe)
{
    DWORD count;
    ConnectNamedPipe(pipe, NULL);
    WriteFile(pipe, "pip", 3, &count, NULL);
    stack__wait_readable(-1, 50);
    WriteFile(pipe, "ed\n", 3, &count, NULL);
    CloseHandle(pipe);
}

START_TEST(a_pipe_is_described_unopened_and_read_to_its_end)
{
    stack__buffer read = {0};
    stack__fs_info info;
    stack__thread *feeder = stack__thread_start(feed, open_pipe(), TEST_STACK_SIZE);
    ck_assert_ptr_nonnull(feeder);
    ck_assert_int_eq(stack__fs_describe(&info, pipe_name), 0);
    ck_assert_int_eq(info.kind, STACK__FS_PIPE);
    int64_t deadline = stack__clock_now_ms() + TEST_PATIENCE_MS;
    ck_assert_int_eq(stack__fs_read_until(&read, pipe_name, deadline, -1), 0);
    stack__thread_join(feeder);
    ck_assert_str_eq(stack__buffer_text(&read), "piped\n");
    stack__buffer_free(&read);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("file");
    TCase *tests = case_in_scratch(suite);
    tcase_add_test(tests, private_files_let_in_their_owner_alone);
    tcase_add_test(tests, a_shared_file_is_seen_and_made_private);
    tcase_add_test(tests, a_childs_name_leads_nowhere_else);
    tcase_add_test(tests, either_slash_divides_a_path);
    tcase_add_test(tests, a_device_is_no_file_and_bad_utf8_no_name);
    tcase_add_test(tests, a_folder_is_removed_with_its_read_only_files);
    tcase_add_loop_test(tests, a_silent_pipe_is_not_waited_for_forever, 0, 2);
    tcase_add_test(tests, a_pipe_is_described_unopened_and_read_to_its_end);
    return suite;
}
