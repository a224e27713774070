#include "stackctl/common/hcl.h"

#include "util/base/utf8.h"

#include <string.h>

void hcl_quote(stack__buffer *out, const char *text, size_t length, hcl_dialect dialect)
{
    static const char special[] = "\"\\\n\r\t", escapes[] = "\"\\nrt";
    bool is_module = dialect == HCL_MODULE;
    stack__buffer_byte(out, '"');
    for (size_t i = 0, size; i < length; i += size) {
        uint32_t code;
        size = stack__utf8_decode(&code, text + i, length - i);
        const char *escaped = text[i] ? strchr(special, text[i]) : NULL;
        bool is_sigil = text[i] == '$' || (text[i] == '%' && is_module);
        int next = i + 1 < length ? text[i + 1] : '\0';
        /* A module's HCL misreads a run of sigils before a doubled one. */
        bool misleads = is_sigil && (is_module ? next == '$' || next == '%' : next == '{');
        if (escaped)
            stack__buffer_format(out, "\\%c", escapes[escaped - special]);
        else if (misleads || stack__utf8_steers_terminal(code))
            stack__buffer_format(out, "\\u%04x", (unsigned)code);
        else if (code == 0xFFFD && size == 1 && !is_module) /* A path need not be UTF-8. */
            stack__buffer_format(out, "\\x%02x", (unsigned char)text[i]);
        else if (is_sigil && next == '{')
            stack__buffer_format(out, "%c%c", text[i], text[i]);
        else
            stack__buffer_append(out, text + i, size);
    }
    stack__buffer_byte(out, '"');
}
