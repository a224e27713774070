#ifndef STACK_PLUGIN_ENGINE_DIAGNOSTICS_H
#define STACK_PLUGIN_ENGINE_DIAGNOSTICS_H

enum {
    /* Of each severity, in one call. A mistake inside a loop would otherwise bury the user. */
    STACK__MAX_DIAGNOSTICS = 100
};

#endif
