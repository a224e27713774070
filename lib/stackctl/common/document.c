#include "stackctl/common/document.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"

json_t *stack__document_parse(stack__job *job, stack__text text, const char *origin)
{
    json_error_t error;
    json_t *document = json_loadb(text.data, text.length, 0, &error);
    /* Not jansson's own words, which quote the input. */
    if (!document)
        stack__job_fail(job, STACK__FAILED, "%s is not valid JSON (line %d, column %d)", origin,
                        error.line, error.column);
    return document;
}

json_t *stack__document_read(stack__job *job, const char *path)
{
    stack__text text;
    return stack__text_read(job, &text, path, STACK__SMALL_FILE_LIMIT)
               ? stack__document_parse(job, text, path)
               : NULL;
}

stack__text stack__document_dump(stack__job *job, json_t *document, unsigned indent)
{
    stack__buffer out = {0};
    if (!document || json_dump_callback(document, stack__buffer_callback, &out,
                                        indent ? JSON_INDENT(indent) : JSON_COMPACT) != 0)
        out.failed = true;
    json_decref(document);
    stack__buffer_byte(&out, '\n');
    return stack__job_take(job, &out);
}

bool stack__document_save(stack__job *job, const char *path, json_t *document)
{
    stack__text text = stack__document_dump(job, document, 2);
    return text.length && stack__file_write(job, path, text, 0666);
}

json_t *stack__document_push(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *stack__document_list(const stack__strings *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        array = stack__document_push(array, json_string(list->items[i]));
    return array;
}

bool stack__document_strings(stack__job *job, stack__strings *list, const json_t *array,
                             bool (*is_valid)(const char *text))
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (!text || !is_valid(text) ||
            !stack__strings_add(job, list, stack__job_format(job, "%s", text)))
            return false;
    }
    return json_is_array(array);
}
