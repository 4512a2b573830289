"""Programs over global memory, which are also run on several MPI ranks.

Each step writes one array at its own index, and reads only the others, so its iterations are
independent.
"""

from random import Random

ARRAYS = ["a", "b", "c"]
FIELDS = {"tag": "unsigned char", "count": "unsigned", "value": "u64", "weight": "double"}
PRELUDE = """#include <earth.h>
#include <stdio.h>
#include <string.h>
typedef unsigned long u64;
struct cell { FIELDS struct cell EARTH_GLOBAL *next; };
typedef struct cell EARTH_GLOBAL *cells;
static cells a, b, c;
static u64 table[5] = {3, 1, 4, 1, 5};
static u64 mix(u64 x) { x = (x + 0x9e3779b97f4a7c15) * 0xd1342543de82ef95; return x ^ x >> 29; }
__attribute__((noinline)) static u64 peek(cells at) { return at->value + table[at->tag % 5]; }
static u64 follow(cells at, int depth) {
  return depth ? at->count + follow(at->next, depth - 1) * 3 + follow(at, depth / 2) : 1;
}
"""


class Step:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.target, *self.sources = rng.sample(ARRAYS, len(ARRAYS))
        self.variables = ["(u64)i", "seed"]

    def cell(self, depth: int) -> str:
        """A pointer into a source. Its `next` stays within that array."""
        source = self.rng.choice(self.sources)
        if depth == 0 or self.rng.random() < 0.3:
            index = self.rng.choice(["i", "i", "n - 1 - i", "i / 2", "0", "(i ? i - 1 : 0)"])
            return f"({source} + ({index}))"
        if self.rng.random() < 0.4:
            return f"{self.cell(depth - 1)}->next"
        return f"({source} + {self.value(depth - 1)} % n)"

    def value(self, depth: int) -> str:
        if depth == 0:
            return self.rng.choice(self.variables)
        left, right, cell = self.value(depth - 1), self.value(depth - 1), self.cell(depth - 1)
        field = f"(u64){cell}->{self.rng.choice(list(FIELDS))}"
        return self.rng.choice([
            field, field, field, f"({field} + {cell}->count)", f"mix({left})",
            f"({left} ^ {right})", f"({left} % 3 ? {field} : {right})", f"peek({cell})",
            f"table[{left} % 5]", f"local[{left} % 3]", f"follow({cell}, {left} % 3)",
        ])  # fmt: skip

    def statement(self, is_annotated: bool) -> str:
        value, cell, own = self.value(3), self.cell(2), f"{self.target}[i]"
        name, field = f"v{len(self.variables)}", self.rng.choice(list(FIELDS))
        walk = f"for (cells at = {cell}; at->tag % 4 && {name} < 40; at = at->next)"
        scan = f"for (u64 k = {value} % n, end = k + 5; k < end && k < n; ++k)"
        choices = [
            f"{own}.{field} = {value} % 100000;",
            f"if ({self.value(2)} % 2) {own}.value += {value}; else {own}.count ^= 77;",
            f"total += {value};",
            f"{{ u64 x = {value}; most = x > most ? x : most; }}",
            f"real += (double)({value} % 1000) / 7;",
            f"last = {value};",
            f"{{ struct cell copy = *{cell}; copy.next = {own}.next; {own} = copy; }}",
            f"{{ u64 {name} = 0; {walk} {name} += 1 + at->count % 9; total += {name}; }}",
            f"{scan} {own}.value += {self.sources[0]}[k].count * k;",
            f"{{ u64 row[3] = {{{value}, 2, {self.value(2)}}}; {own}.count = row[i % 3]; }}",
        ]
        if is_annotated:
            choices.append(
                f'{{ u64 x = {value}; if (x % 512 == 7) earth_ordered printf("%lu ", x); }}'
            )
        return self.rng.choice(choices)

    def text(self, name: str) -> str:
        is_annotated = self.rng.random() < 0.7
        kind = self.rng.choice(["int", "long", "unsigned"])
        header = self.rng.choice([
            f"{kind} i = 0; i < n; ++i", f"{kind} i = 1; i < n; i += 3",
            "long i = n - 1; i >= 0; --i",
        ])  # fmt: skip
        body = "\n    ".join(self.statement(is_annotated) for _ in range(self.rng.randint(1, 3)))
        return f"""static void {name}(long n, u64 seed) {{
  u64 total = 0, most = 0, last = 0, local[3] = {{seed, mix(seed), 9}};
  double real = 0;
  {"earth_forall" if is_annotated else "for"} ({header}) {{
    {body}
  }}
  table[seed % 5] += {self.target}[seed % n].value++;
  printf("%lu %lu %lu %a\\n", total, most, last, real);
}}
"""


def _set_up(rng: Random, array: str) -> str:
    allocation = rng.choice([
        "earth_global_alloc(n, sizeof *a)", "earth_global_alloc(n, sizeof *a)",
        "earth_global_alloc(n * sizeof *a, 1)",
        f"earth_global_alloc_on(n, sizeof *a, {rng.randrange(5)})",
        f"earth_global_alloc_cyclic(n, sizeof *a, {rng.choice([1, 7, 600])})",
    ])  # fmt: skip
    return f"""  {array} = {allocation};
  earth_forall (long i = 0; i < n; ++i) {{
    const u64 x = mix(i + {rng.randrange(1 << 30)});
    {array}[i] = (struct cell){{.tag = x >> 8, .count = x >> 16, .value = x, .weight = x % 999,
                         .next = {array} + x % n}};
  }}
"""


def generate_global(seed: int) -> str:
    rng = Random(seed)
    fields = "".join(f"{kind} {name}; " for name, kind in rng.sample(list(FIELDS.items()), 4))
    names = [f"step{index}" for index in range(rng.randint(2, 4))]
    steps = "".join(Step(rng).text(name) for name in names)
    calls = "".join(f"    {name}(n, mix(round + {rng.randrange(99)}));\n" for name in names)
    sums = " + ".join(
        f"{array}[i].{field}" for array in ARRAYS for field in ("tag", "count", "value")
    )
    return f"""{PRELUDE.replace("FIELDS", fields)}{steps}int main(void) {{
  volatile long size = {rng.choice([1, 2, 5, 300, 1031, 1031, 5003, 5003])};
  const long n = size;
{"".join(_set_up(rng, array) for array in ARRAYS)}  for (int round = 0; round < 2; ++round) {{
{calls}  }}
  u64 hash = 0;
  for (long i = 0; i < n; ++i)
    hash = mix(hash + {sums} + (u64)a[i].weight);
  printf("%lu\\n", hash);
}}
"""
