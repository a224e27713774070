#include "stackctl/common/package/gpg.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/process.h"
#include "util/base/encoding.h"
#include "util/os/environment.h"

#include <string.h>

enum {
    GPG_SECONDS = 600 /* Time to type a passphrase or touch a token. */
};

/* Runs gpg on the user's keyring, or with `home` on a throwaway one that starts no agent. */
static bool run_gpg(job_context *job, process_call *process, const char *home,
                    const char *const *arguments)
{
    string_list line = {0};
    const char *const isolated[] = {"--homedir", home, "--no-options", "--no-autostart", NULL};
    bool ok = strings_add(job, &line, "gpg") && strings_add(job, &line, "--batch");
    for (size_t i = 0; ok && home && isolated[i]; i++)
        ok = strings_add(job, &line, isolated[i]);
    for (size_t i = 0; ok && arguments[i]; i++)
        ok = strings_add(job, &line, arguments[i]);
    if (!ok || !strings_add(job, &line, NULL))
        return false;

    process->arguments = line.items;
    process->seconds = GPG_SECONDS;
    process->output_limit = SMALL_FILE_LIMIT;
    process->if_missing =
        "cannot find gpg on PATH; install GnuPG (the package is usually \"gnupg\")";
    return process_run(job, process);
}

/* Field `index` of the status line that starts with `keyword`, which is field 0; or NULL.
 * On Windows the lines end in CRLF. */
static const char *status_field(job_context *job, const process_call *process, const char *keyword,
                                size_t index)
{
    const char *prefix = job_format(job, "[GNUPG:] %s ", keyword);
    string_list lines, fields;
    if (!strings_split(job, &lines, process->output.data, '\n'))
        return NULL;
    for (size_t i = 0; i < lines.count; i++)
        if (stack__text_has_prefix(lines.items[i], prefix) &&
            strings_split(job, &fields, job_trim(job, lines.items[i]), ' ') &&
            index + 1 < fields.count)
            return fields.items[index + 1];
    return NULL;
}

static bool export_key(job_context *job, gpg_signer *signer, const char *home)
{
    process_call process = {0};
    if (!run_gpg(job, &process, home,
                 (const char *[]){"--armor", "--export-options", "export-minimal", "--output", "-",
                                  "--export", signer->fingerprint, NULL}))
        return false;
    signer->public_key = process.output.data;
    if (!process.succeeded || !process.output.length)
        return JOB_FAIL(job, "gpg could not export the key %s:\n%s", signer->fingerprint,
                        process.errors);
    return true;
}

/* gpg would take a byte-order mark or a carriage return for part of the passphrase. */
static const char *first_line(job_context *job, const char *path)
{
    const char *text = input_read_lines(job, path);
    return text ? job_copy(job, text, strcspn(text, "\n")) : NULL;
}

bool gpg_sign(job_context *job, gpg_signer *signer, const char *signature, const char *file,
              const char *key, const char *passphrase_file)
{
    enum {
        PASSPHRASE_ARGUMENTS = 2,
        FINGERPRINT_FIELD = 6
    };
    /* clang-format off */
    const char *const arguments[] = {
        "--pinentry-mode=loopback", "--passphrase-fd=0",
        "--no-armor", "--no-textmode", /* Terraform would refuse what these in a gpg.conf give. */
        "--status-fd=1", "--local-user", key, "--output", signature, "--detach-sign", "--", file,
        NULL};
    /* clang-format on */
    process_call process = {.input = passphrase_file ? first_line(job, passphrase_file) : NULL};
    if ((passphrase_file && !process.input) ||
        !run_gpg(job, &process, NULL, arguments + (passphrase_file ? 0 : PASSPHRASE_ARGUMENTS)))
        return false;
    signer->fingerprint = status_field(job, &process, "SIG_CREATED", FINGERPRINT_FIELD);
    if (!process.succeeded || !signer->fingerprint)
        return JOB_FAIL(job,
                        "gpg could not sign with the key \"%s\"; `gpg --list-secret-keys` "
                        "shows the keys that it has\n%s",
                        key, process.errors);
    return export_key(job, signer, NULL);
}

