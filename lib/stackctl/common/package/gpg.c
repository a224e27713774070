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
static bool run_gpg(stack__job *job, stack__process *process, const char *home,
                    const char *const *arguments)
{
    stack__strings line = {0};
    const char *const isolated[] = {"--homedir", home, "--no-options", "--no-autostart", NULL};
    bool ok = stack__strings_add(job, &line, "gpg") && stack__strings_add(job, &line, "--batch");
    for (size_t i = 0; ok && home && isolated[i]; i++)
        ok = stack__strings_add(job, &line, isolated[i]);
    for (size_t i = 0; ok && arguments[i]; i++)
        ok = stack__strings_add(job, &line, arguments[i]);
    if (!ok || !stack__strings_add(job, &line, NULL))
        return false;

    process->arguments = line.items;
    process->seconds = GPG_SECONDS;
    process->output_limit = STACK__SMALL_FILE_LIMIT;
    process->if_missing =
        "cannot find gpg on PATH; install GnuPG (the package is usually \"gnupg\")";
    return stack__process_run(job, process);
}

/* Field `index` of the status line that starts with `keyword`, which is field 0; or NULL.
 * On Windows the lines end in CRLF. */
static const char *status_field(stack__job *job, const stack__process *process, const char *keyword,
                                size_t index)
{
    const char *prefix = stack__job_format(job, "[GNUPG:] %s ", keyword);
    stack__strings lines, fields;
    if (!stack__strings_split(job, &lines, process->output.data, '\n'))
        return NULL;
    for (size_t i = 0; i < lines.count; i++)
        if (stack__has_prefix(lines.items[i], prefix) &&
            stack__strings_split(job, &fields, stack__job_trim(job, lines.items[i]), ' ') &&
            index + 1 < fields.count)
            return fields.items[index + 1];
    return NULL;
}

static bool export_key(stack__job *job, stack__signer *signer, const char *home)
{
    stack__process process = {0};
    if (!run_gpg(job, &process, home,
                 (const char *[]){"--armor", "--export-options", "export-minimal", "--output", "-",
                                  "--export", signer->fingerprint, NULL}))
        return false;
    signer->public_key = process.output.data;
    if (!process.succeeded || !process.output.length)
        return STACK__FAIL(job, "gpg could not export the key %s:\n%s", signer->fingerprint,
                           process.errors);
    return true;
}

/* gpg would take a byte-order mark or a carriage return for part of the passphrase. */
static const char *first_line(stack__job *job, const char *path)
{
    const char *text = stack__lines_read(job, path);
    return text ? stack__job_copy(job, text, strcspn(text, "\n")) : NULL;
}

bool stack__gpg_sign(stack__job *job, stack__signer *signer, const char *signature,
                     const char *file, const char *key, const char *passphrase_file)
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
    stack__process process = {.input = passphrase_file ? first_line(job, passphrase_file) : NULL};
    if ((passphrase_file && !process.input) ||
        !run_gpg(job, &process, NULL, arguments + (passphrase_file ? 0 : PASSPHRASE_ARGUMENTS)))
        return false;
    signer->fingerprint = status_field(job, &process, "SIG_CREATED", FINGERPRINT_FIELD);
    if (!process.succeeded || !signer->fingerprint)
        return STACK__FAIL(job,
                           "gpg could not sign with the key \"%s\"; `gpg --list-secret-keys` "
                           "shows the keys that it has\n%s",
                           key, process.errors);
    return export_key(job, signer, NULL);
}

