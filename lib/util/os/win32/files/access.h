/* Who may use a file. */
#ifndef STACK_UTIL_OS_WIN32_FILES_ACCESS_H
#define STACK_UTIL_OS_WIN32_FILES_ACCESS_H

#include <stdbool.h>
#include <windows.h>

/* Gives this user everything and nobody else anything. It points into itself. */
typedef struct stack__win32_privacy {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL list;
        char room[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
        DWORD alignment;
    };
} stack__win32_privacy;

/* Returns 0 or a problem. What is made in a private folder is private too. */
int stack__win32_privacy_init(stack__win32_privacy *privacy, bool folder);

typedef enum stack__win32_audience {
    STACK__WIN32_PRIVATE,  /* By a list of its own. */
    STACK__WIN32_UNSHARED, /* By what its folder passes on. */
    STACK__WIN32_SHARED
} stack__win32_audience;

/* The system and its administrators do not count as others, as root does not. */
stack__win32_audience stack__win32_audience_of(HANDLE file);

#endif
