"""Memory for lists and numpy arrays.

Nothing that is allocated can be kept in a state, so it needs no count of references. All blocks
are on one chain, and a function or a turn of a loop that lets none escape frees what it took.
"""

from simbalance.engine.native.values.code import Code, Value
from simbalance.engine.native.values.conversions import convert
from simbalance.engine.native.values.joining import admit
from simbalance.engine.native.values.kinds import Kind, ListOf

_MOST_BYTES = 1 << 31
_TOO_MUCH = "this needs more than 2 GB of lists or arrays at once"
LENGTH, ADDRESS, ITEM = "length of a list", "address of a list", "item of a list"

# The context is `machine.Context`. A block starts with the one before it and the bytes held so far.
RUNTIME = f"""
declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @note_place(ptr %context, ptr %place) cold {{
  %slot = getelementptr ptr, ptr %context, i64 1
  %known = load ptr, ptr %slot
  %none = icmp eq ptr %known, null
  %first = select i1 %none, ptr %place, ptr %known
  store ptr %first, ptr %slot
  ret void
}}

define internal ptr @heap_mark(ptr %context) alwaysinline {{
  %slot = getelementptr ptr, ptr %context, i64 2
  %last = load ptr, ptr %slot
  ret ptr %last
}}

define internal ptr @heap_take(ptr %context, i64 %count, i64 %size) noinline {{
entry:
  %slot = getelementptr ptr, ptr %context, i64 2
  %last = load ptr, ptr %slot
  %is_first = icmp eq ptr %last, null
  br i1 %is_first, label %measure, label %later
later:
  %held_at = getelementptr i64, ptr %last, i64 1
  %held_before = load i64, ptr %held_at
  br label %measure
measure:
  %held = phi i64 [0, %entry], [%held_before, %later]
  %items = mul i64 %count, %size
  %bytes = add i64 %items, 16
  %total = add i64 %held, %bytes
  %too_many = icmp ugt i64 %count, {_MOST_BYTES}
  %too_large = icmp ugt i64 %total, {_MOST_BYTES}
  %too_much = or i1 %too_many, %too_large
  br i1 %too_much, label %refuse, label %take
take:
  %block = call ptr @malloc(i64 %bytes)
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %refuse, label %link
link:
  store ptr %last, ptr %block
  %total_at = getelementptr i64, ptr %block, i64 1
  store i64 %total, ptr %total_at
  store ptr %block, ptr %slot
  %space = getelementptr i8, ptr %block, i64 16
  ret ptr %space
refuse:
  ret ptr null
}}

define internal void @heap_release(ptr %context, ptr %mark) {{
entry:
  %slot = getelementptr ptr, ptr %context, i64 2
  br label %next
next:
  %last = load ptr, ptr %slot
  %done = icmp eq ptr %last, %mark
  br i1 %done, label %end, label %drop
drop:
  %before = load ptr, ptr %last
  store ptr %before, ptr %slot
  call void @free(ptr %last)
  br label %next
end:
  ret void
}}

define internal i1 @list_grow(ptr %context, ptr %list, i64 %size) noinline {{
entry:
  %length = load i64, ptr %list
  %capacity = shl i64 %length, 1
  %new = call ptr @heap_take(ptr %context, i64 %capacity, i64 %size)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %end, label %move
move:
  %capacity_at = getelementptr i64, ptr %list, i64 1
  %items_at = getelementptr i64, ptr %list, i64 2
  %old = load ptr, ptr %items_at
  %bytes = mul i64 %length, %size
  call void @llvm.memmove.p0.p0.i64(ptr %new, ptr %old, i64 %bytes, i1 false)
  store i64 %capacity, ptr %capacity_at
  store ptr %new, ptr %items_at
  br label %end
end:
  ret i1 %failed
}}
"""
_FIRST_CAPACITY, _HEADER = 16, 24


def take(code: Code, count: str, size: str | int) -> str:
    """The address of room for `count` items of `size` bytes."""
    code.allocates = True
    address = code.op(f"call ptr @heap_take(ptr %context, i64 {count}, i64 {size})")
    code.give_up_if(code.op(f"icmp eq ptr {address}, null"), _TOO_MUCH)
    return address


def zero(code: Code, address: str, size: str | int) -> None:
    code.external("llvm.memset.p0.i64", "void", f"ptr {address}", "i8 0", f"i64 {size}", "i1 false")


def _size_of(code: Code, kind: Kind) -> str:
    return code.op(f"ptrtoint ptr {code.at('null', 1, kind.llvm)} to i64")


def new_list(code: Code, role: str = "") -> Value:
    kind = ListOf(code.contents(role))
    items = code.op(f"mul i64 {_size_of(code, kind.item)}, {_FIRST_CAPACITY}")
    address = take(code, "1", code.op(f"add i64 {items}, {_HEADER}"))
    code.store("i64 0", address, LENGTH)
    code.store(f"i64 {_FIRST_CAPACITY}", code.at(address, 8), ADDRESS)
    code.store(f"ptr {code.at(address, _HEADER)}", code.at(address, 16), ADDRESS)
    return Value(kind, address)


def item_address(code: Code, items: Value, position: str) -> str:
    assert isinstance(items.kind, ListOf)
    first = code.load("ptr", code.at(items.ir, 16), ADDRESS)
    return code.at(first, position, items.kind.item.llvm)


def admitted(code: Code, items: Value, item: Value) -> Value:
    """The item as the list holds it."""
    assert isinstance(items.kind, ListOf)
    admit(items.kind.contents, item.kind)
    return convert(code, item, items.kind.item)


def append(code: Code, items: Value, item: Value) -> None:
    item = admitted(code, items, item)
    code.allocates = True
    length = code.load("i64", items.ir, LENGTH)
    full = code.op(f"icmp eq i64 {length}, {code.load('i64', code.at(items.ir, 8), ADDRESS)}")
    grow = f"call i1 @list_grow(ptr %context, ptr {items.ir}, i64 {_size_of(code, item.kind)})"
    code.give_up_if(code.only_if(full, "i1", lambda: code.op(grow), "false"), _TOO_MUCH)
    code.store(item.typed, item_address(code, items, length), ITEM)
    code.store(f"i64 {code.op(f'add nsw i64 {length}, 1')}", items.ir, LENGTH)
