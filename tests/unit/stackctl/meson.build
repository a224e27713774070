test('stackctl-formats', executable('test-stackctl-formats', 'test_formats.c',
  dependencies: [unit_dep, stackctl_formats_dep]))
test('controlplane', executable('test-controlplane', 'test_controlplane.c',
  dependencies: [unit_dep, controlplane_dep]))
