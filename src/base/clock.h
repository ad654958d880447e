/* The two clocks: the one on the wall, and the CPU time of this thread. */
#ifndef SS_BASE_CLOCK_H
#define SS_BASE_CLOCK_H

/* Seconds from an arbitrary start. */
double ss_wall_seconds(void);
double ss_cpu_seconds(void);

#endif
