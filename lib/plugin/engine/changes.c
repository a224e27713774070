/* What a handler can ask about the change that it makes. */
#include "plugin/engine/call.h"
