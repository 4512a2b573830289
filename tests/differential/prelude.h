// The start of every generated program.
#include <assert.h>
#include <earth.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

typedef struct {
  i32 a;
  u8 b;
  f64 c;
  u64 d;
} record;

typedef struct node {
  struct node *left, *right, *next;
  int id;
  u32 key;
  u64 value;
  f64 weight;
} node;

// Set-up and printing are not optimised, so that any thread comes from the code under test.
#define HARNESS static __attribute__((optnone, noinline, unused))

static inline i32 whole(f64 x) { return x > -1e9 && x < 1e9 ? (i32)x : 1; }
static inline f64 tame(f64 x) { return x > -1e9 && x < 1e9 ? x : 0.5; }
#define LEAST(x, y) ((x) < (y) ? (x) : (y))
#define MOST(x, y) ((x) > (y) ? (x) : (y))

HARNESS long opaque(long x) { return x; }

HARNESS u64 mix(u64 x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
  return x ^ x >> 29;
}

// The signs and payloads of NaNs are not promised.
HARNESS u64 bits(f64 x) {
  u64 result = 1;
  if (x == x)
    memcpy(&result, &x, sizeof x);
  return result;
}

HARNESS void show(const char *name, u64 x) { printf("%s %lx\n", name, x); }

HARNESS int *shuffled(int count, u64 seed) {
  int *order = (int *)calloc(count + 1, sizeof(int));
  for (int i = 0; i < count; ++i) {
    const int other = mix(seed + i) % (i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}

HARNESS void **shuffled_rows(void *first, int count, long width, long size) {
  void **rows = (void **)calloc(count, sizeof(void *));
  const int *order = shuffled(count, width);
  for (int i = 0; i < count; ++i)
    rows[i] = (char *)first + order[i] * width * size;
  return rows;
}

// A search tree whose root also heads a list of all its nodes. Few keys make it deep.
HARNESS node *make_nodes(int count, u64 seed, u32 keys) {
  node *root = 0, **end = &root;
  const int *ids = shuffled(count, seed);
  for (int i = 0; i < count; ++i) {
    node *p = (node *)calloc(1, sizeof(node)), **link = &root;
    p->id = ids[i];
    p->value = mix(seed + i);
    p->key = mix(p->value) % keys;
    p->weight = (i16)p->value / 7.0;
    while (*link)
      link = p->key < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = *end = p;
    end = &p->next;
  }
  return root;
}

HARNESS u64 hash_tree(const node *p) {
  return p ? mix(hash_tree(p->left) + p->value) + mix(hash_tree(p->right) ^ bits(p->weight)) : 1;
}
