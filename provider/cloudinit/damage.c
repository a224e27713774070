#include "damage.h"

#include <stdint.h>
#include <string.h>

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
        const char *found = stack__text_find(content.data + from, content.length - from,
                                             boundary.data, boundary.length);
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

const char *damage_to_content(const struct part *part, stack__text boundary)
{
    /* cloud-init parses the document as text, and Python then turns it into Latin-1 and escapes. */
    if (!is_ascii(part->content))
        return "holds characters outside ASCII, which cloud-init corrupts in a part labelled 7bit";
    if (holds_delimiter_line(part->content, boundary))
        return "has a line that starts with \"--\" and the boundary, which ends a part labelled "
               "7bit";
    return NULL;
}

const char *damage_to_header(stack__text value)
{
    return holds_any(value, "\r\n") ? "holds a line break, which breaks the part's headers" : NULL;
}

const char *damage_to_filename(stack__text filename)
{
    if (holds_any(filename, "\"\\"))
        return "holds a double quote or a backslash, so cloud-init may read another name";
    return damage_to_header(filename);
}

bool part_is_composite(const struct part *part)
{
    size_t length = part->content_type.length;
    const char *type = stack__text_trim(part->content_type.data, &length);
    return stack__text_has_prefix_nocase(type, "multipart/") ||
           stack__text_has_prefix_nocase(type, "message/");
}
