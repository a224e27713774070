#include "util/os/win32/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

wchar_t *stack__win32_wide_buffer(stack__buffer *wide, size_t count)
{
    return stack__buffer_reserve(wide, (count + 1) * sizeof(wchar_t))
               ? (void *)(wide->data + wide->length)
               : NULL;
}

wchar_t *stack__win32_wide_text(const stack__buffer *wide)
{
    return (void *)wide->data;
}

int stack__win32_widen(stack__buffer *wide, const char *text, size_t length)
{
    wchar_t *room = length <= INT_MAX ? stack__win32_wide_buffer(wide, length) : NULL;
    if (!room)
        return ENOMEM;
    int count =
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, (int)length, room, (int)length);
    room[count] = L'\0';
    wide->length += (size_t)count * sizeof *room;
    return count || !length ? 0 : EILSEQ;
}

int stack__win32_narrow(stack__buffer *text, const wchar_t *wide, size_t count)
{
    if (count > INT_MAX / 3 || !stack__buffer_reserve(text, 3 * count + 1))
        return ENOMEM;
    text->length += (size_t)WideCharToMultiByte(
        CP_UTF8, 0, wide, (int)count, text->data + text->length, 3 * (int)count, NULL, NULL);
    text->data[text->length] = '\0';
    return 0;
}

typedef struct lasting {
    struct lasting *next;
    char text[];
} lasting;

static const char *keep(const stack__buffer *text)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static lasting *all;
    AcquireSRWLockExclusive(&lock);
    lasting *found = all;
    while (found && strcmp(found->text, text->data) != 0)
        found = found->next;
    if (!found && (found = malloc(sizeof *found + text->length + 1))) {
        memcpy(found->text, text->data, text->length + 1);
        found->next = all;
        all = found;
    }
    ReleaseSRWLockExclusive(&lock);
    return found ? found->text : NULL;
}

const char *stack__win32_lasting_text(const wchar_t *wide, size_t count)
{
    stack__buffer text = {0};
    const char *kept = stack__win32_narrow(&text, wide, count) == 0 ? keep(&text) : NULL;
    stack__buffer_free(&text);
    return kept;
}
