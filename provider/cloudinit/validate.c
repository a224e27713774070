/* Terraform validates again as values become known, so each check skips what is not known yet.
 * Content may be secret: no message quotes it. */
#include "config.h"

#include <string.h>

static void check_encodings(stack_tf_call *call, const stack_tf_value *config)
{
    if (config_switch(config, "gzip") && stack_tf_is_known(config, "base64_encode") &&
        !config_switch(config, "base64_encode"))
        stack_tf_error(call, stack_tf_get(config, "base64_encode"), "gzip needs base64_encode",
                       "A Terraform string cannot hold compressed bytes, and gzip is on by "
                       "default. Set gzip = false, or leave base64_encode on.");
}

static bool holds_any(stack__text text, const char *characters)
{
    for (; text.length && *characters; characters++)
        if (memchr(text.data, *characters, text.length))
            return true;
    return false;
}

static bool holds_delimiter_line(stack__text content, stack__text boundary)
{
    for (size_t from = 0; from < content.length;) {
        const char *found =
            stack__find(content.data + from, content.length - from, boundary.data, boundary.length);
        if (!found)
            break;
        size_t at = (size_t)(found - content.data);
        if (at >= 2 && found[-1] == '-' && found[-2] == '-' &&
            (at == 2 || found[-3] == '\n' || found[-3] == '\r'))
            return true;
        from = at + 1;
    }
    return false;
}

static bool is_ascii(stack__text text)
{
    uint64_t bits = 0, word;
    size_t at = 0;
    for (; text.length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        bits |= word;
    }
    for (; at < text.length; at++)
        bits |= (unsigned char)text.data[at];
    return (bits & UINT64_C(0x8080808080808080)) == 0;
}

/* The original accepts these inputs, so they cannot be errors, nor be escaped. */
static void warn_of_damage(stack_tf_call *call, const stack_tf_value *part, size_t index,
                           stack__text boundary)
{
    static const char *const headers[] = {"content_type", "filename", "merge_type"};
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        if (holds_any(config_text(part, headers[i]), "\r\n"))
            stack_tf_warning(call, stack_tf_get(part, headers[i]), "Line break in a MIME header",
                             "part[%zu].%s holds a line break, which damages the part's headers. "
                             "Remove it, for example with trimspace().",
                             index, headers[i]);

    if (holds_any(config_text(part, "filename"), "\"\\"))
        stack_tf_warning(call, stack_tf_get(part, "filename"), "File name is not escaped",
                         "part[%zu].filename holds a double quote or a backslash, so cloud-init "
                         "may read another name. Choose a name without them.",
                         index);

    const char *encoding = stack_tf_string(part, "transfer_encoding");
    bool verbatim =
        encoding ? strcmp(encoding, "base64") != 0 : stack_tf_is_known(part, "transfer_encoding");
    if (verbatim && boundary.length && holds_delimiter_line(config_text(part, "content"), boundary))
        stack_tf_warning(call, stack_tf_get(part, "content"), "Content holds the boundary",
                         "A line of part[%zu].content starts with \"--\" and the boundary, which "
                         "splits the part in two. Choose another boundary, or set "
                         "transfer_encoding = \"base64\" on the part.",
                         index);

    if (verbatim && !is_ascii(config_text(part, "content")))
        stack_tf_warning(call, stack_tf_get(part, "content"), "Content is not ASCII",
                         "part[%zu].content holds characters outside ASCII but is labelled 7bit, "
                         "so cloud-init corrupts them, and may drop a whole cloud-config. Set "
                         "transfer_encoding = \"base64\" on the part. That changes rendered, "
                         "which may replace a machine that uses it.",
                         index);
}

static void check_order(stack_tf_call *call, const stack_tf_value *parts)
{
    size_t count = stack_tf_length(parts, NULL), with = count, without = count;
    for (size_t i = 0; i < count; i++) {
        const stack_tf_value *order = stack_tf_get(stack_tf_at(parts, i), "order");
        /* Fails the call unless the number is whole. */
        (void)stack_tf_int(order, NULL);
        if (with == count && stack_tf_kind_of(order, NULL) == STACK_TF_NUMBER)
            with = i;
        if (without == count && stack_tf_is_null(order, NULL))
            without = i;
    }
    if (with < count && without < count)
        stack_tf_error(call, stack_tf_get(stack_tf_at(parts, without), "order"), "Missing order",
                       "part[%zu] has an order and part[%zu] has none. Set order on every part, "
                       "or on none.",
                       with, without);
}

void config_validate(stack_tf_call *call, const stack_tf_value *config)
{
    const stack_tf_value *parts = stack_tf_get(config, "part");
    check_encodings(call, config);
    for (size_t i = 0; i < stack_tf_length(parts, NULL); i++)
        warn_of_damage(call, stack_tf_at(parts, i), i, config_text(config, "boundary"));
    check_order(call, parts);
    config_check_size(call, config);
}
