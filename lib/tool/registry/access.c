#include "tool/registry/access.h"

#include "tool/common/digest.h"

#include <inttypes.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_TOKEN = 4096
};

bool stack__access_require_token(stack__job *job, stack__access *access, const char *token_file)
{
    const char *text = stack__file_read_text(job, token_file);
    if (!text)
        return false;
    const char *token = stack__job_trim(job, text), *end = token;
    while (*end > ' ' && *end <= '~')
        end++;
    if (*end || end == token || end - token > MAX_TOKEN)
        return STACK__FAIL(job,
                           "%s must hold one token of 1 to %d ASCII characters without spaces; "
                           "`openssl rand -hex 32` makes one",
                           token_file, MAX_TOKEN);
    access->token = token;
    return RAND_bytes(access->key, sizeof access->key) == 1 ||
           STACK__FAIL(job, "cannot get random bytes from the system");
}

static const char *sign(stack__job *job, const stack__access *access, const char *text)
{
    unsigned char code[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    if (HMAC(EVP_sha256(), access->key, sizeof access->key, (const unsigned char *)text,
             strlen(text), code, &length))
        return stack__hex(job, code, length);
    stack__job_exhaust(job);
    return NULL;
}

/* Compares codes of the two, which takes the same time whatever their lengths and contents. */
static bool same_secret(stack__job *job, const stack__access *access, const char *a, const char *b)
{
    const char *first = sign(job, access, a), *second = sign(job, access, b);
    return first && second && CRYPTO_memcmp(first, second, STACK__SHA256_HEX_LENGTH) == 0;
}

bool stack__access_accepts_token(stack__job *job, const stack__access *access,
                                 const char *authorization)
{
    static const char scheme[] = "Bearer ";
    if (!access->token)
        return true;
    return authorization && strncasecmp(authorization, scheme, strlen(scheme)) == 0 &&
           same_secret(job, access, stack__job_trim(job, authorization + strlen(scheme)),
                       access->token);
}

static const char *link_signature(stack__job *job, const stack__access *access, const char *path,
                                  int64_t expires)
{
    return sign(job, access, stack__job_format(job, "%" PRId64 " %s", expires, path));
}

const char *stack__access_query(stack__job *job, const stack__access *access, const char *path,
                                int64_t now)
{
    int64_t expires = now + STACK__LINK_SECONDS;
    const char *signature = access->token ? link_signature(job, access, path, expires) : NULL;
    if (!signature)
        return "";
    return stack__job_format(job, "?expires=%" PRId64 "&signature=%s", expires, signature);
}

bool stack__access_accepts_link(stack__job *job, const stack__access *access, const char *path,
                                const char *expires, const char *signature, int64_t now)
{
    if (!expires || !signature)
        return false;
    char *end;
    int64_t deadline = strtoll(expires, &end, 10);
    const char *expected = link_signature(job, access, path, deadline);
    return !*end && now <= deadline && expected && same_secret(job, access, signature, expected);
}
