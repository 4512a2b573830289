"""A shape of affine nests whose iterations depend on each other, as those that get tiles do."""

from collections.abc import Callable

from .affine_parts import Nest
from .program import Program, block
from .tables import Table
from .values import REALS, Bounded, Value, wrapping


def affine(program: Program) -> None:
    nest = Nest(program)
    kinds = [_wavefront, _any_tree, _intervals, _in_place, _stencil, _product]
    nest.finish(program.rng.choices(kinds, [3, 4, 2, 2, 2, 2])[0](nest))


def _loops(nest: Nest, sizes: list[Bounded], body: Callable[[], list[str]]) -> list[str]:
    if not sizes:
        return body()
    first, end = _bounds(nest, sizes[0])
    return nest.loop(first, end, lambda _: _loops(nest, sizes[1:], body))


def _bounds(nest: Nest, size: Bounded) -> tuple[Bounded | int, Bounded]:
    """A whole side, or that of a triangle or a band."""
    if not nest.counters or not nest.chance(0.1 + nest.odd_loops):
        return nest.rng.choice([0, 1, 1]), size - 1 if nest.chance(0.2) else size
    outer = nest.rng.choice(nest.counters)
    if outer.greatest > 99 or outer.least < -9:
        return 0, size
    ahead = (outer + 6).signed()
    clipped = Bounded(
        f"LEAST({ahead.text}, {size.signed().text})",
        tuple(
            (min(a[0], b[0]), min(a[1], b[1])) for a, b in zip(ahead.spans, size.spans, strict=True)
        ),
        "i64" if "64" in ahead.kind + size.kind else "i32",
    )
    choices: list[tuple[Bounded | int, Bounded]] = [(0, outer), (0, outer + 1), (outer, size)]
    choices += [(outer + 1, size), (0, size - outer), (outer - 3, outer + 4), (outer - 5, clipped)]
    return nest.rng.choice(choices)


def _wavefront(nest: Nest) -> list[str]:
    """Each element needs earlier neighbours, as in an alignment of sequences."""
    rank = nest.rng.choice([2, 2, 2, 3])
    tables = [nest.table(rank) for _ in range(nest.rng.choice([1, 1, 2, 3]))]
    reach = nest.rng.choice([(-1, 0), (-1, 0), (-2, -1, 0), (-1, -1, 0, 1)])

    def cell() -> list[str]:
        lines = []
        for table in tables:
            sources = nest.rng.choices(tables, k=nest.rng.randint(1, 2))
            reads = [each.at(nest.near(nest.counters, reach)) for each in sources]
            reads.append(table.at([nest.counters[0] - 1, *nest.near(nest.counters[1:], reach)]))
            reads.append(table.at([*nest.counters[:-1], nest.counters[-1] - 1]))
            lines += nest.assign(table.at(nest.near(nest.counters, [0])), reads)
        return lines

    def row(i: Bounded) -> list[str]:
        edge = tables[0].at([i, *[Bounded.of(0)] * (rank - 1)])
        before = nest.assign(edge, [i.value]) if nest.chance(0.25) else []
        if rank == 2 and nest.chance(0.15):
            return before + nest.wrapping_loop(sizes[1], lambda _: cell())
        return before + _loops(nest, sizes[1:], cell) + nest.observe(edge)

    sizes = [nest.size(40 if rank == 2 else 16) for _ in range(rank)]
    return nest.loop(1, sizes[0], row)


