/* Every oddity here (the bare LF, the two spellings of MIME, the lack of escaping) is the
 * original's, and has to stay. */
#include "document.h"

#include <openssl/evp.h>
#include <string.h>

/* Fills a line of 76 characters, the most that RFC 2045 allows. */
enum {
    BYTES_PER_BASE64_LINE = 57
};

/* Without `output` it only measures. */
struct writer {
    char *output;
    size_t *piece_ends;
    size_t length;
};

static void put_text(struct writer *writer, stack__text text)
{
    if (writer->output && text.length)
        memcpy(writer->output + writer->length, text.data, text.length);
    writer->length += text.length;
}

static void put(struct writer *writer, const char *literal)
{
    put_text(writer, stack__text_from(literal));
}

static void put_between(struct writer *writer, const char *before, stack__text text,
                        const char *after)
{
    put(writer, before);
    put_text(writer, text);
    put(writer, after);
}

size_t base64_encode(char *output, stack__text text)
{
    if (output)
        EVP_EncodeBlock((unsigned char *)output, (const unsigned char *)text.data,
                        (int)text.length);
    return (text.length + 2) / 3 * 4;
}

/* More always follows, and covers the NUL. */
static void put_base64_lines(struct writer *writer, stack__text text)
{
    for (size_t done = 0; done < text.length; done += BYTES_PER_BASE64_LINE) {
        size_t left = text.length - done;
        size_t taken = left < BYTES_PER_BASE64_LINE ? left : BYTES_PER_BASE64_LINE;
        if (done)
            put(writer, "\r\n");
        writer->length += base64_encode(writer->output ? writer->output + writer->length : NULL,
                                        (stack__text){text.data + done, taken});
    }
}

static void end_piece(struct writer *writer)
{
    if (writer->piece_ends)
        *writer->piece_ends++ = writer->length;
}

static void put_until_encoding(struct writer *writer, const struct document *document, size_t index)
{
    const struct part *part = &document->parts[index];
    put_between(writer, index == 0 ? "--" : "\r\n--", document->boundary, "\r\n");
    if (part->filename.length)
        put_between(writer, "Content-Disposition: attachment; filename=\"", part->filename,
                    "\"\r\n");
    put(writer, "Content-Transfer-Encoding: ");
}

static void put_from_encoding(struct writer *writer, const struct part *part)
{
    put(writer, part->base64 ? "base64\r\n" : "7bit\r\n");
    put_between(writer, "Content-Type: ", part->content_type, "\r\n");
    put(writer, "Mime-Version: 1.0\r\n");
    if (part->merge_type.length)
        put_between(writer, "X-Merge-Type: ", part->merge_type, "\r\n");
    put(writer, "\r\n");
    end_piece(writer);

    if (part->base64)
        put_base64_lines(writer, part->content);
    else
        put_text(writer, part->content);
    end_piece(writer);
}

static void put_head(struct writer *writer, const struct document *document)
{
    put_between(writer, "Content-Type: multipart/mixed; boundary=\"", document->boundary, "\"\n");
    end_piece(writer);
    put(writer, "MIME-Version: 1.0\r\n\r\n");
    end_piece(writer);
}

static void put_document(struct writer *writer, const struct document *document)
{
    put_head(writer, document);
    for (size_t i = 0; i < document->part_count; i++) {
        put_until_encoding(writer, document, i);
        put_from_encoding(writer, &document->parts[i]);
    }
    put_between(writer, "\r\n--", document->boundary, "--\r\n");
    end_piece(writer);
}

size_t document_piece_count(const struct document *document)
{
    return 2 + 2 * document->part_count + 1;
}

size_t document_length(const struct document *document)
{
    struct writer writer = {0};
    put_document(&writer, document);
    return writer.length;
}

void document_write(char *output, size_t *piece_ends, const struct document *document)
{
    struct writer writer = {0};
    writer.output = output;
    writer.piece_ends = piece_ends;
    put_document(&writer, document);
}

/* Goes by offsets and does not parse, since a damaged document would mislead a parser. */
void document_read_encodings(struct document *document, stack__text written)
{
    static const char label[] = "base64";
    struct writer writer = {0};
    put_head(&writer, document);
    for (size_t i = 0; i < document->part_count; i++) {
        put_until_encoding(&writer, document, i);
        if (writer.length + strlen(label) > written.length)
            return;
        if (memcmp(written.data + writer.length, label, strlen(label)) == 0)
            document->parts[i].base64 = true;
        put_from_encoding(&writer, &document->parts[i]);
    }
}

static bool text_equal(stack__text a, stack__text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static bool part_equal(const struct part *a, const struct part *b)
{
    return text_equal(a->content, b->content) && text_equal(a->content_type, b->content_type) &&
           text_equal(a->filename, b->filename) && text_equal(a->merge_type, b->merge_type);
}

bool document_equal(const struct document *a, const struct document *b)
{
    if (!text_equal(a->boundary, b->boundary) || a->part_count != b->part_count)
        return false;
    for (size_t i = 0; i < a->part_count; i++)
        if (!part_equal(&a->parts[i], &b->parts[i]))
            return false;
    return true;
}
