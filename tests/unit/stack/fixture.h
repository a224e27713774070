/* What the tests of requests share: two servers, a client with a request, and the last outcome.
 * Every secret in these tests holds SECRET, and no error or log line may. */
#ifndef TESTS_STACK_FIXTURE_H
#define TESTS_STACK_FIXTURE_H

#include "server.h"
#include "support/scratch.h"
#include "support/system.h"
#include "unit.h"
#include "util/base/buffer.h"

#include <stack/stack.h>
#include <stdatomic.h>
#include <string.h>

#define PHONE_HOME_ID "phSECRET"
#define TOKEN "tokenSECRET"
#define CONFIG "{\"config\":{\"runner_id\":\"run1\"}}"
#define GRANT(token) "{\"authenticated\":true,\"token\":\"" token "\"}"
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#define assert_holds(text, part) \
    ck_assert_msg(strstr(text, part), "no \"%s\" in \"%s\"", part, text)
#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "\"%s\" in \"%s\"", part, text)

extern server *plane, *other;
extern stack_client *client;
extern stack_request *request;
extern stack_config *config;
extern stack_error *error;
extern stack__buffer logged;
extern atomic_int stuck_lookups;

/* A test case whose tests start with an empty environment and use_generation_2. */
TCase *add_fixture_case(Suite *suite);

/* These results last until the test ends. */
const char *format(const char *pattern, ...) STACK__PRINTF(1, 2);
const char *url_of(const server *target, const char *host, const char *path);
const char *temporary_file(const char *content);

/* Each replaces the client and the request, which is for the install inl1 and has an empty
 * payload. The first sets no credential and nothing else; the others turn retries off and allow
 * plain HTTP, and a NULL URL there is `plane`'s. */
void use_client(const char *url);
void use_generation_1(const char *url);
void use_generation_2(const char *url);
void use_oidc(void);

/* Make the call, and check that its out-parameters agree with its status and tell no secret. */
stack_status fetch(void);
stack_status report(void);
void set_payload(const char *json);
/* Of the last request that `plane` got. */
const char *last_body(void);
/* A read that succeeds, with this token in its last request. */
void assert_fetches_with(const char *token);

/* `subject` may be NULL, for none. */
#define assert_error(subject, part)                             \
    do {                                                        \
        assert_holds(stack_error_message(error), part);         \
        ck_assert_pstr_eq(stack_error_subject(error), subject); \
    } while (0)

#endif
