#include "stackctl/stackctl.h"

int main(int argc, char **argv)
{
    return stackctl_main(argc, argv);
}