/* Gives the fingerprint of the first primary key. */
static const char *import_key(job_context *job, const char *home, const char *key_file)
{
    stack__buffer bytes = {.limit = SMALL_FILE_LIMIT};
    process_call process = {0};
    int problem = input_load(&bytes, key_file);
    /* A key is armoured text, or else packets that gpg takes as they are. */
    stack__encoding_error not_text;
    if (!problem)
        stack__text_decode(&bytes, &not_text);
    bool readable = job_check(job, problem, "cannot read %s", key_file);
    stack__text key = job_take(job, &bytes);
    if (!readable)
        return NULL;
    if (strstr(key.data, "PRIVATE KEY BLOCK")) {
        job_fail(job, JOB_FAILED,
                 "%s holds a private key; give the public one, from `gpg --armor --export`",
                 key_file);
        return NULL;
    }
    /* gpg does not find the armour in an indented key. */
    string_list lines;
    stack__buffer armour = {0};
    if (strstr(key.data, "-----BEGIN PGP") && strings_split(job, &lines, key.data, '\n')) {
        for (size_t i = 0; i < lines.count; i++)
            stack__buffer_format(&armour, "%s\n", job_trim(job, lines.items[i]));
        key = job_take(job, &armour);
    }
    const char *copy = job_path(job, home, "key");
    if (!file_write(job, copy, key, 0600) ||
        !run_gpg(job, &process, home, (const char *[]){"--status-fd=1", "--import", copy, NULL}))
        return NULL;
    const char *fingerprint = status_field(job, &process, "IMPORT_OK", 2);
    if (!fingerprint)
        job_fail(job, JOB_FAILED,
                 "%s holds no OpenPGP public key; make one with `gpg --armor --export`", key_file);
    return fingerprint;
}

static bool check_signature(job_context *job, gpg_signer *signer, const char *home,
                            const char *signature, const char *file, const char *key_file)
{
    process_call process = {0};
    if (!run_gpg(job, &process, home,
                 (const char *[]){"--status-fd=1", "--verify", "--", signature, file, NULL}))
        return false;
    const char *name = stack__path_base(file);
    const char *unknown_key = status_field(job, &process, "NO_PUBKEY", 1);
    if (unknown_key)
        return JOB_FAIL(job, "%s was signed by the key %s, which is not in %s", name, unknown_key,
                        key_file);
    if (status_field(job, &process, "REVKEYSIG", 0))
        return JOB_FAIL(job, "%s was signed by a key that has been revoked", name);

    signer->fingerprint = status_field(job, &process, "VALIDSIG", 1);
    bool expired = status_field(job, &process, "EXPKEYSIG", 0);
    if (!signer->fingerprint || status_field(job, &process, "BADSIG", 0) ||
        !(expired || status_field(job, &process, "GOODSIG", 0)))
        return JOB_FAIL(job,
                        "the signature does not match %s: one of the two has changed since "
                        "the release was signed",
                        name);
    /* Terraform accepts it, and old releases outlive their keys. */
    if (expired)
        JOB_WARN(job, "the signing key %s has expired", signer->fingerprint);
    return true;
}

bool gpg_verify(job_context *job, gpg_signer *signer, const char *signature, const char *file,
                const char *key_file)
{
    stack__text bytes;
    if (!input_read_bytes(job, &bytes, signature, SMALL_FILE_LIMIT))
        return false;
    if (strstr(bytes.data, "-----BEGIN PGP"))
        return JOB_FAIL(job,
                        "%s is ASCII-armoured, which Terraform refuses; convert it with "
                        "`gpg --dearmor`",
                        stack__path_base(signature));

    const char *home = folder_make_temporary(job, stack__env_temporary_folder());
    if (!home)
        return false;
    bool ok = import_key(job, home, key_file) &&
              check_signature(job, signer, home, signature, file, key_file) &&
              export_key(job, signer, home);
    stack__dir_remove(home);
    return ok;
}

const char *gpg_primary_key(job_context *job, const char *key_file)
{
    const char *home = folder_make_temporary(job, stack__env_temporary_folder());
    if (!home)
        return NULL;
    const char *fingerprint = import_key(job, home, key_file);
    stack__dir_remove(home);
    return fingerprint;
}
