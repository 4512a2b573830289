// What compiled code and the runtime agree on. The pass knows the runtime through this header
// alone. To program the runtime by hand, use <earth/runtime.h> instead.
//
// A *site* is a place in the program that may run as threads: a region, a loop, or the entry of a
// recursive function. Its constant *plan* describes the threads. Each visit has a *frame* on the
// visitor's stack, which holds the values that cross threads and is opaque to the runtime.
//
// A call that runs a plan returns when all its threads have ended, as if they had run in program
// order: threads inherit the floating-point mode and their flags merge, the last write of errno
// wins, and the first exception is rethrown.
#ifndef EARTH_ABI_H
#define EARTH_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { EARTH_ABI_VERSION = 1 };

// Zeroed, writable and aligned to a cache line; one for each site.
typedef struct earth_site {
  // A loop whose iterations have a bounded cost stays sequential, with no call, below this many
  // iterations. Compiled code reads it with a relaxed load.
  uint64_t fewest_iterations;
  // The runtime's own record of how the site has paid.
  uint64_t history[7];
} earth_site;

enum earth_plan_flags {
  EARTH_PLAN_LOOP = 1,  // An earth_loop_plan; otherwise an earth_region_plan.
  EARTH_PLAN_WAITS = 2, // Makes blocking calls, so it pays on one EU too and is never cut off.
  // Its code passes the budget to threaded clones, and splits divide the budget. A clone that is
  // given a budget of 1 or less calls the untouched sequential function.
  EARTH_PLAN_BUDGETED = 4,
  // Likewise, but the clones keep an earth_scope at each level and poll, so the budget only limits
  // their depth: each clone takes 1 from it, and splits leave it as it is.
  EARTH_PLAN_POLLED = 8,
  // `place` is three strings, each ended by a NUL, for the loop or for each step of the region in
  // turn: a function, a file, and a line in decimal that is 0 if unknown.
  EARTH_PLAN_LOCATED = 16,
  // A loop whose `run` calls earth_run_lanes. A second earth_site, for the runtime, follows its
  // own.
  EARTH_PLAN_INTERLEAVED = 32,
  // Its code may call earth_before_end. What counts is the plan that earth_site_run is given, so
  // that must have the flag if any plan that it splits or shares needs it.
  EARTH_PLAN_MAY_END = 64,
  // An earth_ordered_plan: a loop that has a part which must run in the order of the iterations.
  EARTH_PLAN_ORDERED = 128,
  // Its code calls malloc or free, or operator new or delete, with no annotation to vouch for them.
  // The site stays closed if the program has replaced them.
  EARTH_PLAN_USES_MALLOC = 256,
  EARTH_PLAN_USES_NEW = 512,
  EARTH_PLAN_TILED = 1024,  // An earth_tile_plan.
  EARTH_PLAN_SPREAD = 2048, // The runtime's own, for this node's share of an earth_global_loop.
};

typedef struct earth_plan {
  uint32_t version; // EARTH_ABI_VERSION
  uint32_t flags;
  earth_site *site;
  const char *place; // "file:line" or the function's name, for EARTH_TRACE.
} earth_plan;

// Work that a polling clone has yet to start. It becomes threads only if an EU runs short.
typedef struct earth_scope {
  struct earth_scope *parent; // The enclosing level. The runtime starts each chain with null.
  const earth_plan *plan;
  void *frame;
  int64_t budget;
  uint64_t next; // The first step or iteration that has not begun. The one before it is running.
  // Steps or iterations in all. A loop with `issue` keeps `next` at 1, and sets this to 1 once its
  // recurrence has ended and to 2 until then.
  uint64_t end;
  void *shared; // Null until earth_poll has taken charge of [next, end), even if that is empty.
} earth_scope;

enum earth_step_kind {
  EARTH_STEP_LOCAL,    // Computes on an EU.
  EARTH_STEP_BLOCKING, // One blocking call. It runs on the SU's pool while its thread goes on.
  EARTH_STEP_WAITING,  // Runs on an EU and may wait inside. The rest of its thread does not wait.
};

