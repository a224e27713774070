tool_sources += files(
  'changes.c', 'document.c', 'file.c', 'noise.c', 'outcome.c', 'payload.c', 'plan.c', 'recognize.c',
  'rows.c', 'stream.c',
)
