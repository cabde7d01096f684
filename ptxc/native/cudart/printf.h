// Turns the records that ptxc/ptx/library/vprintf.ptx writes into text, as ptxc/runtime/printf.py does.
#pragma once

#include <stddef.h>
#include <stdio.h>

// How many of these bytes are records that have been written to their end.
size_t ptxc_whole_records(const unsigned char *records, size_t size);
void ptxc_print_records(FILE *file, const unsigned char *records, size_t size);
