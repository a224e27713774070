rest_sources += files()
