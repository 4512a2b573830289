#include "stages.h"

EARTH_PIPELINE_KERNEL(dna_entry, dna::search_pipeline)
