/* Reads a resource's stored `rendered`. Only it tells how a part that names no encoding was
 * written, since that depends on the release and on the provider block of the day. */
#include "config.h"

#include <limits.h>
#include <openssl/evp.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW_BITS = 16 + MAX_WBITS
};

size_t config_stored_size(const stack_tf_value *state)
{
    const char *rendered = stack_tf_string(state, "rendered");
    size_t length = stack_tf_length(state, "rendered");
    if (!config_switch(state, "base64_encode"))
        return length;
    while (length > 0 && rendered[length - 1] == '=')
        length--;
    return length * 3 / 4;
}

/* Empty if the text is not base64. */
static stack__text decode_base64(stack_tf_call *call, stack__text text)
{
    if (text.length == 0 || text.length > INT_MAX)
        return (stack__text){0};
    unsigned char *bytes = stack_tf_alloc(call, text.length);
    if (!bytes)
        return (stack__text){0};
    int length = EVP_DecodeBlock(bytes, (const unsigned char *)text.data, (int)text.length);
    return (stack__text){(const char *)bytes, length < 0 ? 0 : (size_t)length};
}

/* As much as can be inflated, up to `limit` bytes. */
static stack__text decompress(stack_tf_call *call, stack__text packed, size_t limit)
{
    unsigned char *text = stack_tf_alloc(call, limit);
    if (!text)
        return (stack__text){0};
    z_stream stream = {
        .next_in = (const Bytef *)packed.data,
        .avail_in = (uInt)packed.length,
        .next_out = text,
        .avail_out = limit < UINT_MAX ? (uInt)limit : UINT_MAX,
    };
    int status = inflateInit2(&stream, GZIP_WINDOW_BITS);
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    if (status == Z_MEM_ERROR)
        stack_tf_error(call, NULL, "Out of memory", "Cannot decompress the stored document.");
    return (stack__text){(const char *)text, stream.total_out};
}

bool config_stored_document(struct document *document, stack_tf_call *call,
                            const stack_tf_value *state)
{
    if (!config_document(document, call, state))
        return false;
    stack__text text = {stack_tf_string(state, "rendered"), stack_tf_length(state, "rendered")};
    if (config_switch(state, "base64_encode"))
        text = decode_base64(call, text);
    /* base64 makes no part twice as long. */
    if (config_switch(state, "gzip"))
        text = decompress(call, text, 2 * document_length(document));
    document_read_encodings(document, text);
    return !stack_tf_failed(call);
}
