"""Random programs of the built-in subset, free of undefined behaviour, that mix types wherever C++ allows it.

The generator does not know the type of an expression. The program itself hashes each result's value and type, so two
compilers agree only if they apply the same conversions.
"""

import random

RESULTS = 24
NARROW = ("bool", "char", "signed char", "unsigned char", "short")
INTEGERS = (*NARROW, "unsigned short", "int", "unsigned", "long", "unsigned long", "long long", "unsigned long long")
NUMBERS = (*INTEGERS, "float", "double")
_BITS = {"bool": 1, "char": 8, "short": 16, "int": 32, "unsigned": 32, "long": 64}
_LITERALS = (
    *("0", "1", "7", "255", "'\\xf0'", "true", "65536", "2147483647", "0x80000000", "2147483648", "4294967295u"),
    *("3l", "5ul", "0xffffffffffffull", "sizeof(Packed)", "alignof(Packed)", "third", "huge", "(-3)"),
)
_PRELUDE = """
enum Plain { first = -2, second, third = 40 };
enum Huge { huge = 0x90000000u };
typedef unsigned long long Word;
template <class T> __device__ Word bits(T x) { return (Word)x * 31 + kind(x); }
__device__ Word bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ Word bits(double x) { return x != x ? 2 : ~__double_as_longlong(x); }
template <class T> __device__ void mix(Word &hash, T x) { hash = (hash ^ bits(x)) * 0x100000001b3 + (hash >> 29); }
template <class T> __device__ T in_range(T x) { return x > 0 ? (x < 100 ? x : (T)100) : (T)0; }
template <class A, class B> __device__ auto either(bool first, A a, const B &b) -> decltype(+a + +b) {
    if (first) return a;
    return b;
}
"""


def _width(type):
    return _BITS[type.split()[-1]]


