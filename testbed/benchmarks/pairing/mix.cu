#include "mix.h"

EARTH_KERNEL(compute_entry, compute_bound)
EARTH_KERNEL(memory_entry, memory_bound)
EARTH_KERNEL(fill_entry, fill_table)
