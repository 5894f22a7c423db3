"""Reading and writing the memory that `layout` describes."""

from enum import IntEnum

from simbalance.engine.model.layout import (
    ANY_WORD,
    PILE_HEADER,
    Layout,
    Pointer,
    Scalar,
    Sequence,
    Struct,
)
from simbalance.engine.model.texts import text_number
from simbalance.engine.native.values.code import Code, Value
from simbalance.engine.native.values.constants import is_number_class
from simbalance.engine.native.values.conversions import (
    convert,
    present,
    real,
    renumbered,
    whole,
)
from simbalance.engine.native.values.kinds import (
    BOOL,
    FLOAT,
    INT,
    TEXT,
    Form,
    Kind,
    Number,
    OneOf,
    RecordOf,
    Stored,
    Unsupported,
    View,
    number,
)
from simbalance.errors import suggest

PILE_LENGTH = "length of a pile"
SETTINGS_ARE_FIXED = "settings cannot be changed during a game; keep what changes in the state"
_STORED = {"int": "i32", "bool": "i32", "long": "i64", "text": "i64", "float": "double"}


def kind_of(layout: Layout, frozen: bool = False, homes: frozenset[str] = frozenset()) -> Kind:
    if isinstance(layout, Pointer):
        return RecordOf(layout.target, frozen=True)
    if isinstance(layout, Struct):
        return RecordOf(layout, frozen)
    if isinstance(layout, Sequence):
        window = layout.length == "span" and not frozen
        if frozen or window:
            homes = frozenset()
        item = kind_of(layout.item, frozen, frozenset(f"{home}[]" for home in homes))
        return View(layout.cls, layout.item, item, frozen, homes, window=window)
    if layout.choices:
        return OneOf(layout.choices, declared=True)
    if layout.enum:
        return _enum_kind(layout.enum, frozen)
    if layout.kind == "bool":
        return BOOL if frozen else number(Stored(bool))
    return {"float": FLOAT, "text": TEXT}.get(layout.kind, INT)


def _enum_kind(enum: type[IntEnum], frozen: bool) -> Kind:
    if not is_number_class(enum):
        raise Unsupported(f"{enum.__name__} has operators of its own, which do not compile")
    return number(enum if frozen else Stored(enum))


def item_region(view: View) -> str:
    if view.layout == ANY_WORD:
        return ""
    kind = view.layout.kind if isinstance(view.layout, Scalar) else "array"
    return f"{kind} of {'settings' if view.frozen else 'a state'}"


def load(code: Code, layout: Layout, kind: Kind, address: str, region: str) -> Value:
    if isinstance(layout, Struct):
        return Value(kind, address)
    if isinstance(layout, Pointer):
        return Value(kind, code.load("ptr", address, region))
    if isinstance(layout, Sequence):
        if layout.length == "span":
            distance, length = (code.load("i64", code.at(address, n), region) for n in (0, 8))
            # Through an integer, as the items need not lie in the same object as the span.
            start = code.op(f"add i64 {code.op(f'ptrtoint ptr {address} to i64')}, {distance}")
            return view(code, kind, code.op(f"inttoptr i64 {start} to ptr"), length)
        skip = PILE_HEADER if layout.length == "pile" else 0
        return view(code, kind, code.at(address, skip), str(layout.capacity))
    value = code.load(_STORED[layout.kind], address, region)
    if kind == BOOL:
        return Value(kind, code.op(f"icmp ne i32 {value}, 0"))
    if _STORED[layout.kind] == "i32":
        return Value(kind, code.op(f"sext i32 {value} to i64"))
    return Value(kind, value)


def view(code: Code, kind: Kind, address: str, size: str) -> Value:
    return code.pack(kind, [f"ptr {address}", f"i64 {size}"])


def store(code: Code, layout: Layout, address: str, value: Value, region: str) -> None:
    if not isinstance(layout, Scalar):
        raise Unsupported("this is changed in place: use .copy_from(other)")
    value = present(code, value)
    if layout.choices:
        stored = _choice(code, layout.choices, value)
    elif layout.kind == "text":
        stored = _text(code, value)
    elif not isinstance(value.kind, Number):
        raise Unsupported(f"this field holds a number, but gets {value.kind.words}")
    elif layout.kind == "float":
        stored = real(code, value)
    elif value.kind.form is Form.REAL:
        raise Unsupported(
            "this field holds whole numbers, but gets a fraction; "
            "use // or int(), or declare the field as float"
        )
    else:
        stored = whole(code, value)
    if _STORED[layout.kind] == "i32":
        wide, stored = stored, code.op(f"trunc i64 {stored} to i32")
        if code.checked:
            code.fail_if(code.op(f"icmp ne i64 {code.op(f'sext i32 {stored} to i64')}, {wide}"))
    code.store(f"{_STORED[layout.kind]} {stored}", address, region)


def _text(code: Code, value: Value) -> str:
    if value.kind != TEXT and not (isinstance(value.kind, OneOf) and value.kind.is_text):
        raise Unsupported(f"this field holds a text, but gets {value.kind.words}")
    return convert(code, value, TEXT).ir


def _choice(code: Code, choices: tuple[str, ...], value: Value) -> str:
    if isinstance(value.kind, OneOf) and value.kind.is_text:
        if value.is_constant and value.constant not in choices:
            raise not_a_choice(value.constant, choices)
        index = renumbered(code, value, OneOf(choices))
        if set(value.kind.options) <= set(choices):
            return index
    else:
        text, index = _text(code, value), "-1"
        for place, choice in enumerate(choices):
            found = code.op(f"icmp eq i64 {text}, {text_number(choice)}")
            index = code.select(found, "i64", str(place), index)
    code.fail_if(code.op(f"icmp slt i64 {index}, 0"))
    return index


def not_a_choice(text: str, choices: tuple[str, ...]) -> Unsupported:
    return Unsupported(f'"{text}" is not a choice here. {suggest(text, choices)}')


def _region(record: RecordOf, name: str) -> str:
    return f"{record.layout.cls.__name__}.{name}"


def get_field(code: Code, record: Value, name: str) -> Value:
    assert isinstance(record.kind, RecordOf)
    fields, region = record.kind.layout.fields, _region(record.kind, name)
    layout = fields[name].layout
    kind = kind_of(layout, record.kind.frozen, frozenset([region]))
    value = load(code, layout, kind, code.at(record.ir, fields[name].offset), region)
    if isinstance(layout, Sequence) and layout.length == "seats":
        return view(code, kind, code.member(value, 0), get_field(code, record, "players").ir)
    if name == "players" and record.kind.layout.hooks:
        # Knowing the most seats lets the optimiser unroll loops over them, not vectorise them.
        seats = fields["role"].layout
        assert isinstance(seats, Sequence)
        most = f"i64 {seats.capacity}"
        return Value(kind, code.external("llvm.umin.i64", "i64", value.typed, most))
    return value


def set_field(code: Code, record: Value, name: str, value: Value) -> None:
    assert isinstance(record.kind, RecordOf)
    field = record.kind.layout.fields[name]
    if record.kind.frozen or isinstance(field.layout, Pointer):
        raise Unsupported(SETTINGS_ARE_FIXED)
    store(code, field.layout, code.at(record.ir, field.offset), value, _region(record.kind, name))
