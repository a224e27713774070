#include "util/os/platform.h"

#include <stddef.h>

/* A 64-bit system runs its 32-bit programs, and Windows and macOS on Arm translate Intel's. */
#if defined(__x86_64__)
#define OTHER_CPUS "386"
#elif !defined(__aarch64__)
#define OTHER_CPUS ""
#elif defined(_WIN32) || defined(__APPLE__)
#define OTHER_CPUS "amd64 386"
#else
#define OTHER_CPUS "arm"
#endif

const stack__platform_facts stack__platform = {
    .os = STACK_BUILD_OS,
    .cpu = STACK_BUILD_CPU,
    .other_cpus = OTHER_CPUS,
#ifdef _WIN32
    .has_drives = true,
    .variable_prefix = "$env:",
#else
    .has_execute_bit = true,
    .has_dot_files = true,
    .has_chmod = true,
    .variable_prefix = "",
#endif
#ifdef __APPLE__
    .data_folder = "Library/Application Support",
#endif
};
