#include "queens.h"

EARTH_PIPELINE_KERNEL(queens_entry, queens_pipeline)
