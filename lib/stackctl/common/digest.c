#include "stackctl/common/digest.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

static bool absorb(stack__job *job, void *context, const void *bytes, size_t length)
{
    if (!EVP_DigestUpdate(context, bytes, length))
        return STACK__FAIL(job, "SHA-256 failed");
    return true;
}

static bool digest(stack__job *job, unsigned char *result, stack__source *produce, void *source)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool ok = context && EVP_DigestInit_ex(context, EVP_sha256(), NULL) &&
              produce(job, source, absorb, context) && EVP_DigestFinal_ex(context, result, NULL);
    EVP_MD_CTX_free(context);
    if (!ok)
        return STACK__FAIL(job, "SHA-256 failed");
    return true;
}

const char *stack__hex(stack__job *job, const unsigned char *bytes, size_t length)
{
    stack__buffer out = {0};
    for (size_t i = 0; i < length; i++)
        stack__buffer_format(&out, "%02x", bytes[i]);
    stack__text text = stack__job_take(job, &out);
    return job->arena.failed ? NULL : text.data;
}

const char *stack__sha256(stack__job *job, stack__source *produce, void *source)
{
    unsigned char sum[SHA256_DIGEST_LENGTH];
    return digest(job, sum, produce, source) ? stack__hex(job, sum, sizeof sum) : NULL;
}

static bool produce_file(stack__job *job, void *source, stack__sink *sink, void *context)
{
    return stack__file_stream(job, *(const char **)source, sink, context);
}

const char *stack__sha256_file(stack__job *job, const char *path)
{
    return stack__sha256(job, produce_file, &path);
}

const char *stack__sum_line(stack__job *job, const char *sha256, const char *name)
{
    return stack__job_format(job, "%s  %s\n", sha256, name);
}

static int compare_by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a + STACK__SHA256_HEX_LENGTH,
                  *(const char *const *)b + STACK__SHA256_HEX_LENGTH);
}

static bool produce_lines(stack__job *job, void *source, stack__sink *sink, void *context)
{
    const stack__strings *lines = source;
    for (size_t i = 0; i < lines->count; i++)
        if (!sink(job, context, lines->items[i], strlen(lines->items[i])))
            return false;
    return true;
}

const char *stack__package_hash(stack__job *job, stack__strings *sum_lines)
{
    if (sum_lines->count)
        qsort(sum_lines->items, sum_lines->count, sizeof *sum_lines->items, compare_by_name);
    unsigned char sum[SHA256_DIGEST_LENGTH], encoded[2 * SHA256_DIGEST_LENGTH];
    if (!digest(job, sum, produce_lines, sum_lines))
        return NULL;
    EVP_EncodeBlock(encoded, sum, sizeof sum);
    return stack__arena_format(&job->arena, "h1:%s", (const char *)encoded);
}
