rest_sources += files('body.c', 'expand.c', 'fill.c', 'id.c', 'list.c', 'model.c', 'object.c',
                      'paging.c', 'steps.c')
