/* terraform-provider-cloudinit, a drop-in for hashicorp/cloudinit 2.4.0. */
#include "config.h"

static const stack_tf_attribute part_attributes[] = {
    {.name = "content",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .description = "The body of the part, which may be empty. No newline is added."},
    {.name = "content_type",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_COMPUTED,
     .default_json = "\"" DEFAULT_CONTENT_TYPE "\"",
     .min_length = 1,
     .description = "The part's MIME type, such as `text/cloud-config` or `text/x-shellscript`. "
                    "Defaults to `" DEFAULT_CONTENT_TYPE "`."},
    {.name = "filename",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .description = "The file name in the part's header. cloud-init runs shell scripts in the "
                    "order of their names."},
    {.name = "merge_type",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .description = "The `X-Merge-Type` header, which tells cloud-init how to merge this part "
                    "with earlier ones."},
    {.name = "order",
     .type = "number",
     .flags = STACK_TF_OPTIONAL,
     .description = "A whole number. Parts are rendered by ascending `order`, and equal ones as "
                    "declared. Set it on every part or on none."},
    {.name = "transfer_encoding",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .one_of = "7bit base64",
     .description = "With `base64` the provider encodes `content`. With `7bit` the part is written "
                    "as it is, even if it arrives damaged. When it is unset here and in the "
                    "provider block, content that `7bit` would damage is encoded, except in a "
                    "data source, where it is an error."},
    {0},
};

static const stack_tf_attribute attributes[] = {
    {.name = "part",
     .type = "list(object)",
     .flags = STACK_TF_BLOCK,
     .attributes = part_attributes,
     .min_items = 1,
     .description = "One file of the document."},
    {.name = "gzip",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL | STACK_TF_COMPUTED,
     .default_json = "true",
     .description = "Whether to compress the document. Needs `base64_encode`. Defaults to `true`."},
    {.name = "base64_encode",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL | STACK_TF_COMPUTED,
     .default_json = "true",
     .description = "Whether `rendered` is base64. Defaults to `true`."},
    {.name = "boundary",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_COMPUTED,
     .default_json = "\"" DEFAULT_BOUNDARY "\"",
     .pattern = "[A-Za-z0-9'()+_,./:=? -]{1,70}(?<! )",
     .pattern_words = "1 to 70 ASCII letters, digits, spaces and the characters `'()+_,-./:=?`, "
                      "with no space at the end",
     .description = "The MIME boundary between parts. Defaults to `" DEFAULT_BOUNDARY "`."},
    {.name = "max_size",
     .type = "number",
     .flags = STACK_TF_OPTIONAL,
     .min = "1",
     .description = "Fails if the document has more bytes than this, counted after `gzip` and "
                    "before `base64_encode`. EC2 counts the same way and allows 16384."},
    {.name = "rendered",
     .type = "string",
     .flags = STACK_TF_COMPUTED,
     .description = "The document, for a machine's user data. It is not marked sensitive, even "
                    "where a part is."},
    {.name = "id",
     .type = "string",
     .flags = STACK_TF_COMPUTED,
     .description = "The CRC-32 of `rendered`, in decimal."},
    {0},
};

/* Only changes that leave the document alone are planned as updates. */
static void keep_rendered(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    (void)self;
}

static const stack_tf_data_source data_source = {
    .name = "cloudinit_config",
    .description = "Renders a multipart MIME document for cloud-init.",
    .attributes = attributes,
    .validate = config_validate,
    .read = config_read,
};

static const stack_tf_resource resource = {
    .name = "cloudinit_config",
    .description = "Renders a multipart MIME document for cloud-init, and keeps it in the state "
                   "until its inputs change.",
    .attributes = attributes,
    .validate = config_validate,
    .plan = config_plan,
    .create = config_render_new,
    .update = keep_rendered,
};

static const stack_tf_ephemeral ephemeral = {
    .name = "cloudinit_config",
    .description = "Renders a multipart MIME document for cloud-init that reaches neither the "
                   "plan nor the state.",
    .attributes = attributes,
    .validate = config_validate,
    .open = config_render_new,
};

static const stack_tf_attribute provider_attributes[] = {
    {.name = "transfer_encoding",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .one_of = "7bit base64",
     .environment = "CLOUDINIT_TRANSFER_ENCODING",
     .description = "The `transfer_encoding` of parts that set none. `7bit` gives the bytes of "
                    "`hashicorp/cloudinit` 2.4.0, even where they arrive damaged. It changes no "
                    "document that a resource has stored."},
    {0},
};

static const stack_tf_provider provider = {
    .address = "hashicorp/cloudinit",
    .version = "2.4.0",
    .description = "Renders user data for cloud-init. It needs no configuration.",
    .attributes = provider_attributes,
    .resources = (const stack_tf_resource *const[]){&resource, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&data_source, NULL},
    .ephemerals = (const stack_tf_ephemeral *const[]){&ephemeral, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
