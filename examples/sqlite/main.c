#include "provider.h"

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
