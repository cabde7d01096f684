"""Makes clang take what nvcc takes, and lets an error block only the kernels that need the code that has it.

None of this runs for a source that clang accepts. Any other is preprocessed, and then edited in rounds, each led by
clang's messages about the last. A mend keeps nvcc's meaning. Code is left out only in a round that has nothing to mend.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ptxc.cuda.clang.compiler import Reading, read_with_clang
from ptxc.cuda.clang.dialect import (
    assembly,
    constants,
    execution_spaces,
    own_names,
    pointers,
    shared_variables,
    syntax,
    templates,
)
from ptxc.cuda.clang.dialect.faults import Mend, Round
from ptxc.cuda.clang.dialect.missing_headers import preprocessed_without
from ptxc.cuda.clang.dialect.omissions import Omitter
from ptxc.cuda.clang.dialect.text import Text, Unbalanced
from ptxc.cuda.clang.left_out import LeftOut
from ptxc.cuda.clang.library import is_library
from ptxc.cuda.clang.long_double import REFUSED_USE
from ptxc.diagnostics import Diagnostic, Source
from ptxc.errors import CompileError
from ptxc.job import Job

__all__ = ["LeftOut", "mend"]

_MENDS: tuple[Mend, ...] = (
    execution_spaces.unite_declarations,
    execution_spaces.follow_destructor,
    execution_spaces.follow_template,
    execution_spaces.follow_member,
    execution_spaces.share_function,
    shared_variables.mend_shared,
    shared_variables.mend_local_space,
    constants.promote_const,
    constants.fold_length,
    pointers.narrow_address,
    pointers.compare_with_null,
    pointers.count_bytes,
    assembly.mend_asm,
    templates.add_keyword,
    templates.drop_repeated_arguments,
    templates.rename_parameter,
    templates.delay_parsing,
    own_names.yield_to_the_file,
    syntax.name_braced_shapes,
    syntax.initialise_variable_array,
    syntax.drop_class_qualifier,
    syntax.enclose_case,
)
_PLACES_IN_THE_TEXT = (
    *("-ferror-limit", "0", "-fno-diagnostics-use-presumed-location", "-ftemplate-backtrace-limit=0"),
    "-fno-spell-checking",  # or else clang goes on with a similar name
)
_FINAL = (REFUSED_USE, "declared with 'error' attribute")
_MOST_ROUNDS = 40


class Mended(NamedTuple):
    text: str  # preprocessed
    flags: list[str]  # that it needs
    reading: Reading


def mend(
    preprocess: Callable[[Sequence[str]], str],
    arguments: Sequence[str],
    source: Source,
    job: Job,
    first_errors: Sequence[Diagnostic],
    left_out: LeftOut,
    *,
    is_linked: bool = False,
) -> Mended:
    """For either pass. `preprocess` takes further arguments, and `arguments` are those of a whole run of clang."""

    def with_support(further: Sequence[str]) -> str:
        return preprocess(["-include", "ptxc/dialect.h", *further])

    def read(preprocessed: str) -> Text:
        try:
            return Text(preprocessed, lambda path: is_library(path, job.options))
        except Unbalanced:
            raise CompileError(first_errors) from None

    is_program = job.options.program is not None
    text = read(with_support([]) if is_program else preprocessed_without(with_support, source, job, left_out.headers))
    if "__ptxc_lambda_kind" in text.words:
        syntax.mark_extended_lambdas(text)
    flags: list[str] = []
    syntax.drop_stray_unrolls(text, [])
    for rounds_left in reversed(range(_MOST_ROUNDS)):
        preprocessed = text.edited()
        reading = read_with_clang([*arguments, *flags, *_PLACES_IN_THE_TEXT], source, job, preprocessed)
        if not reading.messages:
            break
        text = read(preprocessed)
        round = Round(text, source, reading.messages, first_errors, is_linked, [*flags])
        errors = [fault for fault in round.faults if fault.message.is_error]
        if not rounds_left or any(words in fault.words for fault in errors for words in _FINAL):
            raise left_out.refusal([*map(round.diagnostic, errors or round.faults)])
        syntax.drop_stray_unrolls(text, [fault.message for fault in errors])
        for fault in round.faults:
            for one in _MENDS:
                one(round, fault)
        if text.is_edited or round.flags != flags:
            flags = round.flags
        elif not errors:
            break
        else:
            try:
                Omitter(round, job.options, left_out).omit(errors)
            except CompileError as error:
                raise left_out.refusal(error.diagnostics) from None
            if text.edited().split() == preprocessed.split():  # what stands for the code has the error too
                raise left_out.refusal([*map(round.diagnostic, errors)])
    return Mended(preprocessed, flags, reading)