// Nodes that follow one another in a thread, up to the next signal.
typedef struct earth_step {
  void (*run)(void *frame, earth_scope *parent, int64_t budget);
  uint32_t kind;
  uint32_t thread;       // The thread that it belongs to.
  uint32_t first_signal; // On finishing, it signals the slots of the threads
  uint32_t signal_count; // signals[first_signal .. first_signal + signal_count).
} earth_step;

// Steps are listed in an order in which they can run one by one; where they may throw or write
// errno, that is program order. A thread runs its steps in the order listed, and its slot counts
// the times that it appears in `signals`. A step listed after one that has thrown may be skipped,
// and is skipped if it depends on it.
typedef struct earth_region_plan {
  earth_plan head;
  uint32_t thread_count;
  uint32_t step_count;
  const earth_step *steps;
  const uint32_t *signals;
} earth_region_plan;

enum { EARTH_MAX_PARTIAL_SIZE = 256, EARTH_MAX_ALIGNMENT = 16 };

typedef struct earth_loop_plan {
  earth_plan head;
  // Runs the iterations [begin, end), at least one, and accumulates their reductions in `partial`.
  // With `issue`, the bounds index `states`; otherwise `states` is null.
  void (*run)(void *frame, const void *states, uint64_t begin, uint64_t end, void *partial,
              earth_scope *parent, int64_t budget);
  // Both null if nothing is reduced. `reset` makes an empty partial. `fold` adds one to the frame's
  // totals: in any order, one call at a time, perhaps while `run` is reading the frame, and also
  // after `run` has thrown.
  void (*reset)(void *frame, void *partial);
  void (*fold)(void *frame, const void *partial);
  // Null if an iteration follows from its number. Otherwise this runs the loop's recurrence for 1
  // to `room` more iterations, writes a state for each, and returns twice their number, plus 1 if
  // the loop goes on after them. It does not throw.
  uint64_t (*issue)(void *frame, void *states, uint64_t room);
  uint32_t partial_size; // At most EARTH_MAX_PARTIAL_SIZE. Partials and states need no more
  uint32_t state_size;   // alignment than EARTH_MAX_ALIGNMENT.
  // The partitioner's estimate of the fewest iterations that gain from threads.
  uint64_t fewest_iterations;
} earth_loop_plan;

// What a chunk of iterations leaves for its ordered part. Writer and reader both move `next` over
// each item, after calling earth_log_advance if the item would pass `end`. Items are not aligned.
typedef struct earth_log {
  char *next, *end;
} earth_log;

enum { EARTH_MAX_LOG_ITEM = 64 };

// Moves to the next block, which a writer gets empty and a reader gets once it is written.
void earth_log_advance(earth_log *log);

// It has no kernel, is not interleaved, and is never the plan of an earth_scope.
typedef struct earth_ordered_plan {
  earth_loop_plan loop;
  // Runs the ordered part of the `count` iterations of one call of `run`, from what they have
  // written to the earth_log that begins their partial. Calls come one at a time, in the order of
  // the iterations, and may throw. That of a `run` which throws may be left out or cut short.
  // Null if `run` holds the ordered part itself, and takes turns.
  void (*replay)(void *frame, earth_log *log, uint64_t count);
} earth_ordered_plan;

// Called by `run`, with its partial, which also begins with room for an earth_log. Waits until all
// earlier iterations have ended or passed their turns, and returns 1, or until one of them has
// failed, and returns 0: `run` must then return. Once `turn.next` is not null it need not be
// called.
int earth_take_turn(earth_log *turn);
// The last iteration of this call of `run` will do no more that is ordered. Optional, and only
// after the turn has been taken.
void earth_pass_turn(earth_log *turn);

// A site that is not guarded by `fewest_iterations` or EARTH_PLAN_WAITS has a thread-local credit,
// at first 0. Each visit subtracts its weight (the trip count if known, else 1) and stays
// sequential unless the result is negative. The calls below refill it; `credit` is null for sites
// that have none.

