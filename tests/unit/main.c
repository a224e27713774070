#include "support/puppet.h"
#include "support/system.h"
#include "unit.h"
#include "util/os/program.h"

#include <stdlib.h>

int main(int count, char **arguments)
{
    stack__program_prepare_streams();
    if (stack__program_decode_arguments(&count, &arguments) != 0)
        return EXIT_FAILURE;
    test_program = test_start(arguments[0]);
    if (count > 1)
        return puppet_act(arguments);
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
