#include "util/net/gzip.h"

#include "util/base/wipe.h"

#include <errno.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_ONLY = 16 + MAX_WBITS,
    PIECE_SIZE = 16 * 1024
};

struct stack__gunzip {
    z_stream stream;
    bool member_ended;
    unsigned char piece[PIECE_SIZE];
};

stack__gunzip *stack__gunzip_new(void)
{
    stack__gunzip *gunzip = calloc(1, sizeof *gunzip);
    if (gunzip && inflateInit2(&gunzip->stream, GZIP_ONLY) == Z_OK)
        return gunzip;
    free(gunzip);
    return NULL;
}

int stack__gunzip_append(stack__gunzip *gunzip, stack__buffer *out, const void *bytes,
                         unsigned length)
{
    z_stream *stream = &gunzip->stream;
    stream->next_in = bytes;
    stream->avail_in = length;
    /* Output that zlib still holds when the input runs out comes before the checksum, and so with
     * the next call. */
    while (stream->avail_in > 0) {
        if (gunzip->member_ended)
            inflateReset(stream);
        stream->next_out = gunzip->piece;
        stream->avail_out = PIECE_SIZE;
        int result = inflate(stream, Z_NO_FLUSH);
        if (result != Z_OK && result != Z_STREAM_END)
            return result == Z_MEM_ERROR ? ENOMEM : EILSEQ;
        gunzip->member_ended = result == Z_STREAM_END;
        if (!stack__buffer_append(out, gunzip->piece, PIECE_SIZE - stream->avail_out))
            return out->too_large ? EFBIG : ENOMEM;
    }
    return 0;
}

bool stack__gunzip_is_complete(const stack__gunzip *gunzip)
{
    return gunzip->member_ended;
}

void stack__gunzip_free(stack__gunzip *gunzip)
{
    if (!gunzip)
        return;
    inflateEnd(&gunzip->stream);
    stack__wipe_free(gunzip, sizeof *gunzip);
}