// Whether this visit should run the plan. If not, the caller runs its sequential code.
int earth_site_open(const earth_plan *plan, int64_t *credit, uint64_t weight);

// The site was opened, but a run-time test sent this visit to its sequential code.
void earth_site_refuse(const earth_plan *plan, int64_t *credit, uint64_t weight);

// Runs an opened site on one of the runtime's stacks with a fresh budget, and times it. `count` is
// the trip count of a loop without `issue`, and otherwise 1. The entry of a recursive function is
// a region of one step. May throw.
void earth_site_run(const earth_plan *plan, int64_t *credit, uint64_t count, void *frame);

// `count` pieces of `size` bytes, each `stride` after the one before.
typedef struct earth_undo {
  char *first;
  uint64_t size;
  int64_t stride;
  uint64_t count;
} earth_undo;

// As earth_site_run, for *hopeful* code: a copy with no failure paths and no handlers, which writes
// only its frame, memory that it allocates, and `written`. Returns 1 if all went well. If any
// thread gives up, throws or faults, it stops the others, leaves `written`, errno and the
// floating-point flags as they were, and returns 0. The caller then runs its sequential code, which
// meets the failure in program order. It may also return 0 without trying. Does not throw.
int earth_site_try(const earth_plan *plan, int64_t *credit, uint64_t count, void *frame,
                   const earth_undo *written, uint64_t written_count);

// Stands where hopeful code had a failure path. Does not return.
void earth_give_up(void);

// Begins a path of annotated code that ends the program. Outside threads it does nothing. Inside,
// it returns once all that comes earlier in program order has ended and all that comes later has
// stopped, on the OS thread that made the visit. If something earlier fails it never returns.
// Afterwards the addresses of thread-local data, errno's too, are others, and the partial is gone.
// Earlier calls of an ordered plan's `run` have been replayed, but not the one that is ending.
void earth_before_end(void);

// Uninitialised memory that a chunk uses in place of `size` bytes at `original`, and that is
// aligned as they are. Both leave errno alone.
void *earth_scratch_take(const void *original, uint64_t size);
void earth_scratch_drop(void *scratch);

// Runs a plan from inside a threaded clone, dividing `budget` among its threads. May throw.
void earth_split(const earth_plan *plan, uint64_t count, void *frame, int64_t budget);

// A polling clone subtracts 1 before each step or iteration that has others after it, and calls
// earth_poll if the result is negative. Initial-exec TLS.
extern __thread int64_t earth_poll_countdown;

// Rewinds the countdown. If this EU has nothing to be stolen, makes threads of the pending work of
// `innermost` and of its ancestors, up to the first that is already shared.
void earth_poll(earth_scope *innermost);

// The running step or iteration of a shared scope has ended: runs or awaits all the others. Shared
// iterations are folded into the frame; the caller folds its own afterwards. May throw.
void earth_scope_join(earth_scope *scope);

// It has thrown instead: cancels or awaits the others, and drops their exceptions.
void earth_scope_abandon(earth_scope *scope);

// Makes a blocking call. Inside a thread it runs on the SU's pool and the EU takes up other threads
// until it has returned; anywhere else it is a plain call. It behaves as a plain call in errno,
// floating-point state and exceptions.
void earth_blocking_call(void (*call)(void *arguments), void *arguments);

// A thread starts with a mark in errno, so that the runtime can tell whether it wrote one. This is
// errno, or while the mark is there, the value that errno had when the site was entered.
int earth_read_errno(void);

enum { EARTH_MAX_LANES = 64 };

// Two ways to run a range of a loop's iterations. Neither throws.
typedef struct earth_interleaving {
  earth_site *site;
  void (*plain)(void *frame, const void *states, uint64_t begin, uint64_t end, void *partial,
                earth_scope *parent, int64_t budget);
  // Keeps from 1 to EARTH_MAX_LANES iterations in flight, and switches among them where they wait
  // for memory. `error` is the address of errno.
  void (*interleaved)(void *frame, const void *states, uint64_t begin, uint64_t end, void *partial,
                      int *error, int64_t lanes);
} earth_interleaving;

