#include "stackctl/serve/auth.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/httpd/exchange.h"
#include "stackctl/common/input.h"
#include "util/base/wipe.h"
#include "util/os/random.h"
#include "util/os/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct issued_token {
    char token[ISSUED_TOKEN_SIZE];
    char org_id[ORG_ID_SIZE];
    int64_t expires_ms;
} issued_token;

struct token_issuer {
    stack__monitor *lock;
    size_t issued, spent;
    issued_token ring[MAX_ISSUED_TOKENS];
    char spent_ring[MAX_ISSUED_TOKENS][SHA256_HEX_LENGTH];
};

static const char *read_tokens(job_context *job, const token_list *list)
{
    if (!list->file)
        return list->text ? list->text : "";
    const char *text = input_read_lines(job, list->file);
    if (text && (!stack__text_is_blank(text) || JOB_FAIL(job, "%s is empty", list->file)))
        return text;
    job_explain(job, "cannot use the token file");
    return NULL;
}

bool token_list_check(job_context *job, const token_list *list)
{
    return read_tokens(job, list);
}

bool token_list_has(job_context *job, const token_list *list, const char *token, bool *found)
{
    string_list lines = {0};
    const char *text = read_tokens(job, list);
    *found = false;
    if (!text || !strings_split(job, &lines, text, '\n'))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        *found |= secrets_equal(job_trim(job, lines.items[i]), token);
    return !job->arena.failed;
}

const char *token_list_first(job_context *job, const token_list *list)
{
    const char *text = read_tokens(job, list);
    if (!text)
        return NULL;
    text = job_trim(job, text);
    return job_trim(job, job_copy(job, text, strcspn(text, "\n")));
}

const char *random_id(job_context *job)
{
    unsigned char random[16];
    bool ok = stack__random_bytes(random, sizeof random) ||
              JOB_FAIL(job, "the system gives no random numbers");
    const char *id = ok ? digest_hex(job, random, sizeof random) : NULL;
    stack__wipe(random, sizeof random);
    return id;
}

token_issuer *issuer_new(void)
{
    token_issuer *issuer = calloc(1, sizeof *issuer);
    if (issuer && (issuer->lock = stack__monitor_new()))
        return issuer;
    free(issuer);
    return NULL;
}

void issuer_free(token_issuer *issuer)
{
    if (!issuer)
        return;
    stack__monitor_free(issuer->lock);
    stack__wipe_free(issuer, sizeof *issuer);
}

bool issuer_issue(token_issuer *issuer, char token[ISSUED_TOKEN_SIZE], const char *org_id,
                  int64_t expires_ms)
{
    unsigned char random[ISSUED_TOKEN_SIZE / 2];
    if (strlen(org_id) >= ORG_ID_SIZE || !stack__random_bytes(random, sizeof random))
        return false;
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(token + 2 * i, 3, "%02x", random[i]);
    stack__wipe(random, sizeof random);

    stack__monitor_enter(issuer->lock);
    issued_token *slot = &issuer->ring[issuer->issued++ % MAX_ISSUED_TOKENS];
    memcpy(slot->token, token, sizeof slot->token);
    memcpy(slot->org_id, org_id, strlen(org_id) + 1);
    slot->expires_ms = expires_ms;
    stack__monitor_leave(issuer->lock);
    return true;
}

bool issuer_spend(token_issuer *issuer, const char *sha256)
{
    bool is_new = true;
    stack__monitor_enter(issuer->lock);
    for (size_t i = 0; i < issuer->spent && i < MAX_ISSUED_TOKENS && is_new; i++)
        is_new = memcmp(issuer->spent_ring[i], sha256, SHA256_HEX_LENGTH) != 0;
    if (is_new)
        memcpy(issuer->spent_ring[issuer->spent++ % MAX_ISSUED_TOKENS], sha256, SHA256_HEX_LENGTH);
    stack__monitor_leave(issuer->lock);
    return is_new;
}

bool issuer_check(token_issuer *issuer, char org_id[ORG_ID_SIZE], const char *token, int64_t now_ms)
{
    bool found = false;
    stack__monitor_enter(issuer->lock);
    for (size_t i = 0; i < issuer->issued && i < MAX_ISSUED_TOKENS && !found; i++) {
        const issued_token *slot = &issuer->ring[i];
        found = now_ms < slot->expires_ms && secrets_equal(slot->token, token);
        if (found)
            memcpy(org_id, slot->org_id, sizeof slot->org_id);
    }
    stack__monitor_leave(issuer->lock);
    return found;
}
