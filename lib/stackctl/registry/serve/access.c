#include "stackctl/registry/serve/access.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/httpd/exchange.h"
#include "stackctl/common/input.h"
#include "util/os/random.h"

#include <inttypes.h>
#include <openssl/hmac.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TOKEN = 4096
};

bool access_require_token(job_context *job, registry_access *access, const char *token_file)
{
    const char *text = input_read_lines(job, token_file);
    if (!text)
        return false;
    const char *token = job_trim(job, text), *end = token;
    while (*end > ' ' && *end <= '~')
        end++;
    if (*end || end == token || end - token > MAX_TOKEN)
        return JOB_FAIL(job,
                        "%s must hold one token of 1 to %d ASCII characters without spaces; "
                        "`openssl rand -hex 32` makes one",
                        token_file, MAX_TOKEN);
    access->token = token;
    if (!stack__random_bytes(access->key, sizeof access->key))
        return JOB_FAIL(job, "cannot get random bytes from the system");
    return true;
}

static const char *sign(job_context *job, const registry_access *access, const char *text)
{
    unsigned char code[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    if (HMAC(EVP_sha256(), access->key, sizeof access->key, (const unsigned char *)text,
             strlen(text), code, &length))
        return digest_hex(job, code, length);
    job->arena.failed = true;
    return NULL;
}

bool access_accepts_token(const registry_access *access, const char *bearer)
{
    return !access->token || (bearer && secrets_equal(access->token, bearer));
}

static const char *link_signature(job_context *job, const registry_access *access, const char *path,
                                  int64_t expires)
{
    return sign(job, access, job_format(job, "%" PRId64 " %s", expires, path));
}

const char *access_query(job_context *job, const registry_access *access, const char *path,
                         int64_t now)
{
    int64_t expires = now + LINK_SECONDS;
    const char *signature = access->token ? link_signature(job, access, path, expires) : NULL;
    if (!signature)
        return "";
    return job_format(job, "?expires=%" PRId64 "&signature=%s", expires, signature);
}

bool access_accepts_link(job_context *job, const registry_access *access, const char *path,
                         const char *expires, const char *signature, int64_t now)
{
    if (!expires || !signature)
        return false;
    char *end;
    int64_t deadline = strtoll(expires, &end, 10);
    const char *expected = link_signature(job, access, path, deadline);
    return !*end && now <= deadline && expected && secrets_equal(expected, signature);
}
