#include "stackctl/stackctl.h"

int main(int argc, char **argv)
{
    return credentials_main(argc, argv);
}
