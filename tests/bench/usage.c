/* Stands in for a program: runs $BENCH_PROGRAM with the same arguments, then appends its CPU
 * seconds and its peak memory in KiB to $BENCH_USAGE. It is in C because a child's peak starts at
 * its parent's size. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    char *program = getenv("BENCH_PROGRAM");
    const char *path = getenv("BENCH_USAGE");
    if (argc < 1 || !program || !path)
        return EXIT_FAILURE;

    pid_t child = fork();
    if (child == 0) {
        argv[0] = program;
        execv(program, argv);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return EXIT_FAILURE;

    FILE *log = fopen(path, "a");
    if (!log)
        return EXIT_FAILURE;
    fprintf(log, "%f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss);
    return fclose(log) == 0 && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
