// The C header, as the library itself includes it.
#pragma once

#ifdef _WIN32
#define NETCORE_API __declspec(dllexport)
#else
#define NETCORE_API __attribute__((visibility("default")))
#endif

#include "netcore/netcore.h"
