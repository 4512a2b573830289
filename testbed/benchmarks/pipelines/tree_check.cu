#include "tree_check.h"

EARTH_PIPELINE_KERNEL(tree_entry, checked_tree)
