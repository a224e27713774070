#include "tool/controlplane/auth.h"

#include "base/wipe.h"
#include "tool/controlplane/encoding.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum {
    MAX_TOKEN_FILE_SIZE = 1024 * 1024
};

typedef struct issued_token {
    char token[STACK__ISSUED_TOKEN_SIZE];
    char org_id[STACK__ORG_ID_SIZE];
    int64_t expires_ms;
} issued_token;

struct stack__issuer {
    pthread_mutex_t lock;
    size_t issued;
    issued_token ring[STACK__MAX_ISSUED_TOKENS];
};

bool stack__secrets_equal(const char *secret, const char *offered)
{
    size_t length = strlen(secret);
    if (length == 0 || length != strlen(offered))
        return false;
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= (unsigned char)(secret[i] ^ offered[i]);
    return difference == 0;
}

int stack__token_list_read(stack__buffer *lines, const stack__token_list *list)
{
    lines->limit = MAX_TOKEN_FILE_SIZE;
    if (!list->file)
        return stack__buffer_string(lines, list->text ? list->text : "") ? 0 : ENOMEM;
    int problem = stack__buffer_read_file(lines, list->file);
    return problem ? problem : stack__recode_to_utf8(lines);
}

bool stack__token_list_has(const stack__token_list *list, const char *token)
{
    stack__buffer lines = {0};
    bool found = false;
    if (stack__token_list_read(&lines, list) == 0 && lines.data) {
        char *rest = NULL;
        for (char *line = strtok_r(lines.data, "\r\n", &rest); line;
             line = strtok_r(NULL, "\r\n", &rest)) {
            for (char *end = line + strlen(line); end > line && strchr(" \t", end[-1]);)
                *--end = '\0';
            found |= stack__secrets_equal(line + strspn(line, " \t"), token);
        }
    }
    stack__buffer_free(&lines);
    return found;
}

stack__issuer *stack__issuer_new(void)
{
    stack__issuer *issuer = calloc(1, sizeof *issuer);
    if (issuer)
        pthread_mutex_init(&issuer->lock, NULL);
    return issuer;
}

void stack__issuer_free(stack__issuer *issuer)
{
    if (!issuer)
        return;
    pthread_mutex_destroy(&issuer->lock);
    stack__wipe_free(issuer, sizeof *issuer);
}

bool stack__issuer_issue(stack__issuer *issuer, char token[STACK__ISSUED_TOKEN_SIZE],
                         const char *org_id, int64_t expires_ms)
{
    unsigned char random[STACK__ISSUED_TOKEN_SIZE / 2];
    if (strlen(org_id) >= STACK__ORG_ID_SIZE || getentropy(random, sizeof random) != 0)
        return false;
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(token + 2 * i, 3, "%02x", random[i]);
    stack__wipe(random, sizeof random);

    pthread_mutex_lock(&issuer->lock);
    issued_token *slot = &issuer->ring[issuer->issued++ % STACK__MAX_ISSUED_TOKENS];
    memcpy(slot->token, token, sizeof slot->token);
    memcpy(slot->org_id, org_id, strlen(org_id) + 1);
    slot->expires_ms = expires_ms;
    pthread_mutex_unlock(&issuer->lock);
    return true;
}

bool stack__issuer_check(stack__issuer *issuer, char org_id[STACK__ORG_ID_SIZE], const char *token,
                         int64_t now_ms)
{
    bool found = false;
    pthread_mutex_lock(&issuer->lock);
    for (size_t i = 0; i < issuer->issued && i < STACK__MAX_ISSUED_TOKENS && !found; i++) {
        const issued_token *slot = &issuer->ring[i];
        found = now_ms < slot->expires_ms && stack__secrets_equal(slot->token, token);
        if (found)
            memcpy(org_id, slot->org_id, sizeof slot->org_id);
    }
    pthread_mutex_unlock(&issuer->lock);
    return found;
}