/* Gives the fingerprint of the first primary key. */
static const char *import_key(stack__job *job, const char *home, const char *key_file)
{
    stack__buffer bytes = {.limit = STACK__SMALL_FILE_LIMIT};
    stack__process process = {0};
    int problem = stack__input_load(&bytes, key_file);
    /* A key is armoured text, or else packets that gpg takes as they are. */
    stack__encoding_error not_text;
    if (!problem)
        stack__text_decode(&bytes, &not_text);
    bool readable = stack__job_check(job, problem, "cannot read %s", key_file);
    stack__text key = stack__job_take(job, &bytes);
    if (!readable)
        return NULL;
    if (strstr(key.data, "PRIVATE KEY BLOCK")) {
        stack__job_fail(job, STACK__FAILED,
                        "%s holds a private key; give the public one, from `gpg --armor --export`",
                        key_file);
        return NULL;
    }
    /* gpg does not find the armour in an indented key. */
    stack__strings lines;
    stack__buffer armour = {0};
    if (strstr(key.data, "-----BEGIN PGP") && stack__strings_split(job, &lines, key.data, '\n')) {
        for (size_t i = 0; i < lines.count; i++)
            stack__buffer_format(&armour, "%s\n", stack__job_trim(job, lines.items[i]));
        key = stack__job_take(job, &armour);
    }
    const char *copy = stack__job_path(job, home, "key");
    if (!stack__file_write(job, copy, key, 0600) ||
        !run_gpg(job, &process, home, (const char *[]){"--status-fd=1", "--import", copy, NULL}))
        return NULL;
    const char *fingerprint = status_field(job, &process, "IMPORT_OK", 2);
    if (!fingerprint)
        stack__job_fail(job, STACK__FAILED,
                        "%s holds no OpenPGP public key; make one with `gpg --armor --export`",
                        key_file);
    return fingerprint;
}

static bool check_signature(stack__job *job, stack__signer *signer, const char *home,
                            const char *signature, const char *file, const char *key_file)
{
    stack__process process = {0};
    if (!run_gpg(job, &process, home,
                 (const char *[]){"--status-fd=1", "--verify", "--", signature, file, NULL}))
        return false;
    const char *name = stack__path_base(file);
    const char *unknown_key = status_field(job, &process, "NO_PUBKEY", 1);
    if (unknown_key)
        return STACK__FAIL(job, "%s was signed by the key %s, which is not in %s", name,
                           unknown_key, key_file);
    if (status_field(job, &process, "REVKEYSIG", 0))
        return STACK__FAIL(job, "%s was signed by a key that has been revoked", name);

    signer->fingerprint = status_field(job, &process, "VALIDSIG", 1);
    bool expired = status_field(job, &process, "EXPKEYSIG", 0);
    if (!signer->fingerprint || status_field(job, &process, "BADSIG", 0) ||
        !(expired || status_field(job, &process, "GOODSIG", 0)))
        return STACK__FAIL(job,
                           "the signature does not match %s: one of the two has changed since "
                           "the release was signed",
                           name);
    /* Terraform accepts it, and old releases outlive their keys. */
    if (expired)
        STACK__WARN(job, "the signing key %s has expired", signer->fingerprint);
    return true;
}

bool stack__gpg_verify(stack__job *job, stack__signer *signer, const char *signature,
                       const char *file, const char *key_file)
{
    stack__text bytes;
    if (!stack__bytes_read(job, &bytes, signature, STACK__SMALL_FILE_LIMIT))
        return false;
    if (strstr(bytes.data, "-----BEGIN PGP"))
        return STACK__FAIL(job,
                           "%s is ASCII-armoured, which Terraform refuses; convert it with "
                           "`gpg --dearmor`",
                           stack__path_base(signature));

    const char *home = stack__folder_make_temporary(job, stack__temporary_folder());
    if (!home)
        return false;
    bool ok = import_key(job, home, key_file) &&
              check_signature(job, signer, home, signature, file, key_file) &&
              export_key(job, signer, home);
    stack__dir_remove(home);
    return ok;
}

const char *stack__gpg_primary_key(stack__job *job, const char *key_file)
{
    const char *home = stack__folder_make_temporary(job, stack__temporary_folder());
    if (!home)
        return NULL;
    const char *fingerprint = import_key(job, home, key_file);
    stack__dir_remove(home);
    return fingerprint;
}