def _any_tree(nest: Nest) -> list[str]:
    """Loops and statements side by side. Arrays may have fewer subscripts than there are loops."""
    depth = nest.rng.choice([2, 2, 3, 3, 4])
    sizes = [nest.size({2: 40, 3: 18, 4: 10}[depth]) for _ in range(2)]
    tables = [nest.table(nest.rng.randint(1, min(depth, 3))) for _ in range(nest.rng.randint(1, 3))]
    # The loops that give each table its subscripts.
    levels = {each.name: sorted(nest.rng.sample(range(depth), each.rank)) for each in tables}
    spare = nest.rng.randint(0, 3)

    def element(table: Table, reach: tuple[int, ...]) -> Value:
        edge = nest.rng.choice([Bounded.of(0), nest.counters[-1], sizes[0] - 1])
        place = [[*nest.counters, *[edge] * depth][level] for level in levels[table.name]]
        return table.at(nest.near(place, reach))

    def reads() -> list[Value]:
        sources = nest.rng.choices(tables, k=nest.rng.randint(1, 3))
        return [element(each, (-1, -1, 0, 0, 0, 1)) for each in sources]

    def part(is_main: bool) -> list[str]:
        if len(nest.counters) == depth or (not is_main and nest.chance(0.6)):
            return nest.assign(element(nest.rng.choice(tables), (0,)), reads())
        bounds = _bounds(nest, nest.rng.choice(sizes))
        if len(nest.counters) == depth - 1 and depth > 2 and nest.chance(0.3):
            target = element(nest.rng.choice(tables), (0,))
            return block("", nest.reduce(target, bounds, lambda _: reads(), reads()))
        if nest.counters and nest.chance(0.3):
            return nest.guarded([], lambda: nest.loop(*bounds, lambda _: parts()))
        return nest.loop(*bounds, lambda _: parts())

    def parts() -> list[str]:
        nonlocal spare
        others = min(spare, nest.rng.choice([0, 0, 1, 2]))
        spare -= others
        order = nest.rng.sample([True, *[False] * others], others + 1)
        return [line for is_main in order for line in part(is_main)]

    return part(is_main=True)


def _intervals(nest: Nest) -> list[str]:
    """The best way to split each interval, by rows, by columns or by length."""
    n, best = nest.size(26), nest.table(2)
    choice = nest.table(2, "i32") if nest.chance(0.3) else None

    def cell(i: Bounded, j: Bounded) -> list[str]:
        gap, skip = nest.rng.choice([(0, 1), (1, 0), (1, 1)])
        if nest.chance(0.05):
            gap = skip = 0
        firsts = [best.at([i + 1, j]), best.at([i, j - 1]), best.at([i + 1, j - 1])]
        return nest.reduce(
            best.at([i, j]),
            (i + gap, j + int(nest.chance(0.1))),
            lambda k: [best.at(nest.near([i, k], [0])), best.at([k + skip, j])],
            nest.rng.sample(firsts, nest.rng.randint(1, 3)),
            (lambda: choice.at([i, j])) if choice else None,
        )

    return nest.any_of(
        lambda: nest.loop(0, n, lambda i: nest.loop(i + 1, n, lambda j: cell(i, j)), down=True),
        lambda: nest.loop(1, n, lambda j: nest.loop(0, j, lambda i: cell(i, j), down=True)),
        lambda: nest.loop(1, n, lambda d: nest.loop(0, n - d, lambda i: cell(i, i + d))),
    )


def _in_place(nest: Nest) -> list[str]:
    """Shortest paths and factorisations: a step reads a row and a column of what it writes."""
    n, a = nest.size(22), nest.table(2)
    is_triangular = nest.chance(0.6)
    rows, columns = (nest.table(2), nest.table(2)) if nest.chance(0.25) else (a, a)

    def cell(k: Bounded, i: Bounded, j: Bounded, held: Value | None) -> list[str]:
        reads = [held or columns.at([i, k]), rows.at(nest.near([k, j], [0]))]
        target = a.at([i, j])
        lines = nest.guarded(reads, lambda: nest.fold(target, nest.operator(), nest.term(reads)))
        if rows is not a:
            for counter, copy in ((i, rows.at([k + 1, j])), (j, columns.at([i, k + 1]))):
                lines.append(f"if ({counter.text} == {k.text} + 1) {copy.text} = {target.text};")
        return lines + nest.observe(target)

    def row(k: Bounded, i: Bounded) -> list[str]:
        pivot, held = a.at([i, k]), None
        lines = nest.assign(pivot, [pivot, a.at([k, k])]) if nest.chance(0.4) else []
        if nest.chance(0.3):
            held = Value(nest.program.name("t"), pivot.kind)
            lines.append(f"const {held.kind} {held.text} = {pivot.text};")
        end = i + 1 if is_triangular and nest.chance(0.3) else n
        return lines + nest.loop(k + 1 if is_triangular else 0, end, lambda j: cell(k, i, j, held))

    def dot_product(i: Bounded, j: Bounded, end: Bounded) -> list[str]:
        is_symmetric = nest.chance(0.4)
        return nest.reduce(
            a.at([i, j]),
            (0, end),
            lambda k: [a.at([i, k]), a.at([j, k] if is_symmetric else [k, j])],
            [a.at([j, j]), a.at([i, j])],
        )

    def by_rows(i: Bounded) -> list[str]:
        lines = nest.loop(0, i, lambda j: dot_product(i, j, j))
        if nest.chance(0.5):
            return lines + dot_product(i, i, i)
        return lines + nest.loop(i, n, lambda j: dot_product(i, j, i))

    if nest.chance(0.3):
        return nest.loop(0, n, by_rows)
    return nest.loop(
        0, n, lambda k: nest.loop(k + 1 if is_triangular else 0, n, lambda i: row(k, i))
    )


