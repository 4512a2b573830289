"""The loops, guards and statements of affine nests. Nothing here avoids dependences."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from .kernel import Kernel
from .program import Program, block
from .tables import Table, define_layout
from .values import CALLS, INTEGERS, REALS, Bounded, Value, wrapping

Body = Callable[[Bounded], list[str]]
Made = TypeVar("Made")


class Nest:
    def __init__(self, program: Program) -> None:
        self.program, self.rng, self.chance = program, program.rng, program.chance
        self.kernel = Kernel(program, may_overlap=program.chance(0.5))
        self.kind = self.rng.choice([*INTEGERS, "i32", "i32", "u32", "u32", "f32", "f64", "f64"])
        # Those of the loops that are open, outermost first.
        self.counters: list[Bounded] = []
        # Each kernel has only some oddities, or one would hide the rest by keeping it from tiles.
        self.odd_loops = self.rng.choice([0, 0, 0.15, 0.4])
        self.odd_subscripts = self.rng.choice([0, 0, 0, 0.1, 0.25])
        self.guards = self.rng.choice([0, 0, 0.2, 0.5])
        self.extras = self.rng.choice([0, 0, 0.2, 0.5])
        self._layouts: list[list[Table]] = []
        self._inputs: list[Table] = []

    def any_of(self, *makers: Callable[[], Made]) -> Made:
        """Calls only one, as each may add parameters or widen an array."""
        return self.rng.choice(makers)()

    def table(self, rank: int, kind: str = "") -> Table:
        self._layouts.append([Table.of(self.kernel, kind or self.kind, rank)])
        return self._layouts[-1][0]

    def twins(self, rank: int) -> tuple[Table, Table]:
        first = self.table(rank)
        self._layouts[-1].append(first.twin())
        return first, self._layouts[-1][1]

    def size(self, most: int) -> Bounded:
        if self.chance(0.12):
            return Bounded.of(self.rng.randint(most // 2, most))
        sizes = [self.rng.randint(0, 9), *(self.rng.randint(most // 2, most) for _ in range(2))]
        return self.kernel.parameter("n", self.rng.sample(sizes, CALLS))

    def finish(self, body: list[str]) -> None:
        for twins in self._layouts:
            define_layout(twins)
        self.kernel.finish(body)

    def loop(self, first: Bounded | int, end: Bounded, body: Body, down: bool = False) -> list[str]:
        """Over the numbers from `first` up to, but not including, `end`."""
        first, name = Bounded.of(first), self.program.name("i")
        pairs = zip(first.spans, end.spans, strict=True)
        spans = tuple((low, max(low, high - 1)) for (low, _), (_, high) in pairs)
        kinds = ["i32"] * 4 + ["i64"]
        if min(first.least, end.least) >= 0:
            kinds += ["u32", "u64"]
            if max(first.greatest, end.greatest) < 120 and self.chance(self.odd_loops):
                kinds = ["i8", "u8", "i16", "u16"]
        kind = self.rng.choice(kinds)
        self.counters.append(Bounded(name, spans, kind if kind[1:] in ("32", "64") else "i32"))
        lines = body(self.counters[-1])
        self.counters.pop()
        if min(first.least, end.least) < 0 or (down and kind[0] == "i"):
            first, end = first.signed(), end.signed()
        return self._header(Value(name, kind), first, end, down != self._is_odd(0.3), lines)

    def _is_odd(self, share: float) -> bool:
        return self.chance(self.odd_loops * share)

    def _header(
        self, counter: Value, first: Bounded, end: Bounded, down: bool, body: list[str]
    ) -> list[str]:
        i, kind = counter.text, counter.kind
        step = self.rng.choice([2, 2, 3]) if self._is_odd(0.6) else 1
        start = f"{kind} {i} = {first.text}"
        if down and kind[0] == "u":
            return block(f"for ({kind} {i} = {end.text}; {i}-- > {first.text};)", body)
        if down:
            test = f"{i} >= {first.signed().text}"
            return block(f"for ({kind} {i} = {end.signed().text} - 1; {test}; {i} -= {step})", body)
        if self._is_odd(0.4):
            lines = block(f"for ({start}; {i} != {end.text}; ++{i})", body)
            return block(f"if ({first.text} <= {end.text})", lines)
        test = f"{i} + 1 <= {end.text}" if self._is_odd(0.4) else f"{i} < {end.text}"
        if self._is_odd(0.4):
            last = self.kernel.variable("i64", "-1").text
            lines = block(f"for (; {test}; {i} += {step})", body)
            return block("", [f"{start};", *lines, f"{last} = {i};"])
        return block(f"for ({start}; {test}; {i} += {step})", body)

    def wrapping_loop(self, count: Bounded, body: Body) -> list[str]:
        """A narrow counter that ends just before its type does, or goes past that in some calls."""
        name, kind = self.program.name("i"), self.rng.choice(["u8", "i8"])
        top = 255 if kind == "u8" else 127
        firsts, spans = [], []
        for _, trips in count.spans:
            first = min(top, top - trips + self.rng.choice([-9, -1, 0, 0, 1, 2, trips // 2]))
            firsts.append(first)
            spans.append((first, first + trips) if first + trips <= top + 1 else (top - 255, top))
        start = self.kernel.parameter("first", firsts).text
        self.counters.append(Bounded(name, tuple(spans)))
        lines = body(self.counters[-1])
        self.counters.pop()
        test = f"{name} != ({kind})({start} + {count.text})"
        return block(f"for ({kind} {name} = {start}; {test}; ++{name})", lines)

    def near(self, place: Sequence[Bounded], reach: Sequence[int] = (-1, 0, 0, 1)) -> list[Bounded]:
        return [self._subscript(each, self.rng.choice(reach)) for each in place]

    def _subscript(self, usual: Bounded, shift: int) -> Bounded:
        if not self.chance(self.odd_subscripts):
            return usual + shift
        other = self.rng.choice(self.counters)
        halves = tuple((low // 2 - 1, high // 2 + 1) for low, high in usual.spans)
        return self.any_of(
            lambda: other,
            lambda: usual + other,
            lambda: usual - other,
            lambda: usual * 2 + shift,
            lambda: Bounded.of(usual.greatest) - usual,
            lambda: Bounded.of(self.rng.randrange(4)),
            lambda: usual + self.kernel.one_of("shift", [-2, -1, 0, 1, 3]),
            lambda: Bounded(f"({usual.text} / 2)", halves, usual.kind),
            lambda: Bounded.between(f"(i32)({usual.text} & 1)", 0, 1),
            lambda: Bounded.between(f"(i32)({usual.text} % 3)", -2, 2),
        )

    def term(self, reads: Sequence[Value]) -> Value:
        """Depends on each of them, in a way that shows an order that is wrong."""
        values = [*reads, *([self._other_operand()] if self.chance(0.4) or not reads else [])]
        if self.kind in REALS:
            parts = [f"{each.to(self.kind)} * {self.rng.randint(2, 9)}" for each in values]
            text = f"({' + '.join(parts)}) / {6 * len(parts) + 1}"
            text = f"__builtin_sqrt({text})" if self.chance(0.03) else text
            return Value(f"({self.kind})({text})", self.kind)
        wide = wrapping(self.kind)
        text = values[0].to(wide)
        for each in values[1:]:
            text = f"({text}{self.rng.choice(['', ' * 3', ' * 5'])} {self.rng.choice('++-^')} "
            text += f"{each.to(wide)})"
        return Value(f"({self.kind}){text}", self.kind)

    def _other_operand(self) -> Value:
        if self.chance(0.4):
            return self.rng.choice(self.counters).value
        if not self._inputs or self.chance(0.2):
            self._inputs.append(self.table(1, self.rng.choice([self.kind, self.kind, "u8"])))
        table = self.rng.choice(self._inputs)
        element = table.at(self.near([self.rng.choice(self.counters)]))
        if self.chance(0.1):
            return table.at([Bounded.between(f"({element.to('u32')} & 15)", 0, 15)])
        return element

    def operator(self) -> str:
        others = [] if self.kind in REALS else ["^", "^", "|", "*"]
        return self.rng.choice(["+", "+", "+", "-", "LEAST", "MOST", "<", ">", *others])

    def fold(self, total: Value, operator: str, term: Value, also: str = "") -> list[str]:
        """`also` is done wherever a comparison finds a new extreme."""
        kind, t = total.kind, self.program.name("t")
        if operator in ("<", ">"):
            change = f"if ({t} {operator} {total.text}) {{ {total.text} = {t}; {also} }}"
        elif operator in ("LEAST", "MOST"):
            change = f"{total.text} = {operator}({total.text}, {t});"
        else:
            wide = kind if kind in REALS else wrapping(kind)
            operand = f"({t} | 1)" if operator == "*" else t
            change = f"{total.text} = ({kind})({total.to(wide)} {operator} ({wide}){operand});"
        return [f"const {kind} {t} = {term.to(kind)};", change]

    def condition(self, reads: Sequence[Value]) -> str:
        one, other = (self.rng.choice(self.counters) for _ in range(2))
        small, symbol = self.rng.randint(0, 9), self.rng.choice(["<", "<=", ">", ">=", "==", "!="])
        if self.chance(0.15):
            joint = self.rng.choice(["&&", "||"])
            return f"({self.condition(reads)} {joint} {self.condition(reads)})"
        if reads and self.chance(0.4):
            read = self.rng.choice(reads)
            tests = [f"{read.to('u32')} & 1", f"{read.text} {symbol} {self.rng.choice(reads).text}"]
            return f"({self.rng.choice(tests)})"
        edge = self.rng.choice([0, 120, 245, -5])
        return self.any_of(
            lambda: f"({one.text} {symbol} {small})",
            lambda: f"({(one - small % 3).text} {symbol} {other.text})",
            lambda: f"({(one + other).text} {symbol} {self.size(20).text})",
            lambda: f"((u32){(one - other).text} {symbol} {small}u)",
            lambda: f"({(one + other).text} % {self.rng.choice([2, 3])} == 0)",
            lambda: f"(({self.rng.choice(['u8', 'i8'])}){(one + edge).text} {symbol} {small})",
            lambda: f"({self.kernel.one_of('flag', [0, 1, 1]).text})",
        )

    def guarded(self, reads: Sequence[Value], make: Callable[[], list[str]]) -> list[str]:
        if not self.chance(self.guards):
            return make()
        lines = block(f"if {self.condition(reads)}", make())
        return lines + (block("else", make()) if self.chance(0.3) else [])

    def assign(self, target: Value, reads: Sequence[Value]) -> list[str]:
        def make() -> list[str]:
            term = self.term(reads)
            if self.chance(self.guards / 2):
                choice = f"{self.condition(reads)} ? {self.rng.choice(reads).text} : {term.text}"
                term = Value(f"({self.kind})({choice})", self.kind)
            if self.chance(0.3):
                return self.fold(target, self.operator(), term)
            return [f"{target.text} = {term.to(target.kind)};"]

        return self.guarded(reads, make) + self.observe(target)

    def observe(self, value: Value) -> list[str]:
        """Perhaps keeps a total, or the last value, for after the nest."""
        if not self.chance(self.extras):
            return []
        kind = self.rng.choice([self.kind, "i32", "u64"]) if self.chance(0.8) else "u8"
        total = self.kernel.variable(kind, self.rng.choice(["0", "7"]))
        if self.chance(0.3):
            kept = self.rng.choice([value, value, self.rng.choice(self.counters).value])
            return self.guarded([value], lambda: [f"{total.text} = {kept.to(kind)};"])
        operator = self.rng.choice(["+", "LEAST", "MOST", ">", "+" if kind in REALS else "^"])
        if self.chance(0.2):
            total = self.program.global_scalar(kind)
        return self.guarded([value], lambda: self.fold(total, operator, value))

    def reduce(
        self,
        target: Value,
        bounds: tuple[Bounded | int, Bounded],
        reads: Callable[[Bounded], list[Value]],
        firsts: Sequence[Value],
        position: Callable[[], Value] | None = None,
    ) -> list[str]:
        """A loop that accumulates into the target, either there or in a variable."""
        operator, in_memory = self.operator(), self.chance(0.5)
        total = target if in_memory else Value(self.program.name("best"), target.kind)
        start = self.rng.choice([target.text, self.term(firsts).to(target.kind), "0", "99"])
        lines = [f"{'' if in_memory else total.kind} {total.text} = {start};".lstrip()]

        def body(k: Bounded) -> list[str]:
            operands = reads(k)
            also = f"{position().text} = {k.text};" if position and self.chance(0.5) else ""
            return self.guarded(
                operands, lambda: self.fold(total, operator, self.term(operands), also)
            )

        lines += self.loop(*bounds, body)
        if self.chance(0.4):
            return lines + self.assign(target, [total, *firsts[:1]])
        return [*lines, f"{target.text} = {total.text};", *self.observe(total)]
