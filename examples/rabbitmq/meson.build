project('terraform-provider-rabbitmq', 'c', default_options: ['c_std=c11', 'warning_level=2'])

executable('terraform-provider-rabbitmq', 'main.c', 'permissions.c', 'queue.c', 'user.c', 'vhost.c',
           dependencies: dependency('libstack-plugin-rest'), install: true)
