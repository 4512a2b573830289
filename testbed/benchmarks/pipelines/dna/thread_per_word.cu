#include "nested_stages.h"

EARTH_KERNEL(nested_entry, dna::search_one_word)
