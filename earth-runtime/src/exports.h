// The C interface, which is all that the library exports. Include it only through this header.
#pragma once

#pragma GCC visibility push(default)
#include <earth/abi.h>
#include <earth/gpu.h>
#include <earth/runtime.h>
#pragma GCC visibility pop