// Runs the iterations in whichever way has proved faster.
void earth_run_lanes(const earth_interleaving *loop, void *frame, const void *states,
                     uint64_t begin, uint64_t end, void *partial);

// A counted loop may also have a *kernel*, which runs its iterations on a device. Pointers in a
// kernel keep their host values. The accesses made from one pointer form an *array*, and each adds
// the array's *shift*, the distance from host memory to its copy on the device.

enum {
  EARTH_MAX_RANGES = 48,
  EARTH_MAX_STEPS = 3,
  EARTH_MAX_ARGUMENT_WORDS = 192,
  // The shift of an array is a multiple of this, so that alignment is kept.
  EARTH_SHIFT_ALIGNMENT = 256,
};

enum earth_range_flags {
  EARTH_RANGE_WRITTEN = 1, // Otherwise it is read.
  // The first and last bytes are surely touched, and a write is of exactly the range's pattern.
  // Without this the range is only a bound: it may take in unmapped memory, or another thread's.
  EARTH_RANGE_CERTAIN = 2,
};

typedef struct earth_range {
  uint64_t begin, end; // Host addresses. It is empty unless begin < end.
  uint64_t array;      // Below the kernel's `array_count`.
  uint64_t flags;
  // The pattern: `size` bytes at `begin` plus any sum of k * stride, with 0 <= k < count for each
  // step. Steps are in no order, may overlap, and have a count of 1 if unused.
  uint64_t size;
  struct {
    uint64_t stride, count;
  } steps[EARTH_MAX_STEPS];
} earth_range;

// What a kernel is given, by value. Addresses in it are the device's.
typedef struct earth_kernel_arguments {
  uint64_t begin, end; // The iterations.
  // If the loop reduces: device thread number x + y * width leaves its partial at this index.
  uint64_t partials;
  // If not 0, the kernel runs no iterations. It combines this many partials, in place, into one for
  // each of its device threads, of which there must be no more than that.
  uint64_t merge_count;
  // If the kernel has results or EARTH_KERNEL_SETS_EDOM: a zeroed block. Its first word is set if
  // errno should become EDOM. What the last iteration leaves at an offset in the frame, it leaves
  // at EARTH_MAX_ALIGNMENT plus that offset here.
  uint64_t results;
  uint64_t words[EARTH_MAX_ARGUMENT_WORDS]; // The arrays' shifts, then the kernel's own inputs.
} earth_kernel_arguments;

// One run of a kernel.
typedef struct earth_launch {
  uint64_t work; // A rough count of operations. It saturates.
  // Device threads may share an iteration, each taking some turns of its inner loops. This is how
  // many such *lanes* can be kept busy. If it is 1, there must be exactly one.
  uint64_t lanes;
  earth_range ranges[EARTH_MAX_RANGES];
  earth_kernel_arguments arguments;
} earth_launch;

// The same code for both kinds of device. Any grid of `width` by `height` device threads covers all
// the iterations and lanes, and its threads may run in any order.
typedef struct earth_kernel_code {
  void (*on_host)(const earth_kernel_arguments *arguments, uint64_t x, uint64_t y, uint64_t width,
                  uint64_t height);
  // Followed at once by PTX, ended by a NUL, whose entry `earth_kernel` takes the arguments.
} earth_kernel_code;

enum earth_kernel_flags {
  EARTH_KERNEL_LANES_ALONG_X = 1, // And iterations along y. Otherwise the other way round.
  // Its floating-point results are right only in the default mode, and it raises no flags.
  EARTH_KERNEL_NEEDS_DEFAULT_FP = 2,
  EARTH_KERNEL_SETS_EDOM = 4,
  EARTH_KERNEL_WORK_IS_GUESSED = 8, // The trip count of an inner loop is not known.
};

