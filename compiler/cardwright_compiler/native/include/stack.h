/* Keeps a battle's result from depending on the stack of the thread that plays it. */
#ifndef CARDWRIGHT_STACK_H
#define CARDWRIGHT_STACK_H

#include <pthread.h>

#include "battle.h"

enum { STACK_MARGIN = 64 << 10, SPARE_STACK = 16 << 20 };

/* The bytes that this thread has left, or SIZE_MAX where the system does not say. */
static __attribute__((noinline, unused)) size_t stack_left(void) {
    static __thread uintptr_t floor;
    if (RARELY(!floor)) {
        void *lowest = NULL;
        size_t size = 0;
#if defined(__APPLE__)
        size = pthread_get_stacksize_np(pthread_self());
        lowest = (char *)pthread_get_stackaddr_np(pthread_self()) - size;
#elif defined(__linux__)
        pthread_attr_t about;
        if (!pthread_getattr_np(pthread_self(), &about)) {
            pthread_attr_getstack(&about, &lowest, &size);
            pthread_attr_destroy(&about);
        }
#endif
        floor = (uintptr_t)lowest + 1;
    }
    return (uintptr_t)__builtin_frame_address(0) - floor;
}

/* Should the compiler's estimate ever fall short, the battle aborts as too deep, and the process lives. */
INLINE int is_stack_low(void *b) { return stack_left() < STACK_MARGIN; }

/* Runs a job on a thread of its own, and waits for it. Gives 0 if there can be no such thread. */
static __attribute__((cold, noinline, unused)) int on_a_larger_stack(void *(*job)(void *), void *given, size_t needed) {
    pthread_attr_t about;
    pthread_t thread;
    if (pthread_attr_init(&about)) return 0;
    int started = !pthread_attr_setstacksize(&about, (2 * needed / SPARE_STACK + 1) * SPARE_STACK) &&
                  !pthread_create(&thread, &about, job, given);
    pthread_attr_destroy(&about);
    return started && !pthread_join(thread, NULL);
}

#endif
