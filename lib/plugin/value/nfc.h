/* Unicode's normal form NFC, in which Terraform keeps all text. */
#ifndef STACK_PLUGIN_VALUE_NFC_H
#define STACK_PLUGIN_VALUE_NFC_H

#include "util/base/arena.h"
#include "util/base/text.h"

/* Takes valid UTF-8. Returns `text` itself if it is in NFC already, or if memory runs out. */
stack__text stack__nfc_normalize(stack__arena *arena, const char *text, size_t length);

#endif
