#include "stackctl/common/digest.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

static bool absorb(job_context *job, void *context, const void *bytes, size_t length)
{
    if (!EVP_DigestUpdate(context, bytes, length))
        return JOB_FAIL(job, "SHA-256 failed");
    return true;
}

static bool digest(job_context *job, unsigned char *result, byte_source *produce, void *source)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool ok = context && EVP_DigestInit_ex(context, EVP_sha256(), NULL) &&
              produce(job, source, absorb, context) && EVP_DigestFinal_ex(context, result, NULL);
    EVP_MD_CTX_free(context);
    if (!ok)
        return JOB_FAIL(job, "SHA-256 failed");
    return true;
}

const char *digest_hex(job_context *job, const unsigned char *bytes, size_t length)
{
    stack__buffer out = {0};
    for (size_t i = 0; i < length; i++)
        stack__buffer_format(&out, "%02x", bytes[i]);
    stack__text text = job_take(job, &out);
    return job->arena.failed ? NULL : text.data;
}

const char *digest_sha256(job_context *job, byte_source *produce, void *source)
{
    unsigned char sum[SHA256_DIGEST_LENGTH];
    return digest(job, sum, produce, source) ? digest_hex(job, sum, sizeof sum) : NULL;
}

static bool produce_file(job_context *job, void *source, byte_sink *sink, void *context)
{
    return file_stream(job, *(const char **)source, sink, context);
}

const char *digest_file(job_context *job, const char *path)
{
    return digest_sha256(job, produce_file, &path);
}

const char *digest_sum_line(job_context *job, const char *sha256, const char *name)
{
    return job_format(job, "%s  %s\n", sha256, name);
}

static int compare_by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a + SHA256_HEX_LENGTH,
                  *(const char *const *)b + SHA256_HEX_LENGTH);
}

static bool produce_lines(job_context *job, void *source, byte_sink *sink, void *context)
{
    const string_list *lines = source;
    for (size_t i = 0; i < lines->count; i++)
        if (!sink(job, context, lines->items[i], strlen(lines->items[i])))
            return false;
    return true;
}

const char *digest_package(job_context *job, string_list *sum_lines)
{
    if (sum_lines->count)
        qsort(sum_lines->items, sum_lines->count, sizeof *sum_lines->items, compare_by_name);
    unsigned char sum[SHA256_DIGEST_LENGTH], encoded[2 * SHA256_DIGEST_LENGTH];
    if (!digest(job, sum, produce_lines, sum_lines))
        return NULL;
    EVP_EncodeBlock(encoded, sum, sizeof sum);
    return stack__arena_format(&job->arena, "h1:%s", (const char *)encoded);
}