class _Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.fields = [self.field(index) for index in range(self.random.randint(3, 7))]
        self.variables = [(f"v{index}", self.pick(NUMBERS)) for index in range(6)]
        self.element = self.pick(INTEGERS)
        self.labels = 0
        self.may_call = False

    def field(self, index):
        type = self.pick(INTEGERS)
        return f"f{index}", type, self.pick([None, self.random.randint(1, _width(type))])

    def record(self):
        members, attribute = [], self.pick(["", "", "__attribute__((packed))", "__align__(16)"])
        # In a packed struct clang, unlike nvcc, pads after a bit-field of width 0. test_layout.py has that case.
        gaps = [3] if "packed" in attribute else [0, 3]
        for name, type, width in self.fields:
            members.append(f"{type} {name}{f' : {width}' if width else ''};")
            members += self.pick([[], [], [], [f"{self.pick(INTEGERS[1:])} : {self.pick(gaps)};"]])
        return f"struct {attribute} Packed {{ {' '.join(members)} }};"

    def place(self, depth=0):
        """Something to assign to, and its type."""
        name, type, _ = self.pick(self.fields)
        index = f"({self.integer(depth - 1)} & 3)" if depth > 0 else self.pick("0123")
        element = self.pick([f"cells[{index}]", f"(*(cells + {index}))"])
        return self.pick([*self.variables[:3], self.pick(self.variables), (f"s.{name}", type), (element, self.element)])

    def narrow(self, depth):
        return f"({self.pick(NARROW)}){self.integer(depth - 1)}"

    def integer(self, depth):
        if depth <= 0:
            name, type = self.place()
            return name if type in INTEGERS and self.random.random() < 0.8 else self.pick(_LITERALS)
        pick, lower = self.pick, depth - 1
        forms = (
            lambda: self.integer(0),
            lambda: f"({self.narrow(depth)} {pick('+-*')} {self.narrow(depth)})",
            lambda: f"({self.integer(lower)} {pick('+-*')} (Word){self.integer(lower)})",
            lambda: f"((unsigned){self.integer(lower)} {pick('+-*')} ({pick(INTEGERS[:8])}){self.integer(lower)})",
            lambda: f"({self.integer(lower)} {pick('&|^')} {self.integer(lower)})",
            lambda: f"({self.integer(lower)} {pick('/%')} ({pick(INTEGERS[1:])})(({self.integer(lower)} & 63) + 1))",
            lambda: f"({self.integer(lower)} {pick('/%')} {pick(['-2', '-7', '10u', '-5ll', '16'])})",
            lambda: f"({self.integer(lower)} >> ({self.integer(lower)} & 31))",
            lambda: (
                f"(({pick(['unsigned char', 'unsigned', 'Word'])}){self.integer(lower)} << ({self.integer(0)} & 15))"
            ),
            lambda: (
                f"({self.number(lower)} {pick(['<', '<=', '>', '>=', '==', '!=', '&&', '||'])} {self.number(lower)})"
            ),
            lambda: f"({self.number(lower)} ? {self.integer(lower)} : ({pick(INTEGERS)}){self.integer(lower)})",
            lambda: f"({pick('~!+')}{self.integer(lower)})",
            lambda: f"(-{self.narrow(depth)})",
            lambda: f"static_cast<{pick(INTEGERS)}>({self.integer(lower)})",
            lambda: f"({pick(INTEGERS)})in_range({self.number(lower)})",
            lambda: f"sizeof({self.integer(lower)} + {self.number(0)})",
            lambda: f"{pick(['min', 'max'])}({self.narrow(depth)}, ({pick(['int', 'unsigned'])}){self.integer(lower)})",
            lambda: f"helper({self.integer(lower)}, s)" if self.may_call else self.integer(lower),
        )
        return pick(forms)()

    def real(self, depth):
        pick, lower = self.pick, depth - 1
        if depth <= 0:
            return pick(["0.1f", "2.5", "-0.0f", "1e10f", *(name for name, t in self.variables if t not in INTEGERS)])
        forms = (
            lambda: f"({self.real(lower)} {pick('+-*/')} {self.number(lower)})",
            lambda: f"({self.number(lower)} {pick('+-*')} {self.real(lower)})",
            lambda: f"{pick(['float', 'double'])}({self.number(lower)})",
            lambda: f"(- {self.real(lower)})",
            lambda: f"({self.integer(lower)} ? {self.real(lower)} : {self.number(lower)})",
            lambda: f"either({self.number(lower)}, {self.integer(lower)}, {self.real(lower)})",
            lambda: f"{pick(['fabs', 'floor', 'sqrt'])}({self.real(lower)})",
        )
        return pick(forms)()

    def number(self, depth):
        return self.pick([self.integer, self.integer, self.real])(depth)

    def assignment(self):
        target, type = self.place(1)
        if type not in INTEGERS:
            return f"{target} {self.pick(['=', '+=', '*=', '/='])} {self.number(2)}"
        forms = [
            f"{target} {self.pick(['=', '^=', '|=', '&='])} {self.integer(2)}",
            f"{target} {self.pick(['+=', '-=', '*='])} (Word){self.integer(2)}",
            f"{target} {self.pick(['/= -3', '%= 1000u', '>>= 3ll'])}",
            f"{target} = in_range({self.real(2)}) > 50.5",
        ]
        if type in NARROW[1:]:
            forms += [f"{target}++", f"--{target}"]
        return self.pick(forms)

    def block(self, depth, in_loop=False):
        return "{ " + "\n".join(self.statement(depth, in_loop) for _ in range(self.random.randint(1, 3))) + " }"

    def statement(self, depth, in_loop=False):
        simple = [lambda: f"mix(hash, {self.assignment()});", lambda: f"mix(hash, {self.number(3)});"]
        if in_loop:
            simple.append(lambda: f"if ({self.integer(1)} & 1) {self.pick(['break', 'continue'])};")
        if depth <= 0:
            return self.pick(simple)()
        lower, count = depth - 1, f"n{depth}"
        compound = [
            lambda: f"if ({self.number(2)}) {self.block(lower, in_loop)} else {self.block(lower, in_loop)}",
            lambda: f"for (int {count} = {self.integer(1)} & 3; {count} > 0; {count}--) {self.block(lower, True)}",
            lambda: f"{{ short {count} = 2; do {self.block(lower, True)} while (--{count}); }}",
            lambda: self.switch(lower, in_loop),
            lambda: self.skip(lower, in_loop),
            lambda: f"{{ auto kept = {self.number(2)}; Packed t = s; {self.block(lower)} mix(hash, kept); s = t; }}",
        ]
        return self.pick(simple + compound)()

    def switch(self, depth, in_loop):
        labels = self.random.sample(["case 0", "case 1", "case 'a' - 95", "default"], 3)
        cases = [f"{label}: {self.block(depth, in_loop)} {self.pick(['break;', ''])}" for label in labels]
        return f"switch ({self.integer(2)} & 3) {{ {' '.join(cases)} }}"

    def skip(self, depth, in_loop):
        self.labels += 1
        label = f"past{self.labels}"
        return f"{{ if ({self.integer(1)} & 2) goto {label}; {self.block(depth, in_loop)} {label}:; }}"

    def declarations(self, word):
        values = [f"{type} {name} = {word(index, type)};" for index, (name, type) in enumerate(self.variables)]
        return " ".join(values) + f" {self.element} cells[4] = {{({self.element}){word(6, 'int')}, 1}}; Word hash = 0;"

    def program(self):
        kinds = "".join(f"__device__ int kind({type}) {{ return {code}; }}\n" for code, type in enumerate(INTEGERS))
        helper = f"{self.declarations(lambda index, type: f'(x >> {index})')} {self.block(1)}"
        self.may_call = True
        inputs = self.declarations(lambda index, type: f"({'Word' if type in INTEGERS else 'short'})in[{index}]")
        fields = " ".join(f"s.{name} = in[{index}] >> 7;" for index, (name, _, _) in enumerate(self.fields))
        steps = "\n".join(f"{self.statement(self.pick([0, 0, 1, 2]))} *out++ = hash;" for _ in range(RESULTS - 1))
        return f"""{self.record()}\n{kinds}{_PRELUDE}
__device__ {self.pick(["", "__noinline__"])} {self.pick(INTEGERS)} helper({self.pick(INTEGERS)} x, Packed s) {{
{helper}
return hash;
}}
extern "C" __global__ void k(const Word *in, Word *out, Packed *kept) {{
in += 8 * threadIdx.x, out += {RESULTS} * threadIdx.x, kept += threadIdx.x;
{inputs}
Packed s = {{}}; {fields}
{steps}
{" ".join(f"kept->{name} = s.{name};" for name, _, _ in self.fields)}
*out = sizeof s;
}}
"""


def random_program(seed):
    return _Generator(seed).program()