// Holds what a function has left on the device. It is a local, zeroed on entry. Where a pointer to
// one is null, each kernel has ended and its data is back when earth_kernel_run returns.
typedef struct earth_stay {
  // The runtime's. While it is not null, compiled code opens every kernel's site whatever its guard
  // says, announces its own accesses to what kernels may touch, and ends the stay before it leaves.
  void *state;
  // Set by compiled code before a loop that is expected to run its kernels this many times with
  // their data left in place, and to 0 after it.
  uint64_t repeats;
} earth_stay;

typedef struct earth_kernel {
  const earth_loop_plan *loop;
  const earth_kernel_code *code;
  uint64_t *history; // Four words for the runtime, at first 0.
  // Fills in all of `launch` for the iterations [begin, end) but the arguments' addresses,
  // `merge_count` and shifts. Returns 0 if the ranges cannot be told. It may touch the stay.
  int (*prepare)(const void *frame, earth_stay *stay, uint64_t begin, uint64_t end,
                 earth_launch *launch);
  uint32_t flags;
  uint32_t range_count;
  uint32_t array_count;
  uint32_t argument_size;              // In bytes, from the start of earth_kernel_arguments.
  uint32_t results_begin, results_end; // The offsets in the frame that the last iteration sets.
} earth_kernel;

// As earth_site_open, for a loop that has a kernel. Whenever its sequential code runs instead,
// compiled code first ends the stay.
int earth_kernel_open(const earth_kernel *kernel, earth_stay *stay, int64_t *credit,
                      uint64_t weight);

// As earth_site_run, on the device or on the EUs. Reductions and results are in the frame on
// return, but other effects may be left on the device, in the stay.
void earth_kernel_run(const earth_kernel *kernel, earth_stay *stay, int64_t *credit, uint64_t count,
                      void *frame);

// The host is about to read, and if `writes` perhaps to write, some of the bytes [begin, end). Both
// of these accept any stay, and keep errno and the floating-point state.
void earth_stay_touch(earth_stay *stay, uint64_t begin, uint64_t end, int writes);

// Waits for the stay's kernels, brings back what they wrote, and sets `state` to null.
void earth_stay_end(earth_stay *stay);

// A *tiled* nest has a thread for each tile. A tile is named by its coordinates, and its slot
// counts the times that it is named as a successor. The graph has no cycle.

enum { EARTH_MAX_TILE_LEVELS = 8, EARTH_TILE_HISTORY_WORDS = 6 };

// When tiles should beat the original nest even on one EU.
enum earth_tile_gain {
  EARTH_TILES_GAIN_ALWAYS,
  EARTH_TILES_GAIN_IF_LARGE, // If the extents do not fit the cache.
  EARTH_TILES_GAIN_NEVER,
  EARTH_TILES_GAIN_ASSUMED, // The user has chosen them, so they run even as a chain, and untimed.
};

typedef struct earth_tile_list earth_tile_list;

void earth_name_tile(earth_tile_list *list, const int64_t *tile);

// None of its functions throws.
typedef struct earth_tile_plan {
  earth_plan head;
  void (*run)(void *frame, const int64_t *tile);
  // These call earth_name_tile. The first names each tile once.
  void (*list_tiles)(void *frame, earth_tile_list *list);
  void (*list_successors)(void *frame, const int64_t *tile, earth_tile_list *list);
  uint64_t levels;     // The number of coordinates.
  uint64_t cycles;     // Of a whole tile, roughly, without vectors.
  uint64_t gain_alone; // An earth_tile_gain.
  uint64_t *history;   // EARTH_TILE_HISTORY_WORDS, zeroed and writable.
} earth_tile_plan;

// The bytes [begin, end) from `base`. If `rows` is not 0, `base` holds that many pointers instead,
// `row_stride` bytes apart, and the bytes are from each of those.
typedef struct earth_extent {
  const char *base;
  int64_t begin, end;
  uint64_t rows;
  int64_t row_stride;
  uint64_t is_written;
} earth_extent;

// As earth_site_open. `stay` is null unless the nest's sequential code has kernels.
int earth_tiles_open(const earth_tile_plan *plan, const earth_stay *stay, int64_t *credit);

