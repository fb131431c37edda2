// The benchmark's game: 1,000 particles that bounce in a box. Drift.cs and main.cpp have it in C# and C++.
#ifndef NETCORE_BENCHMARK_DRIFT_H
#define NETCORE_BENCHMARK_DRIFT_H

#include <netcore/netcore.h>

enum { drift_particles = 1000, drift_wall = 10000 };

#ifdef __cplusplus
extern "C"
#endif
    netcore_result
    drift_create(netcore_handle* game);

#endif
