/* The one rule for what is secret in a config. stackctl includes this header too, for the
 * placeholders of a fixture and the text of a diff, which the stable ABI has no need of. */
#ifndef STACK_CONFIG_REDACT_H
#define STACK_CONFIG_REDACT_H

#include "stack/failure.h"
#include "util/base/redactor.h"

/* ---- sensitive.c ---- */

/* If it does not, every input is sensitive. */
bool stack__config_names_sensitive_inputs(const stack_config *config);

/* ---- url_credentials.c ---- */

/* Adds what serves as a credential in each URL in `text`, which it borrows: a password, a
 * phone-home id, and the value of a parameter that is named like a signature or a token. */
void stack__redactor_add_from_urls(stack__redactor *self, stack__text text);

/* ---- redact.c ---- */

/* A zeroed struct withholds every sensitive value. */
typedef struct stack__redaction {
    const char *const *kept_inputs;
    size_t kept_count;
    /* Gives the text that stands for a sensitive value, or NULL to withhold it. `name` is that of
     * the input, secret or field, and `parent` holds the value; it is NULL for an input. */
    const char *(*placeholder)(void *context, stack__text name, const stack_value *value,
                               const stack_value *parent);
    /* Hears of each other value or key that had a secret in it. The path holds none. */
    void (*on_copy)(void *context, const char *path);
    void *context;
} stack__redaction;

/* Says why stack__redactor_failed, if it has. */
stack_status stack__redactor_check(const stack__redactor *self, stack__failure *failure);

/* Adds a config's sensitive values and the credentials in its URLs, all of which it borrows. */
void stack__redactor_add_config(stack__redactor *self, const stack_config *config);

/* What stack_config_redact does. */
stack_status stack__config_withhold(stack_config **redacted, const stack_config *config,
                                    const char *const *kept_inputs, size_t count,
                                    stack__failure *failure);

/* The same, with the caller's placeholders. It leaves `secrets` sorted and with those of `config`,
 * for other text. */
stack_status stack__config_redact(stack_config **redacted, const stack_config *config,
                                  const stack__redaction *how, stack__redactor *secrets,
                                  stack__failure *failure);

#endif
