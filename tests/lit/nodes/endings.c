// However a rank ends, the job does, and soon. The launcher's time limit would give status 124.
// REQUIRES: mpi
// RUN: %earthcc -O2 %s -o %t
// RUN: check() { wanted=$1; shift; status=0; %mpirun "$@" > %t.out 2> %t.err || status=$?; \
// RUN:   test $status = $wanted && test $(grep -c started %t.out) = 1; } && \
// RUN:   check 7 3 %t exit7 2 && check 0 3 %t exit0 1 && check 7 2 %t exit7 0 && \
// RUN:   check 134 4 %t abort 3 && check 134 2 %t abort 0 && check 137 3 %t kill 1 && \
// RUN:   check 137 2 %t kill 0 && check 7 4 %t loop 0
#include <earth/nodes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static void end(void *how) {
  if (strcmp(how, "abort") == 0)
    abort();
  if (strcmp(how, "kill") == 0)
    raise(SIGKILL);
  exit(((char *)how)[4] - '0');
}

// The others have work under way at the time.
static void stay_busy(void *frame) {
  volatile long EARTH_GLOBAL *far = *(long EARTH_GLOBAL **)frame;
  for (long turn = 0;; ++turn)
    __atomic_fetch_xor(far + turn % 4, 1, __ATOMIC_SEQ_CST);
}

static void start(void *arguments) {
  char **words = (char **)arguments;
  const unsigned victim = (unsigned)atoi(words[2]);
  long EARTH_GLOBAL *table = earth_global_alloc(4, sizeof(long));
  for (unsigned node = 1; node < earth_node_count(); ++node)
    if (node != victim)
      earth_invoke(node, stay_busy, (const void *)&table, sizeof table);
  earth_invoke(victim, end, words[1], strlen(words[1]) + 1);
}

int main(int count, char **words) {
  puts("started");
  fflush(stdout);
  if (strcmp(words[1], "loop") != 0)
    earth_run(start, (void *)words);
  long EARTH_GLOBAL *table = earth_global_alloc(1000, sizeof(long));
  earth_forall (long i = 0; i < 1000; ++i)
    if (table[i] + i == 900 + count)
      exit(7);
}
