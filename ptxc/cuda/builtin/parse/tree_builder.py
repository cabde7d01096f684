"""What is called as each rule of cuda.lark is reduced. It keeps no state, so one serves every parse."""

from __future__ import annotations

from typing import Any

from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.syntax import Declarator, Specifiers
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import ill_formed, outside

Children = list[Any]

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_ATTRIBUTE_NAMES = {"align": "aligned", "alignas": "aligned", "builtin_align": "aligned"}
_UNNAMED = Declarator()


def _fundamental(words: list[Token]) -> str:
    """The usual spelling of a type whose words may come in any order."""
    texts = sorted(word.text for word in words)
    signs = [text for text in texts if text in ("signed", "unsigned")]
    rest = " ".join(text for text in texts if text not in signs) or "int"
    rest = rest.removeprefix("int ") if rest.endswith(("long", "short")) else rest
    if rest in ("double long", "__int128", "wchar_t", "char16_t", "char32_t", "_Float16"):
        raise outside(f"`{' '.join(word.text for word in words)}`", words[0])
    if len(signs) <= 1 and rest in ("char", "short", "int", "long", "long long"):
        return f"{signs[0]} {rest}" if signs == ["unsigned"] or (signs and rest == "char") else rest
    if signs or len(words) > 1:
        raise ill_formed(f"`{' '.join(word.text for word in words)}` is not a type", words[0])
    return rest


def _attribute(token: Token, arguments: tuple[Any, ...]) -> syntax.Attribute:
    name = token.text.strip("_")
    return syntax.Attribute(token, _ATTRIBUTE_NAMES.get(name, name), arguments)


def _type_name(specifiers: Specifiers, declarator: Declarator | None) -> syntax.TypeName:
    return syntax.TypeName(specifiers.token, specifiers, declarator or _UNNAMED)


def _tested(condition: syntax.Expression | syntax.Declaration) -> syntax.Expression:
    if not isinstance(condition, syntax.Declaration):
        return condition
    first, *others = condition.declarators or (_UNNAMED,)
    if others or first.name is None or first.initializer is None:
        raise ill_formed("a condition declares one variable, and initialises it", condition.token)
    return syntax.Name(first.name)


def _after(start: Any, condition: Any, statement: syntax.Statement) -> syntax.Statement:
    """The statement, in one scope with what its parentheses declare."""
    before = [start] * bool(start) + [condition] * isinstance(condition, syntax.Declaration)
    return syntax.Block(statement.token, (*before, statement)) if before else statement


