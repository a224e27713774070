#ifndef STACK_UTIL_BASE_ATTRIBUTES_H
#define STACK_UTIL_BASE_ATTRIBUTES_H

/* Has the compiler check a format against its arguments. The build names the dialect. */
#define STACK__PRINTF(format_at, arguments_at) \
    __attribute__((format(STACK_PRINTF_DIALECT, format_at, arguments_at)))

/* For the few functions in an innermost loop that the compiler thinks too large to inline. */
#define STACK__ALWAYS_INLINE inline __attribute__((always_inline))
#define STACK__INLINE_CALLS __attribute__((flatten))

#define STACK__COUNT(array) (sizeof(array) / sizeof *(array))

#endif
