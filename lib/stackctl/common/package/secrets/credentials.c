/* Private keys, tokens, and our own stores of them. */
#include "stackctl/common/package/secrets/kinds.h"
#include "util/base/json.h"

#include <string.h>

#define BASE64 STACK__LETTERS STACK__DIGITS "+/"

enum {
    /* Armour has lines of 64 characters, and a manual that shows a key cuts it shorter. */
    SHORTEST_KEY_LINE = 48,
    /* Headers such as Proc-Type and Comment come before the first line. */
    MAX_ARMOUR_HEADERS = 512,
    SHORTEST_BINARY_KEY = 48,
    SHORTEST_NAMED_TOKEN = 6,
    SHORTEST_TOKEN = 16,
    MAX_TOKEN = 8192,
    SQLITE_APPLICATION_OFFSET = 68
};

/* ---- Private keys ---- */

static bool has_key_line(const char *after_label)
{
    for (const char *at = after_label; *at && at - after_label < MAX_ARMOUR_HEADERS; at++) {
        if (stack__text_has_prefix(at, "-----END"))
            return false;
        size_t length = 0;
        while (length < SHORTEST_KEY_LINE && at[length] && strchr(BASE64, at[length]))
            length++;
        if (length == SHORTEST_KEY_LINE)
            return true;
    }
    return false;
}

/* Anywhere in the text, as in a heredoc or a service account's JSON. The label alone is no key: a
 * variable's validation may well name it. */
static bool holds_armoured_key(job_context *job, const file_sample *file)
{
    static const char begin[] = "-----BEGIN ";
    const char *text = file->content.data, *end = text + file->content.length;
    for (const char *at = text;
         (at = stack__text_find(at, (size_t)(end - at), begin, strlen(begin)));) {
        bool starts_file = at == text;
        at += strlen(begin);
        size_t length = strspn(at, STACK__LETTERS STACK__DIGITS " ");
        if (!stack__text_find(at, length, "PRIVATE KEY", strlen("PRIVATE KEY")))
            continue;
        if (has_key_line(at + length) || (starts_file && !has_template_name(job, file->name)))
            return true;
    }
    return stack__text_has_prefix(text, "PuTTY-User-Key-File-");
}

/* PKCS #1, #8 and #12 and SEC 1 are one sequence that starts with a small version number. A
 * certificate or a public key starts with another sequence or a large number. */
static bool is_der_key(const unsigned char *bytes, size_t length)
{
    enum {
        SEQUENCE = 0x30,
        INTEGER = 0x02,
        LONG_FORM = 0x80,
        PKCS12_VERSION = 3
    };
    size_t length_bytes = bytes[1] > LONG_FORM ? bytes[1] - (size_t)LONG_FORM : 0;
    if (bytes[0] != SEQUENCE || length_bytes > 2)
        return false;
    size_t declared = length_bytes ? 0 : bytes[1];
    for (size_t i = 0; i < length_bytes; i++)
        declared = declared << 8 | bytes[2 + i];
    const unsigned char *first = bytes + 2 + length_bytes;
    return 2 + length_bytes + declared == length && first[0] == INTEGER && first[1] == 1 &&
           first[2] <= PKCS12_VERSION;
}

/* What `gpg --export-secret-keys` writes: a secret-key packet of version 4 (RFC 4880, 5.5). */
static bool is_openpgp_key(const unsigned char *bytes)
{
    enum {
        WITH_SHORT_LENGTH = 0x94,
        WITH_LONG_LENGTH = 0x95,
        ALGORITHM_OFFSET = 5
    };
    static const unsigned char algorithms[] = {1 /* RSA */, 17 /* DSA */, 19 /* ECDSA */,
                                               22 /* EdDSA */};
    if (bytes[0] != WITH_SHORT_LENGTH && bytes[0] != WITH_LONG_LENGTH)
        return false;
    const unsigned char *packet = bytes + (bytes[0] == WITH_SHORT_LENGTH ? 2 : 3);
    return packet[0] == 4 && memchr(algorithms, packet[ALGORITHM_OFFSET], sizeof algorithms);
}

static bool holds_private_key(job_context *job, const file_sample *file)
{
    const unsigned char *bytes = (const unsigned char *)file->content.data;
    if (file->is_text && holds_armoured_key(job, file))
        return true;
    return file->content.length >= SHORTEST_BINARY_KEY &&
           (is_der_key(bytes, file->content.length) || is_openpgp_key(bytes));
}

/* ---- Tokens ---- */

/* The length of the one word of ASCII that is all of the text, or 0. */
static size_t lone_word(const char **word, stack__text text)
{
    *word = stack__text_trim(text.data, &text.length);
    if (text.length > MAX_TOKEN)
        return 0;
    for (size_t i = 0; i < text.length; i++)
        if ((*word)[i] <= ' ' || (*word)[i] > '~')
            return 0;
    return text.length;
}

/* Unlike a version, a file's name or a URL. */
static bool looks_generated(const char *word, size_t length)
{
    const char *number = word + (*word == 'v');
    size_t digits = strspn(number, STACK__DIGITS);
    bool is_version = digits && number[digits] == '.';
    return length >= SHORTEST_TOKEN && strspn(word, BASE64 "=-_.~") == length &&
           strpbrk(word, STACK__DIGITS) && !is_version;
}

/* The mode alone says nothing, since under a umask of 077 every file is its owner's only. */
static bool is_token(job_context *job, const file_sample *file)
{
    const char *word;
    size_t length = lone_word(&word, file->content);
    if (!length || strchr("{[", *word) || has_template_name(job, file->name) ||
        has_source_name(file->name))
        return false;
    if (has_credential_name(job, file->name))
        return length >= SHORTEST_NAMED_TOKEN;
    return file->is_owners_only && looks_generated(word, length) &&
           !has_checksum_name(job, file->name);
}

/* ---- Our own files ---- */

/* The credentials helper's, whose shape is also that of Terraform's credentials.tfrc.json. */
static bool is_credentials_file(stack__text text)
{
    stack__json root;
    if (!stack__json_parse(&root, text.data, text.length, NULL))
        return false;
    stack__json hosts = stack__json_get(root, "credentials");
    for (stack__json entry = {0}; stack__json_next(hosts, NULL, &entry);)
        if (stack__json_get(entry, "token").kind == STACK__JSON_STRING)
            return true;
    return false;
}

static bool is_control_plane_database(stack__text bytes)
{
    static const char sqlite[] = "SQLite format 3", application[] = "STKK";
    return bytes.length >= SQLITE_APPLICATION_OFFSET + strlen(application) &&
           memcmp(bytes.data, sqlite, sizeof sqlite) == 0 &&
           memcmp(bytes.data + SQLITE_APPLICATION_OFFSET, application, strlen(application)) == 0;
}

const char *find_credential(job_context *job, const file_sample *file)
{
    if (holds_private_key(job, file))
        return "it holds a private key";
    if (is_control_plane_database(file->content))
        return "it is a database of `stackctl serve`, with reports and inputs in clear";
    if (is_token(job, file))
        return "it looks like a token or a password";
    if (!has_template_name(job, file->name) && is_credentials_file(file->content))
        return "it is a credentials file";
    return NULL;
}
