#ifndef RABBITMQ_H
#define RABBITMQ_H

#include <stack/rest.h>

extern const stack_tf_resource vhost_resource, user_resource, permissions_resource, queue_resource;

#endif