def _product(nest: Nest) -> list[str]:
    """Of matrices, with the loops in any order and an update that suits register blocks."""
    sizes, result = [nest.size(24) for _ in range(3)], nest.table(2)
    left, right = (result if nest.chance(0.15) else nest.table(2) for _ in range(2))
    order = nest.rng.sample(range(3), 3)

    def cell() -> list[str]:
        i, j, k = (nest.counters[level] for level in order)
        target, reads = result.at([i, j]), [left.at(nest.near([i, k], [0])), right.at([k, j])]
        wide = nest.kind if nest.kind in REALS else wrapping(nest.kind)
        term = Value(f"({reads[0].to(wide)} {nest.rng.choice('*+')} {reads[1].to(wide)})", wide)
        if nest.chance(0.3):  # Unlike a sum of integers, this shows the order of the terms.
            lines = [f"{target.text} = ({nest.kind})({term.text} - {target.to(wide)});"]
        else:
            lines = nest.guarded(reads, lambda: nest.fold(target, nest.operator(), term))
        return lines + nest.observe(reads[0])

    return _loops(nest, sizes, cell)


def _stencil(nest: Nest) -> list[str]:
    """Sweeps over time: in place, there and back, with a copy, or with swapped pointers."""
    rank = nest.rng.choice([1, 1, 1, 2, 2, 2, 3])
    sizes = [nest.size({1: 60, 2: 20, 3: 9}[rank]) for _ in range(rank)]
    now, later = nest.twins(rank)
    way = nest.rng.choice(["in place", "back", "copy", "swap", "swap"])
    reach = nest.rng.choice([(-1, 0, 1), (-1, 0, 1), (-2, -1, 0, 1, 2), (-1, 0)])

    def sweep(source: Table, target: Table) -> list[str]:
        def cell() -> list[str]:
            place = nest.counters[1:]
            reads = [source.at(nest.near(place, reach)) for _ in range(nest.rng.randint(2, 4))]
            return nest.assign(target.at(place), reads)

        return _loops(nest, sizes, cell)

    def copy() -> list[str]:
        return [f"{now.at(nest.counters[1:]).text} = {later.at(nest.counters[1:]).text};"]

    def step(t: Bounded) -> list[str]:
        corner = now.at([Bounded.of(nest.rng.randrange(3))] * rank)
        lines = nest.assign(corner, [t.value]) if nest.chance(0.2) else []
        lines += sweep(now, now if way == "in place" else later)
        if way == "back":
            lines += sweep(later, now)
        elif way == "copy":
            lines += _loops(nest, sizes, copy)
        elif way == "swap":
            one, other = now.array.name, later.array.name
            lines.append(f"{nest.kind} *old = {one}; {one} = {other}; {other} = old;")
        return lines

    lines = nest.loop(0, nest.size(13), step)
    if way == "swap":
        nest.kernel.swapped.append((now.array, later.array))
        last = nest.kernel.variable(nest.kind, "0")
        lines.append(f"{last.text} = {now.at([Bounded.of(1)] * rank).text};")
    return lines
