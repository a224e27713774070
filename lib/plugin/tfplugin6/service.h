/* Protocol 6, as a service for the RPC server. */
#ifndef STACK_PLUGIN_TFPLUGIN6_SERVICE_H
#define STACK_PLUGIN_TFPLUGIN6_SERVICE_H

#include "plugin/model/model.h"
#include "plugin/rpc/rpc.h"

/* The model must outlast the service. */
stack__rpc_service stack__tfplugin6_service(stack__model *model);

#endif
