/* What a plan read, on its way to the apply.
 *
 * Terraform starts the provider anew for the apply, and does not read a data source again. So
 * stack_config leaves its stamp in the provider's data, and the refresh of a stack_phone_home,
 * which comes after it, copies that into the resource's private data. A saved plan holds that too.
 */
#include "provider.h"

#include <limits.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

/* Between these stands the stamp, or NO_STAMP, in base64. The Go provider fails on private data of
 * any other shape, and a user may go back to it. */
static const char private_start[] = "{\"plan_read_1\":\"", private_end[] = "\"}";
#define NO_STAMP "null"

struct stamp {
    struct stamp *earlier;
    char *text;
    bool has_sensitive;
    char install_id[];
};

/* The first read stands for all: a report that any of them fed is then checked. */
static const struct stamp *find(const provider_data *self, const char *install_id)
{
    const struct stamp *found = NULL;
    for (const struct stamp *at = atomic_load(&self->stamps); at; at = at->earlier)
        if (strcmp(at->install_id, install_id) == 0 &&
            (!found || at->has_sensitive || !found->has_sensitive))
            found = at;
    return found;
}

void stamps_add(stack_tf_call *call, const stack_tf_value *source, const stack_config *config,
                bool with_sensitive)
{
    provider_data *self = stack_tf_provider_data(call);
    const char *install_id = stack_tf_string(source, "install_id");
    if (!install_id)
        return;
    const struct stamp *known = find(self, install_id);
    if (known && (known->has_sensitive || !with_sensitive))
        return;
    struct stamp *stamp = calloc(1, sizeof *stamp + strlen(install_id) + 1);
    if (!stamp) {
        stack_tf_error(call, NULL, "fetch stack config failed", "Out of memory.");
        return;
    }
    stack_error *error = NULL;
    unsigned flags = with_sensitive ? STACK_STAMP_SENSITIVE : 0;
    if (stack_config_stamp(&stamp->text, config, flags, &error) != STACK_OK) {
        stack_tf_error(call, NULL, "fetch stack config failed", "%s", stack_error_message(error));
        stack_error_free(error);
        free(stamp);
        return;
    }
    stamp->has_sensitive = with_sensitive;
    memcpy(stamp->install_id, install_id, strlen(install_id));
    stamp->earlier = atomic_load(&self->stamps);
    while (!atomic_compare_exchange_weak(&self->stamps, &stamp->earlier, stamp))
        continue;
}

void stamps_free(provider_data *self)
{
    for (struct stamp *at = atomic_load(&self->stamps), *earlier; at; at = earlier) {
        earlier = at->earlier;
        stack_string_free(at->text);
        free(at);
    }
}

const char *stamp_of_this_run(stack_tf_call *call, const stack_tf_value *self)
{
    const char *install_id = stack_tf_string(self, "install_id");
    const struct stamp *found = install_id ? find(stack_tf_provider_data(call), install_id) : NULL;
    return found ? found->text : NULL;
}

/* A stamp is far shorter than INT_MAX, since a config has at most 64 MiB. */
void stamp_store(stack_tf_call *call, stack_tf_value *self)
{
    const char *stamp = stamp_of_this_run(call, self);
    const char *json = stamp ? stamp : NO_STAMP;
    unsigned char *encoded = stack_tf_alloc(call, (strlen(json) + 2) / 3 * 4 + 1);
    if (!encoded)
        return;
    EVP_EncodeBlock(encoded, (const unsigned char *)json, (int)strlen(json));
    const char *data = stack_tf_format(call, "%s%s%s", private_start, (char *)encoded, private_end);
    if (data)
        stack_tf_set_private(call, data, strlen(data));
}

const char *stamp_of_plan(stack_tf_call *call)
{
    const char *data = stack_tf_private(call, NULL);
    if (strncmp(data, private_start, strlen(private_start)) != 0)
        return NULL;
    const char *encoded = data + strlen(private_start);
    size_t length = strcspn(encoded, "\"");
    char *json = length < INT_MAX ? stack_tf_alloc(call, length + 1) : NULL;
    if (!json ||
        EVP_DecodeBlock((unsigned char *)json, (const unsigned char *)encoded, (int)length) <= 0)
        return NULL;
    return strcmp(json, NO_STAMP) == 0 ? "" : json;
}
