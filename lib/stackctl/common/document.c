#include "stackctl/common/document.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"

json_t *document_parse(job_context *job, stack__text text, const char *origin)
{
    json_error_t error;
    json_t *document = json_loadb(text.data, text.length, 0, &error);
    /* Not jansson's own words, which quote the input. */
    if (!document)
        job_fail(job, JOB_FAILED, "%s is not valid JSON (line %d, column %d)", origin, error.line,
                 error.column);
    return document;
}

json_t *document_read(job_context *job, const char *path)
{
    stack__text text;
    return input_read_text(job, &text, path, SMALL_FILE_LIMIT) ? document_parse(job, text, path)
                                                               : NULL;
}

stack__text document_dump(job_context *job, json_t *document, unsigned indent)
{
    stack__buffer out = {0};
    if (!document || json_dump_callback(document, stack__buffer_callback, &out,
                                        indent ? JSON_INDENT(indent) : JSON_COMPACT) != 0)
        out.failed = true;
    json_decref(document);
    stack__buffer_byte(&out, '\n');
    return job_take(job, &out);
}

bool document_save(job_context *job, const char *path, json_t *document)
{
    stack__text text = document_dump(job, document, 2);
    return text.length && file_write(job, path, text, 0666);
}

json_t *document_push(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *document_list(const string_list *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        array = document_push(array, json_string(list->items[i]));
    return array;
}

bool document_strings(job_context *job, string_list *list, const json_t *array,
                      bool (*is_valid)(const char *text))
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (!text || !is_valid(text) || !strings_add(job, list, job_format(job, "%s", text)))
            return false;
    }
    return json_is_array(array);
}
