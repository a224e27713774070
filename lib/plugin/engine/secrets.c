/* Taking a call's sensitive values out of text. */
#include "plugin/engine/call.h"
