"""Arrays of several dimensions, in the forms that people write them in.

An element is a call of a macro. That is defined last, when the ranges of the subscripts are known,
so that rows can be made just wide enough, or just too narrow.
"""

from dataclasses import dataclass, field

from .kernel import Kernel
from .values import Array, Bounded, Value


@dataclass
class Table:
    kernel: Kernel
    array: Array
    rank: int
    name: str
    # Each remembers the range of one subscript.
    axes: list[Array] = field(default_factory=list)

    @staticmethod
    def of(kernel: Kernel, kind: str, rank: int) -> "Table":
        axes = [Array("xyz"[axis], kind) for axis in range(rank)]
        return Table(kernel, kernel.array(kind), rank, kernel.program.name("table"), axes)

    def twin(self) -> "Table":
        """Another array that is laid out alike, so that the two can change places."""
        array = self.kernel.array(self.array.kind)
        return Table(self.kernel, array, self.rank, self.name, self.axes)

    def at(self, subscripts: list[Bounded]) -> Value:
        for axis, subscript in zip(self.axes, subscripts, strict=True):
            axis.cover(subscript.spans)
        arguments = ", ".join([self.array.name, *(each.text for each in subscripts)])
        return Value(f"{self.name}({arguments})", self.array.kind)


def define_layout(twins: list[Table]) -> None:
    """Defines the macro of tables that share one."""
    table = twins[0]
    kernel, kind = table.kernel, table.array.kind
    if not table.axes[0].spans:
        return
    subscripts = [_from_zero(axis) for axis in table.axes]
    forms = ["flat", "flat", "flat", "fixed", "fixed", "typed"]
    forms += ["variable"] if not kernel.program.cxx else []
    forms += ["rows"] if table.rank == 2 and len(twins) == 1 else []
    form = kernel.rng.choice(forms) if table.rank > 1 else "flat"
    widths = [_width(kernel, subscript, form) for subscript in subscripts[1:]]
    is_backwards = any(width.least < 0 for width in widths)
    index = _convert(kernel, subscripts[0], is_backwards)
    for width, subscript in zip(widths, subscripts[1:], strict=True):
        index = index * width + _convert(kernel, subscript, is_backwards)
    brackets = "".join(f"[{each.text}]" for each in subscripts)
    if form == "rows":
        element = _row_pointers(table, subscripts[0], widths[0], subscripts[1]) + brackets
    elif form in ("typed", "variable"):
        element = f"(({kind} (*){''.join(f'[{each.text}]' for each in widths)})a){brackets}"
    else:
        element = f"a[{index.text}]"
    for each in twins:
        each.array.cover(index.spans)
    names = ", ".join(axis.name for axis in table.axes)
    kernel.program.aliases.append(f"#define {table.name}(a, {names}) {element}")


def _from_zero(axis: Array) -> Bounded:
    subscript = Bounded(f"({axis.name})", tuple(axis.spans))
    return subscript + max(0, -subscript.least)


def _convert(kernel: Kernel, subscript: Bounded, is_backwards: bool) -> Bounded:
    """The macro's argument may be of any type, which will do unless something is negative."""
    if not is_backwards and kernel.program.chance(0.7):
        return subscript
    kind = kernel.rng.choice(["i32", "i32", "i64"])
    return Bounded(f"({kind}){subscript.text}", subscript.spans, kind)


def _width(kernel: Kernel, column: Bounded, form: str) -> Bounded:
    rng, spare = kernel.rng, kernel.rng.choice([1, 1, 2, 9])
    if form in ("fixed", "typed"):
        is_narrow = form == "fixed" and kernel.program.chance(0.15)
        return Bounded.of(column.greatest + (rng.choice([0, -1, -3]) if is_narrow else spare))
    widths = []
    for low, high in column.spans:
        narrow = [high - low, high - low + 1, high - low - 1, high, high // 2, 1, 0, -high - 1]
        is_narrow = form != "variable" and kernel.program.chance(0.2)
        widths.append(rng.choice(narrow) if is_narrow else high + spare)
    return kernel.parameter("width", widths)


def _row_pointers(table: Table, row: Bounded, width: Bounded, column: Bounded) -> str:
    kernel, kind, name = table.kernel, table.array.kind, table.kernel.program.name("rows")
    starts = Bounded.between("row", 0, row.greatest) * width
    table.array.cover(starts.spans)
    table.array.cover((starts + column).spans)
    arguments = f"{table.array.name}, {row.greatest + 1}, {width.text}, sizeof({kind})"
    kernel.prologue.append(f"{kind} **{name} = ({kind} **)shuffled_rows({arguments});")
    return name
