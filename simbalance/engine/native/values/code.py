"""LLVM's assembly text, as it is written: the module, and one function's blocks."""

import ast
import re
import struct
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NoReturn
from zlib import crc32

from simbalance.engine.native.values.kinds import BOOL, INT, NONE, Contents, Kind, OneOf

VARIES: Any = object()
_UNLIKELY = ", !prof !0"
PREAMBLE = '!0 = !{!"branch_weights", i32 1, i32 2000}\n!1 = !{!"simbalance"}'
_NAME = re.compile(r"[@!][\w.]+")


@dataclass(frozen=True, eq=False)
class Value:
    """`ir` names it in the code. `constant` and `parts` are given where they are known."""

    kind: Kind
    ir: str = "0"
    constant: Any = VARIES
    parts: tuple["Value", ...] | None = None

    def __post_init__(self) -> None:
        if self.kind is NONE:
            object.__setattr__(self, "constant", None)
        elif isinstance(self.kind, OneOf) and len(self.kind.options) == 1:
            object.__setattr__(self, "constant", self.kind.options[0])

    @property
    def typed(self) -> str:
        return f"{self.kind.llvm} {self.ir}"

    @property
    def is_constant(self) -> bool:
        return self.constant is not VARIES


NOTHING = Value(NONE)
TRUE, FALSE = Value(BOOL, "true", True), Value(BOOL, "false", False)


def integer(whole: int) -> Value:
    return Value(INT, str(whole), whole)


def double(real: float) -> str:
    return f"0x{struct.pack('>d', real).hex()}"


class Unreachable(Exception):
    """The code that was just written always raises, so nothing follows it."""


def short_digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()


class Module:
    """What the functions of a unit share. A name follows from the content alone.

    So a function's text holds good in a later build, which starts from this one's `shared` lines.
    """

    def __init__(self, shared: Mapping[str, str]) -> None:
        self.constants: dict[int, tuple[object, Value]] = {}
        self._lines = dict(shared)

    def data(self, typed_content: str) -> str:
        """The address of read-only data."""
        name = f"@data.{short_digest(typed_content)}"
        self._lines[name] = f"{name} = private unnamed_addr constant {typed_content}, align 16"
        return name

    def string(self, text: str) -> str:
        raw = text.encode() + b"\0"
        return self.data(f'[{len(raw)} x i8] c"' + "".join(f"\\{byte:02x}" for byte in raw) + '"')

    def declare(self, name: str, declaration: str) -> None:
        self._lines.setdefault(f"@{name}", declaration)

    def tag(self, region: str) -> str:
        """Tells LLVM that a load or store never overlaps one in another region.

        Fields then stay in registers while arrays are written. An empty region overlaps all.
        Two regions that get one number by chance only lose that.
        """
        if not region:
            return ""
        node = 2 * (crc32(region.encode()) % 2**29 + 1)
        if f"!{node}" not in self._lines:
            self._lines[f"!{node}"] = (
                f"!{node} = !{{!{node + 1}, !{node + 1}, i64 0}}\n"
                f'!{node + 1} = !{{!"region {node}", !1, i64 0}}'
            )
        return f", !tbaa !{node}"

    def shared(self, text: str) -> dict[str, str]:
        """The lines that `text` needs, by their names."""
        found: dict[str, str] = {}
        while names := (set(_NAME.findall(text)) & self._lines.keys()) - found.keys():
            found |= {name: self._lines[name] for name in names}
            text = "\n".join(found[name] for name in names)
        return dict(sorted(found.items()))


@dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)


