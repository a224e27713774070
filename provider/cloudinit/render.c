#include "config.h"
#include "encoding.h"
#include "gzip/gzip.h"
#include "util/base/wipe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static stack__text compress_document(stack_tf_call *call, const struct gzip_input *input,
                                     size_t length)
{
    if (length > GZIP_MAX_INPUT) {
        stack_tf_error(call, NULL, "Document too large",
                       "The parts come to %zu bytes, and gzip takes at most %zu.", length,
                       GZIP_MAX_INPUT);
        return (stack__text){0};
    }
    /* Not the call's memory, which is zeroed and wiped whole: most of this is never touched. */
    uint8_t *room = malloc(gzip_bound(length));
    size_t size = room ? gzip_compress(room, input) : 0;
    if (!size) {
        free(room);
        stack_tf_error(call, NULL, "Out of memory", "Cannot compress %zu bytes.", length);
        return (stack__text){0};
    }
    char *output = stack_tf_alloc(call, size);
    if (output)
        memcpy(output, room, size);
    stack__wipe_free(room, size);
    return (stack__text){output, size};
}

/* The bytes that reach the machine: after gzip and before base64. */
static bool build_user_data(stack__text *user_data, stack_tf_call *call,
                            const stack_tf_value *config, const struct document *document)
{
    size_t length = document_length(document), piece_count = document_piece_count(document);
    char *text = stack_tf_alloc(call, length);
    size_t *piece_ends = stack_tf_alloc(call, piece_count * sizeof *piece_ends);
    if (!text || !piece_ends)
        return false;
    document_write(text, piece_ends, document);

    struct gzip_input input = {(const uint8_t *)text, piece_ends, piece_count};
    *user_data = config_switch(config, "gzip") ? compress_document(call, &input, length)
                                               : (stack__text){text, length};
    return !stack_tf_failed(call);
}

bool config_fits(stack_tf_call *call, const stack_tf_value *config, size_t size)
{
    int64_t limit = stack_tf_int(config, "max_size");
    if (limit <= 0 || size <= (uint64_t)limit)
        return true;
    bool gzip = config_switch(config, "gzip");
    stack_tf_error(call, stack_tf_get(config, "max_size"), "User data too large",
                   "The document is %zu bytes%s, and max_size allows %" PRId64 ". %s", size,
                   gzip ? " after gzip" : "", limit,
                   gzip ? "Shorten the parts, or have the machine download the large ones."
                        : "Turn on gzip and base64_encode, or shorten the parts.");
    return false;
}

void config_check_size(stack_tf_call *call, const stack_tf_value *config,
                       const struct document *document)
{
    stack__text user_data;
    if (build_user_data(&user_data, call, config, document))
        config_fits(call, config, user_data.length);
}

static void render(stack_tf_call *call, stack_tf_value *self, enum on_damage on_damage)
{
    struct document document;
    if (!config_document(&document, call, self))
        return;
    if (!encoding_choose(&document, call, self, on_damage))
        return;
    stack__text rendered;
    if (!build_user_data(&rendered, call, self, &document))
        return;
    if (!config_fits(call, self, rendered.length))
        return;
    if (config_switch(self, "base64_encode")) {
        char *encoded = stack_tf_alloc(call, base64_encode(NULL, rendered) + 1);
        if (!encoded)
            return;
        rendered = (stack__text){encoded, base64_encode(encoded, rendered)};
    }
    unsigned long checksum = crc32_z(0, (const Bytef *)rendered.data, rendered.length);
    stack_tf_set_text(self, "rendered", rendered.data, rendered.length);
    stack_tf_set_string(self, "id", stack_tf_format(call, "%lu", checksum));
}

void config_render_new(stack_tf_call *call, stack_tf_value *self)
{
    render(call, self, ON_DAMAGE_ENCODE);
}

/* A data source has no prior state, so it cannot tell whether a machine has the damaged bytes. */
void config_read(stack_tf_call *call, stack_tf_value *self)
{
    render(call, self, ON_DAMAGE_FAIL);
}
