#ifndef STACK_PLUGIN_REST_DECLARED_EXPAND_H
#define STACK_PLUGIN_REST_DECLARED_EXPAND_H

#include "plugin/model/driver.h"

/* Gives `model->declared` the handlers, data sources and lists that its resources' `rest` stand
 * for. Nothing has been checked yet, and mistakes are left for the model to report. */
void stack__rest_expand_resources(stack__model *model);

#endif