class Code:
    """The body of one function, which returns 0, or 1 if it has failed.

    Where CPython would raise, the code fails. Where CPython's result is beyond it, it gives up: it
    fails and leaves a cause. Either way the game is played again by the interpreter.
    If it is `checked` it checks indexes and fields, and if it is `guarded` its arithmetic too.
    """

    def __init__(self, module: Module, node: ast.AST, checked: bool, guarded: bool) -> None:
        self.module, self.checked, self.guarded = module, checked, guarded
        self.node = node  # the piece of source in hand
        self.allocates = self.gives_up = False
        self.texts: set[str] = set()  # those that it may store by their `text_number`
        self.entry = Block("entry")
        self._blocks = [self.entry]
        self._registers = 0
        self._exits: dict[tuple[str, str], Block] = {}
        self.start = self.block = self.new_block()

    # What the code of a value needs from the function around it.

    def invoke(self, function: Any, *arguments: Value) -> Value:
        """Call a Python function, or a value that is one."""
        raise NotImplementedError

    def contents(self, role: str = "") -> Contents:
        """Those of the lists that the source in hand makes."""
        raise NotImplementedError

    def place(self) -> str:
        """Names the user's line in hand. It is empty within the engine."""
        raise NotImplementedError

    def temporary_memory(self, size: int) -> str:
        """The address of a copy or of scratch space."""
        raise NotImplementedError

    # Instructions.

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]

    def register(self) -> str:
        self._registers += 1
        return f"%r{self._registers}"

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def op(self, instruction: str) -> str:
        result = self.register()
        self.block.lines.append(f"{result} = {instruction}")
        return result

    def external(self, name: str, result: str, *typed: str, attributes: str = "") -> str:
        """Call one of LLVM's intrinsics or a function of the C library."""
        kinds = ", ".join(argument.rpartition(" ")[0] for argument in typed)
        self.module.declare(name, f"declare {result} @{name}({kinds}) {attributes}")
        call = f"call {result} @{name}({', '.join(typed)})"
        if result == "void":
            self.do(call)
            return ""
        return self.op(call)

    def stack(self, llvm: str, align: int = 8) -> str:
        address = self.register()
        self.entry.lines.append(f"{address} = alloca {llvm}, align {align}")
        return address

    def at(self, address: str, offset: int | str, llvm: str = "i8") -> str:
        return self.op(f"getelementptr {llvm}, ptr {address}, i64 {offset}")

    def load(self, llvm: str, address: str, region: str = "") -> str:
        return self.op(f"load {llvm}, ptr {address}{self.module.tag(region)}")

    def store(self, typed: str, address: str, region: str = "") -> None:
        self.do(f"store {typed}, ptr {address}{self.module.tag(region)}")

    def select(self, condition: str, llvm: str, then: str, otherwise: str) -> str:
        return self.op(f"select i1 {condition}, {llvm} {then}, {llvm} {otherwise}")

    def negate(self, condition: str) -> str:
        return self.op(f"xor i1 {condition}, true")

    def pack(self, kind: Kind, typed: Iterable[str]) -> Value:
        whole = "zeroinitializer"
        for position, part in enumerate(typed):
            whole = self.op(f"insertvalue {kind.llvm} {whole}, {part}, {position}")
        return Value(kind, whole)

    def member(self, value: Value, position: int) -> str:
        return self.op(f"extractvalue {value.typed}, {position}")

    def group(self, kind: Kind, parts: Iterable[Value]) -> Value:
        parts = tuple(parts)
        return Value(kind, self.pack(kind, (part.typed for part in parts)).ir, parts=parts)

    def parts(self, value: Value) -> tuple[Value, ...]:
        if value.parts is not None:
            return value.parts
        kinds = enumerate(value.kind.parts)
        return tuple(Value(kind, self.member(value, position)) for position, kind in kinds)

    # Control.

    def jump(self, block: Block) -> None:
        self.do(f"br label %{block.label}")

    def fork(self, condition: str) -> tuple[Block, Block]:
        then, otherwise = self.new_block(), self.new_block()
        self.do(f"br i1 {condition}, label %{then.label}, label %{otherwise.label}")
        return then, otherwise

    def only_if(self, condition: str, llvm: str, work: Callable[[], str], otherwise: str) -> str:
        """The result of `work`, which runs only if the condition holds."""
        before = self.block
        self.block, after = self.fork(condition)
        incoming = f"[{otherwise}, %{before.label}]"
        try:
            result = work()
            incoming += f", [{result}, %{self.block.label}]"
            self.jump(after)
        except Unreachable:
            pass
        self.block = after
        return self.op(f"phi {llvm} {incoming}")

    def fail(self) -> NoReturn:
        self.jump(self._exit("", ""))
        raise Unreachable

    def fail_if(self, condition: str) -> None:
        self._leave_if(condition, self._exit("", ""))

    def give_up_if(self, condition: str, cause: str) -> None:
        self.gives_up = True
        self._leave_if(condition, self._exit(cause, self.place()))

    def call_code(self, function: str, result: Kind, typed: list[str], gives_up: bool) -> Value:
        """Call compiled code. If the engine gives up in there, the line that called it is named."""
        address = self.stack(result.llvm)
        arguments = ", ".join([f"ptr {address}", "ptr %context", *typed])
        failed = self.op(f"icmp ne i32 {self.op(f'call i32 {function}({arguments})')}, 0")
        self.gives_up |= gives_up
        self._leave_if(failed, self._exit("", self.place() if gives_up else ""))
        return Value(result, self.load(result.llvm, address))

    def _leave_if(self, condition: str, exit_block: Block) -> None:
        onward = self.new_block()
        self.do(f"br i1 {condition}, label %{exit_block.label}, label %{onward.label}{_UNLIKELY}")
        self.block = onward

    def _exit(self, cause: str, place: str) -> Block:
        if (cause, place) not in self._exits:
            block = self._exits[cause, place] = self.new_block()
            if cause:
                block.lines.append(f"store ptr {self.module.string(cause)}, ptr %context")
            if place:
                name = self.module.string(place)
                block.lines.append(f"call void @note_place(ptr %context, ptr {name})")
            block.lines.append("ret i32 1")
        return self._exits[cause, place]

    def text(self) -> str:
        lines = ["entry:", *self.entry.lines, f"br label %{self.start.label}"]
        for block in self._blocks[1:]:
            lines += [f"{block.label}:", *block.lines]
        return "\n".join(lines)