// Runs the tiles and returns 1. Or does nothing and returns 0, if a written extent meets another,
// or the tiles would not pay, or there is no memory for their slots.
int earth_tiles_run(const earth_tile_plan *plan, const earth_stay *stay, void *frame,
                    const earth_extent *extents, uint64_t extent_count);

// *Global memory* is spread over the *nodes* of a job, and pointers to it have an address space of
// their own. The high bits of one choose its *segment*. In a program that runs alone it is plain
// memory, and the segments say so. None of these functions throws or changes errno. Those that
// need another node wait for it, and their EU takes up other threads meanwhile.

enum { EARTH_GLOBAL_SPACE = 69, EARTH_SEGMENT_SHIFT = 43, EARTH_SEGMENT_COUNT = 1 << 20 };

// The `size` bytes from the global address `first` are on this node, at `address`.
typedef struct earth_segment {
  uint64_t first, size;
  char *address;
  uint64_t layout[5]; // The runtime's.
} earth_segment;

// Both are constant once the program has started.
extern const earth_segment *earth_segments;
extern int earth_has_nodes;

typedef struct earth_part {
  uint64_t address;
  void *value;
  uint64_t size;
} earth_part;

// Reads all the parts at once.
void earth_global_load(const earth_part *parts, uint64_t count);
void earth_global_store(uint64_t address, const void *value, uint64_t size);
void earth_global_move(uint64_t to, uint64_t from, uint64_t size); // As memmove.
void earth_global_fill(uint64_t address, int byte, uint64_t size);

// Atomic, on 1, 2, 4 or 8 bytes. The first returns the old value, and stores only if that was
// expected.
uint64_t earth_global_exchange(uint64_t address, uint64_t size, uint64_t expected,
                               uint64_t desired);
void earth_global_add(uint64_t address, uint64_t size, uint64_t term);

// Comes before a call that gives `address` to the C library's `function`. Stops the job, if there
// is one.
void earth_global_expose(uint64_t address, const char *function);

// A value of `size` bytes from each address. The values lie `stride` bytes apart.
typedef struct earth_gather {
  const uint64_t *addresses;
  char *values;
  uint64_t size, stride, count;
} earth_gather;

void earth_global_gather(const earth_gather *lists, uint64_t count);

// Plain memory that a loop only reads, and that travels with its frame.
typedef struct earth_capture {
  void *variable; // Each node has one at this place in the program. Or null, and then
  uint64_t field; // the frame has a pointer at this offset,
  int64_t begin;  // and the bytes begin this far from it.
  uint64_t size;
} earth_capture;

enum earth_global_loop_flags {
  EARTH_LOOP_SPREADS = 1, // It may run on any node.
  EARTH_LOOP_CHASES = 2,  // Its plan's `run` may wait for one remote value after another.
  EARTH_LOOP_ANCHOR_IS_WRITTEN = 4,
};

// A counted loop over global memory. Its `run` neither throws nor takes turns.
typedef struct earth_global_loop {
  const earth_loop_plan *loop;
  // Null, or as an earth_interleaving's, but with lanes that wait in earth_global_gather.
  void (*in_lanes)(void *frame, const void *states, uint64_t begin, uint64_t end, void *partial,
                   int *error, int64_t lanes);
  uint64_t lanes;
  uint64_t flags;
  uint64_t frame_size;
  const earth_capture *captures;
  uint64_t capture_count;
} earth_global_loop;

// As earth_site_run. Iteration i is best run near the global address `anchor + i * stride`, unless
// `stride` is 0. Only a replay may throw.
void earth_global_loop_run(const earth_global_loop *loop, uint64_t count, void *frame,
                           uint64_t anchor, int64_t stride);

// Whether a call that follows `address` had better be made on its node, as a spread loop.
int earth_global_should_migrate(uint64_t address);

// Defined, weakly, by each file that reads the floating-point flags, and that has a use for nodes.
extern const char earth_program_reads_fp_flags;
extern const char earth_program_uses_nodes;

#ifdef __cplusplus
}
#endif

#endif