class TreeBuilder:
    # Declarations

    def declared(self, children: Children) -> syntax.Declaration:
        specifiers, *declarators = children
        if "typedef" in specifiers.words:
            for name in filter(None, (declarator.name for declarator in declarators)):
                name.known[name.text] = "type"
        return syntax.Declaration(specifiers.token, specifiers, tuple(declarators))

    def alias(self, children: Children) -> syntax.Declaration:
        name, (_, specifiers, declarator) = children
        specifiers = specifiers._replace(words=specifiers.words | {"typedef"})
        return syntax.Declaration(name, specifiers, (declarator._replace(name=name),))

    def using_name(self, children: Children) -> syntax.Using:
        name = children[0]
        if name.type == "TYPE_NAME":
            name.known[name.text] = "type"
        return syntax.Using(name, is_directive=False)

    def using_namespace(self, children: Children) -> syntax.Using:
        return syntax.Using(children[0], is_directive=True)

    def namespace_alias(self, children: Children) -> syntax.Using:
        return syntax.Using(children[1], is_directive=False, alias=children[0])

    def static_assertion(self, children: Children) -> syntax.StaticAssertion:
        return syntax.StaticAssertion(*children)

    def template(self, children: Children) -> syntax.Template:
        return syntax.Template(children[0], tuple(children[1:-1]), children[-1])

    def instantiation(self, children: Children) -> syntax.Template:
        return syntax.Template(children[0], None, children[1])

    def type_parameter(self, children: Children) -> syntax.TemplateParameter:
        return syntax.TemplateParameter(children[0], None, children[1])

    def value_parameter(self, children: Children) -> syntax.TemplateParameter:
        declarator = children[0].declarator
        return syntax.TemplateParameter(declarator.name, children[0], declarator.initializer)

    def specifiers(self, children: Children) -> Specifiers:
        base: Any = None
        words, type_words, attributes = set(), [], []
        follows_braces = False  # there an attribute is the struct's
        for child in children:
            if isinstance(child, list):
                if follows_braces and isinstance(base, syntax.Enumeration):
                    raise outside("attributes of an enumeration", base.token)
                if follows_braces:
                    base = base._replace(attributes=(*base.attributes, *child))
                else:
                    attributes += child
                continue
            follows_braces = (isinstance(child, syntax.Record) and child.members is not None) or (
                isinstance(child, syntax.Enumeration) and child.enumerators is not None
            )
            if not isinstance(child, Token):
                base = child
            elif child.type in ("TYPE_WORD", "AUTO"):
                type_words.append(child)
            elif child.type == "TYPE_NAME":
                base = syntax.Name(child)
            else:
                words.add(child.text)
        if type_words:
            return Specifiers(type_words[0], _fundamental(type_words), frozenset(words), tuple(attributes))
        return Specifiers(base.token, base, frozenset(words), tuple(attributes))

    def decltype(self, children: Children) -> syntax.Decltype:
        return syntax.Decltype(*children)

    def keyword_attribute(self, children: Children) -> list[syntax.Attribute]:
        return [_attribute(children[0], tuple(children[1:]))]

    def attributes(self, children: Children) -> list[syntax.Attribute]:
        return children

    def attribute(self, children: Children) -> syntax.Attribute:
        return _attribute(children[0], children[1] or ())

    def attribute_list(self, children: Children) -> tuple[syntax.Attribute, ...]:
        return tuple(attribute for group in children for attribute in group)

    def record(self, children: Children) -> syntax.Record:
        return syntax.Record(children[0], children[2], None, children[1])

    def record_definition(self, children: Children) -> syntax.Record:
        return syntax.Record(children[0], children[2], tuple(children[3:]), children[1])

    def enumeration(self, children: Children) -> syntax.Enumeration:
        return syntax.Enumeration(children[0], children[1], False, None, None)

    def enumeration_definition(self, children: Children) -> syntax.Enumeration:
        keyword, scoped, name, base, *enumerators = children
        return syntax.Enumeration(keyword, name, bool(scoped), base, tuple(enumerators))

    def scoped(self, children: Children) -> bool:
        return True

    def underlying(self, children: Children) -> str | syntax.Name:
        return syntax.Name(children[0]) if children[0].type == "TYPE_NAME" else _fundamental(children)

    def enumerator(self, children: Children) -> tuple[Any, ...]:
        return tuple(children)

    def with_attributes(self, children: Children) -> Declarator:
        declarator: Declarator = children[0]
        return declarator._replace(attributes=self.attribute_list(children[1:-1]), initializer=children[-1])

    def with_initializer(self, children: Children) -> Declarator:
        declarator: Declarator = children[0]
        return declarator._replace(initializer=children[1])

    def with_result(self, children: Children) -> Declarator:
        declarator: Declarator = children[0]
        if len(declarator.steps) != 1 or not isinstance(signature := declarator.steps[0], syntax.Signature):
            raise ill_formed("only a function has a type after `->`", children[1].token)
        return declarator._replace(steps=(signature._replace(result=children[1]),))

    def with_width(self, children: Children) -> Declarator:
        return (children[0] or _UNNAMED)._replace(width=children[1])

    def pointer_to(self, children: Children) -> Declarator:
        inner = children[1] or _UNNAMED
        return inner._replace(steps=(children[0], *inner.steps))

    def named(self, children: Children) -> Declarator:
        return Declarator(children[0], (), children[1])

    def unnamed_array(self, children: Children) -> Declarator:
        return Declarator(None, (children[0],))

    def with_suffix(self, children: Children) -> Declarator:
        inner: Declarator = children[0]
        suffix = children[1]
        if inner.initializer is not None:
            raise outside("this form of declarator", suffix.token)
        if isinstance(suffix, syntax.Parentheses):
            return inner._replace(initializer=suffix)
        return inner._replace(steps=(suffix, *inner.steps))

    def declared_name(self, children: Children) -> Token:
        name: Token = children[0]
        if not name.path:
            name.known.setdefault(name.text, "value")
        return name

    def pointer(self, children: Children) -> syntax.Pointer:
        return syntax.Pointer(children[0], frozenset(word.text for word in children[1:]))

    def bound(self, children: Children) -> syntax.Bound:
        return syntax.Bound(*children)

    def signature(self, children: Children) -> syntax.Signature:
        token, *parameters = children
        is_variadic = bool(parameters) and isinstance(parameters[-1], Token)
        if len(parameters) == 1 and parameters[0].specifiers.base == "void" and not any(parameters[0].declarator):
            parameters = []
        return syntax.Signature(token, tuple(parameters[: len(parameters) - is_variadic]), is_variadic)

    def parentheses(self, children: Children) -> syntax.Parentheses:
        return syntax.Parentheses(children[0], tuple(children[1:]))

    arguments = parentheses

    def parameter(self, children: Children) -> syntax.TypeName:
        specifiers, declarator, default = children
        if declarator and declarator.initializer is not None:
            raise outside("this form of parameter", specifiers.token)
        return _type_name(specifiers, (declarator or _UNNAMED)._replace(initializer=default) if default else declarator)

    def type_name(self, children: Children) -> syntax.TypeName:
        made = _type_name(*children)
        if made.declarator.name or made.declarator.initializer:
            raise ill_formed("expected a type alone", made.declarator.name or made.token)
        return made

    def braces(self, children: Children) -> syntax.Braces:
        return syntax.Braces(children[0], tuple(children[1:]))

    def designated(self, children: Children) -> syntax.Designated:
        return syntax.Designated(*children)

    # Statements

    def block(self, children: Children) -> syntax.Block:
        return syntax.Block(children[0], tuple(children[1:]))

    def label(self, children: Children) -> syntax.Label:
        return syntax.Label(children[0])

    def case(self, children: Children) -> syntax.Case:
        return syntax.Case(children[0], children[1] if len(children) > 1 else None)

    def body(self, children: Children) -> Any:
        """The whole of a branch or a loop has a scope of its own."""
        is_plain = len(children) == 1 and not isinstance(children[0], syntax.Declaration | syntax.Using)
        return children[0] if is_plain else syntax.Block(children[0].token, tuple(children))

    def if_statement(self, children: Children) -> syntax.Statement:
        token, modifier, start, condition, then, otherwise = children
        if modifier and modifier.text != "constexpr":
            raise ill_formed("expected `(` after `if`", modifier)
        return _after(start, condition, syntax.If(token, bool(modifier), _tested(condition), then, otherwise))

    def switch(self, children: Children) -> syntax.Statement:
        token, start, condition, body = children
        return _after(start, condition, syntax.Switch(token, _tested(condition), body))

    def while_loop(self, children: Children) -> syntax.Loop:
        token, condition, body = children
        if not isinstance(condition, syntax.Declaration):
            return syntax.Loop(token, None, condition, None, body)
        turn = syntax.If(token, False, _tested(condition), body, syntax.Jump(token.respelled("keyword", "break")))
        return syntax.Loop(token, None, None, None, _after(None, condition, turn))

    def do_loop(self, children: Children) -> syntax.Loop:
        return syntax.Loop(children[0], None, children[2], None, children[1])

    def for_loop(self, children: Children) -> syntax.Loop:
        children[0].known.clear()
        return syntax.Loop(*children)

    def unrolled(self, children: Children) -> Any:
        _, count, statement = children
        return statement._replace(unroll=count or True) if isinstance(statement, syntax.Loop) else statement

    def jump(self, children: Children) -> syntax.Jump:
        return syntax.Jump(children[0])

    def return_statement(self, children: Children) -> syntax.Return:
        return syntax.Return(*children)

    def asm(self, children: Children) -> syntax.Asm:
        sections: Children = children[-1] or []
        outputs, inputs, *_ = *sections, (), ()
        return syntax.Asm(children[0], children[-2], outputs, inputs, is_extended=children[-1] is not None)

    def asm_sections(self, children: Children) -> Children:
        return children[:2]

    def asm_operands(self, children: Children) -> tuple[syntax.AsmOperand, ...]:
        return tuple(children)

    def asm_operand(self, children: Children) -> syntax.AsmOperand:
        return syntax.AsmOperand(*children)

    def expression_statement(self, children: Children) -> Any:
        first = children[0]
        while isinstance(first, syntax.Binary | syntax.Assignment | syntax.Subscript):
            first = first[1]
        if isinstance(first, syntax.Construction) and first.type.specifiers.base != "void":
            raise outside("a statement that starts like `T(x)`, which C++ may take for a declaration", first.token)
        return children[0]

    def empty(self, children: Children) -> syntax.Block:
        return syntax.Block(children[0], ())

    # Expressions

    def binary(self, children: Children) -> syntax.Binary:
        return syntax.Binary(children[1], children[0], children[2])

    def conditional(self, children: Children) -> syntax.Conditional:
        return syntax.Conditional(children[1], children[0], children[2], children[3])

    def assign(self, children: Children) -> syntax.Assignment:
        return syntax.Assignment(children[1], children[0], children[2])

    def chain(self, children: Children) -> Any:
        operands = [children[0]]
        waiting: list[Token] = []

        def combine_down_to(level: int) -> None:
            while waiting and _PRECEDENCE[waiting[-1].text] >= level:
                right = operands.pop()
                operands[-1] = syntax.Binary(waiting.pop(), operands[-1], right)

        for symbol, operand in zip(children[1::2], children[2::2], strict=True):
            combine_down_to(_PRECEDENCE[symbol.text])
            waiting.append(symbol)
            operands.append(operand)
        combine_down_to(0)
        return operands[0]

    def cast(self, children: Children) -> syntax.Cast:
        return syntax.Cast(*children)

    def prefixed(self, children: Children) -> syntax.Prefix:
        return syntax.Prefix(*children)

    def measure(self, children: Children) -> syntax.Measure:
        return syntax.Measure(children[0], children[-1])

    def literal(self, children: Children) -> syntax.Literal:
        return syntax.Literal(children[0])

    def text(self, children: Children) -> syntax.Text:
        return syntax.Text(children[0], tuple(children))

    def variable(self, children: Children) -> syntax.Name:
        return syntax.Name(*children)

    def grouped(self, children: Children) -> Any:
        inner = children[1]
        return syntax.Grouped(children[0], inner) if isinstance(inner, syntax.Name | syntax.Member) else inner

    def compound_literal(self, children: Children) -> syntax.Construction:
        return syntax.Construction(*children)

    def construction(self, children: Children) -> syntax.Construction:
        name, initializer = children
        base = syntax.Name(name) if name.kind == "name" else _fundamental([name])
        return syntax.Construction(name, _type_name(Specifiers(name, base), None), initializer)

    def call(self, children: Children) -> syntax.Call:
        return syntax.Call(children[0].token, children[0], children[1].items)

    def subscript(self, children: Children) -> syntax.Subscript:
        return syntax.Subscript(children[1], children[0], children[2])

    def member(self, children: Children) -> syntax.Member:
        return syntax.Member(children[1], children[0], through_pointer=False)

    def member_through_pointer(self, children: Children) -> syntax.Member:
        return syntax.Member(children[1], children[0], through_pointer=True)

    def stepped(self, children: Children) -> syntax.Postfix:
        return syntax.Postfix(children[1], children[0])

    def template_arguments(self, children: Children) -> tuple[Any, ...]:
        return tuple(children)
