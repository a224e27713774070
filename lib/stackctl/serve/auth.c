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
    char token[STACK__ISSUED_TOKEN_SIZE];
    char org_id[STACK__ORG_ID_SIZE];
    int64_t expires_ms;
} issued_token;

struct stack__issuer {
    stack__monitor *lock;
    size_t issued, spent;
    issued_token ring[STACK__MAX_ISSUED_TOKENS];
    char spent_ring[STACK__MAX_ISSUED_TOKENS][STACK__SHA256_HEX_LENGTH];
};

static const char *read_tokens(stack__job *job, const stack__token_list *list)
{
    if (!list->file)
        return list->text ? list->text : "";
    const char *text = stack__lines_read(job, list->file);
    if (text && (!stack__is_blank(text) || STACK__FAIL(job, "%s is empty", list->file)))
        return text;
    stack__job_explain(job, "cannot use the token file");
    return NULL;
}

bool stack__token_list_check(stack__job *job, const stack__token_list *list)
{
    return read_tokens(job, list);
}

bool stack__token_list_has(stack__job *job, const stack__token_list *list, const char *token,
                           bool *found)
{
    stack__strings lines = {0};
    const char *text = read_tokens(job, list);
    *found = false;
    if (!text || !stack__strings_split(job, &lines, text, '\n'))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        *found |= stack__secrets_equal(stack__job_trim(job, lines.items[i]), token);
    return !job->arena.failed;
}

const char *stack__token_list_first(stack__job *job, const stack__token_list *list)
{
    const char *text = read_tokens(job, list);
    if (!text)
        return NULL;
    text = stack__job_trim(job, text);
    return stack__job_trim(job, stack__job_copy(job, text, strcspn(text, "\n")));
}

const char *stack__random_id(stack__job *job)
{
    unsigned char random[16];
    bool ok = stack__random(random, sizeof random) ||
              STACK__FAIL(job, "the system gives no random numbers");
    const char *id = ok ? stack__hex(job, random, sizeof random) : NULL;
    stack__wipe(random, sizeof random);
    return id;
}

stack__issuer *stack__issuer_new(void)
{
    stack__issuer *issuer = calloc(1, sizeof *issuer);
    if (issuer && (issuer->lock = stack__monitor_new()))
        return issuer;
    free(issuer);
    return NULL;
}

void stack__issuer_free(stack__issuer *issuer)
{
    if (!issuer)
        return;
    stack__monitor_free(issuer->lock);
    stack__wipe_free(issuer, sizeof *issuer);
}

bool stack__issuer_issue(stack__issuer *issuer, char token[STACK__ISSUED_TOKEN_SIZE],
                         const char *org_id, int64_t expires_ms)
{
    unsigned char random[STACK__ISSUED_TOKEN_SIZE / 2];
    if (strlen(org_id) >= STACK__ORG_ID_SIZE || !stack__random(random, sizeof random))
        return false;
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(token + 2 * i, 3, "%02x", random[i]);
    stack__wipe(random, sizeof random);

    stack__monitor_enter(issuer->lock);
    issued_token *slot = &issuer->ring[issuer->issued++ % STACK__MAX_ISSUED_TOKENS];
    memcpy(slot->token, token, sizeof slot->token);
    memcpy(slot->org_id, org_id, strlen(org_id) + 1);
    slot->expires_ms = expires_ms;
    stack__monitor_leave(issuer->lock);
    return true;
}

bool stack__issuer_spend(stack__issuer *issuer, const char *sha256)
{
    bool is_new = true;
    stack__monitor_enter(issuer->lock);
    for (size_t i = 0; i < issuer->spent && i < STACK__MAX_ISSUED_TOKENS && is_new; i++)
        is_new = memcmp(issuer->spent_ring[i], sha256, STACK__SHA256_HEX_LENGTH) != 0;
    if (is_new)
        memcpy(issuer->spent_ring[issuer->spent++ % STACK__MAX_ISSUED_TOKENS], sha256,
               STACK__SHA256_HEX_LENGTH);
    stack__monitor_leave(issuer->lock);
    return is_new;
}

bool stack__issuer_check(stack__issuer *issuer, char org_id[STACK__ORG_ID_SIZE], const char *token,
                         int64_t now_ms)
{
    bool found = false;
    stack__monitor_enter(issuer->lock);
    for (size_t i = 0; i < issuer->issued && i < STACK__MAX_ISSUED_TOKENS && !found; i++) {
        const issued_token *slot = &issuer->ring[i];
        found = now_ms < slot->expires_ms && stack__secrets_equal(slot->token, token);
        if (found)
            memcpy(org_id, slot->org_id, sizeof slot->org_id);
    }
    stack__monitor_leave(issuer->lock);
    return found;
}
