"""What two kinds have in common, as when branches meet or a list gets another item."""

from dataclasses import replace

from simbalance.engine.native.values.kinds import (
    NEVER,
    NONE,
    TEXT,
    UNKNOWN,
    UNSET,
    Broken,
    Closure,
    Contents,
    DictOf,
    Grid,
    Kind,
    ListOf,
    Local,
    Mark,
    Maybe,
    Number,
    OneOf,
    SetOf,
    Stale,
    Table,
    Text,
    TupleOf,
    Unsupported,
    View,
    identity,
    within,
)


def join(first: Kind, second: Kind) -> Kind:
    """The kind that holds both, or `Broken`. It is `first` itself if that is wide enough."""
    if first == second or second is NEVER:
        return first
    if first is NEVER:
        return second
    if isinstance(first, Stale) and isinstance(second, Stale):
        return Stale(first.loops | second.loops)
    for overriding in (first, second):
        if overriding is UNKNOWN or isinstance(overriding, Broken | Stale):
            return overriding
    for missing in (UNSET, NONE):
        bare = _without(first, missing), _without(second, missing)
        if bare != (first, second):
            present = join(*bare)
            return present if isinstance(present, Broken) else Maybe(present, missing)
    common = _common(first, second)
    if common is None or any(isinstance(part, Broken) for part in common.parts):
        if first.words == second.words:
            return Broken(f"two different kinds of {first.words.partition(' ')[2]}")
        return Broken(f"sometimes {first.words} and sometimes {second.words}")
    return common


def _without(kind: Kind, missing: Mark) -> Kind:
    if isinstance(kind, Maybe) and kind.missing is missing:
        return kind.present
    return NEVER if kind is missing else kind


def _common(first: Kind, second: Kind) -> Kind | None:
    match first, second:
        case Number(), Number():
            return Number(first.classes | second.classes)
        case OneOf(), OneOf():
            known = set(first.identities)
            more = tuple(option for option in second.options if identity(option) not in known)
            return OneOf(first.options + more) if more else first
        case (Text(), OneOf(is_text=True)) | (OneOf(is_text=True), Text()):
            return TEXT
        case TupleOf(), TupleOf() if len(first.items) == len(second.items):
            items = tuple(map(join, first.items, second.items))
            return TupleOf(items, first.python) if first.python is second.python else None
        case ListOf(), ListOf() if first.python is second.python:
            if isinstance(join(first.item, second.item), Broken):
                return None
            _share(first.contents, second.contents)
            return first
        case View(), View() if _alike(first, second):
            item = join(first.item, second.item)
            return replace(first, item=item, homes=first.homes | second.homes)
        case Table(), Table() if NEVER in (first.item, second.item) or _stored_alike(first, second):
            python = first.python if first.python is second.python else None
            return Table(join(first.item, second.item), python, first.narrow or second.narrow)
        case Grid(), Grid() if replace(first, dense=second.dense) == second:
            return replace(first, dense=False)
        case (SetOf(), SetOf()) | (DictOf(), DictOf()):
            rows = list(map(join, first.parts, second.parts))
            return type(first)(*rows)
    return None


def _alike(first: View, second: View) -> bool:
    return replace(first, item=second.item, homes=second.homes) == second


def _stored_alike(first: Kind, second: Kind) -> bool:
    """Whether memory that holds the one can be read as the other."""
    if isinstance(first, Table) and isinstance(second, Table):
        return first.narrow == second.narrow and _stored_alike(first.item, second.item)
    if isinstance(first, Number) and isinstance(second, Number):
        return first.form is second.form
    if isinstance(first, TupleOf) and isinstance(second, TupleOf):
        return first.llvm == second.llvm and all(map(_stored_alike, first.items, second.items))
    return first == second


def admit(contents: Contents, kind: Kind) -> None:
    """Widen the lists, so that they can hold an item of this kind."""
    root = contents.root
    for part in within(kind):
        if isinstance(part, Local | Closure):
            raise Unsupported("a function made here cannot go in a list; move it to the top")
        if isinstance(part, ListOf) and part.contents.root is root:
            raise Unsupported("this list holds lists of its own kind; keep them apart")
    wider = join(root.item, kind)
    if isinstance(wider, Broken):
        raise Unsupported(f"this holds {wider.cause}; keep to one kind of item")
    if wider != root.item:
        root.own_item = wider
        root.changed()


def _share(first: Contents, second: Contents) -> None:
    if first.root is not second.root:
        admit(first, second.item)
        admit(second, first.item)
        second.root.shared = first.root
        first.changed()
