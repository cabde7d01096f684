"""The built-in CUDA front end: a bounded subset of CUDA C++, typed and lowered straight into the IR.

    preprocess -> tokens -> outline -> parser -> top_level -> functions -> statements, expressions...

`outline` cuts a file into declarations without parsing them, so host code is never read further, and a device function,
the user's or the library's, is parsed only when a kernel needs it. Typing and lowering are one walk over the syntax
tree. Constant expressions take the same walk, and `interpreter` then runs the IR that it made.
"""

from ptxc.cuda.builtin.translation import translate

__all__ = ["translate"]
