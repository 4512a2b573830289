#include "thread_per_board.h"

EARTH_KERNEL(search_entry, search_one_board)
