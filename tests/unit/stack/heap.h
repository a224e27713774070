/* Watches the allocations that libstack makes on this thread, through the linker's --wrap.
 * Those of libcurl and jansson are not seen. */
#ifndef TESTS_STACK_HEAP_H
#define TESTS_STACK_HEAP_H

typedef struct heap_report {
    int allocations; /* Each piece of an arena counts too. */
    int leaked;
    int unwiped; /* Blocks that held "SECRET" when they were freed. */
} heap_report;

/* Fails allocation number `failing`, counting from 1; 0 for none. */
void heap_watch(int failing);
heap_report heap_stop(void);

#endif
