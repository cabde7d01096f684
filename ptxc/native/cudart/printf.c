// The format is the kernel's, so each conversion is taken apart and made anew before the C library sees it.
#include "printf.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_BYTES = 4, VALUE_BYTES = 8, MOST_DIGITS = 10, WIDEST_FIELD = 1 << 16 };
static const char MODIFIERS[] = "-+ #'.0123456789hljztL", TAKES_A_VALUE[] = "diouxXcpneEfFgGaA", DIGITS[] = "0123456789";

// Past the end it reads zeros, so a record that a fault cut short just ends.
typedef struct {
    const unsigned char *data;
    size_t size, position;
} Reader;

typedef struct {
    char modifiers[128];  // with a number in place of each `*`
    char letter;
    uint64_t value;
    const char *string;
    int string_length;
} Conversion;

typedef struct {
    char flags[6];
    int width, precision, bits;  // a negative precision is none
} Field;

static bool is_among(char character, const char *set) { return character && strchr(set, character); }

static char take(Reader *record) { return record->position++ < record->size ? record->data[record->position - 1] : 0; }

static uint64_t take_value(Reader *record) {
    uint64_t value = 0;
    for (int i = 0; i < VALUE_BYTES; i++) value |= (uint64_t)(unsigned char)take(record) << 8 * i;
    return value;
}

static void take_string(Reader *record, Conversion *conversion) {
    conversion->string = record->position < record->size ? (const char *)record->data + record->position : "";
    while (take(record)) conversion->string_length++;
}

static Conversion take_conversion(Reader *record) {
    Conversion conversion = {0};
    for (conversion.letter = take(record);; conversion.letter = take(record)) {
        size_t used = strlen(conversion.modifiers), room = sizeof conversion.modifiers - used;
        if (conversion.letter == '*') snprintf(conversion.modifiers + used, room, "%d", (int32_t)take_value(record));
        else if (is_among(conversion.letter, MODIFIERS)) snprintf(conversion.modifiers + used, room, "%c", conversion.letter);
        else break;
    }
    if (conversion.letter == 's') take_string(record, &conversion);
    else if (is_among(conversion.letter, TAKES_A_VALUE)) conversion.value = take_value(record);
    return conversion;
}

// False for a number that is too long. A garbage `*` must not cost gigabytes.
static bool parse_number(const char **text, int *number) {
    size_t digits = strspn(*text, DIGITS);
    unsigned long long value = digits ? strtoull(*text, NULL, 10) : 0;
    *number = value > WIDEST_FIELD ? WIDEST_FIELD : (int)value;
    *text += digits;
    return digits <= MOST_DIGITS;
}

static bool parse_field(const char *text, Field *field) {
    *field = (Field){.precision = -1};
    for (; is_among(*text, "-+ #0'"); text++)
        if (*text != '\'' && !strchr(field->flags, *text)) field->flags[strlen(field->flags)] = *text;
    if (!parse_number(&text, &field->width)) return false;
    if (*text == '.') {
        bool is_negative = text[1] == '-';
        text += 1 + is_negative;
        if (!parse_number(&text, &field->precision)) return false;
        if (is_negative) field->precision = -1;
    }
    field->bits = !*text ? 32 : !strcmp(text, "hh") ? 8 : !strcmp(text, "h") ? 16 : 64;
    return field->bits < 64 || !strcmp(text, "ll") || (!text[1] && is_among(*text, "ljztL"));
}

static uint64_t narrowed(uint64_t value, int bits, bool is_signed) {
    uint64_t sign = (uint64_t)1 << (bits - 1), low = value & (sign | (sign - 1));
    return is_signed ? (low ^ sign) - sign : low;
}

static void print_value(FILE *file, const Conversion *conversion, Field field) {
    char letter = conversion->letter, format[16];
    bool is_integer = is_among(letter, "diouxX");
    snprintf(format, sizeof format, "%%%s*.*%s%c", field.flags, is_integer ? "ll" : "", letter);
    if (is_integer) {
        unsigned long long number = narrowed(conversion->value, field.bits, is_among(letter, "di"));
        fprintf(file, format, field.width, field.precision, number);
    } else if (letter == 's') {
        bool is_cut = field.precision >= 0 && field.precision < conversion->string_length;
        fprintf(file, format, field.width, is_cut ? field.precision : conversion->string_length, conversion->string);
    } else if (letter == 'c') {
        fprintf(file, format, field.width, -1, (int)(unsigned char)conversion->value);
    } else if (letter == 'p') {
        fprintf(file, format, field.width, field.precision, (void *)(uintptr_t)conversion->value);
    } else if (letter != 'n') {
        double number;
        memcpy(&number, &conversion->value, sizeof number);
        fprintf(file, format, field.width, field.precision, number);
    }
}

static void print_conversion(FILE *file, const Conversion *conversion) {
    Field field;
    bool has_value = conversion->letter == 's' || is_among(conversion->letter, TAKES_A_VALUE);
    if (conversion->letter == '%') fputc('%', file);
    else if (has_value && parse_field(conversion->modifiers, &field)) print_value(file, conversion, field);
    else fprintf(file, "%%%s%.1s", conversion->modifiers, &conversion->letter);  // as glibc leaves what it does not know
}

// Up to the format's terminator. With no file it only reads.
static void walk(FILE *file, Reader *record) {
    for (char character; (character = take(record));) {
        if (character != '%') {
            if (file) fputc(character, file);
            continue;
        }
        Conversion conversion = take_conversion(record);
        if (file) print_conversion(file, &conversion);
        if (!conversion.letter) return;
    }
}

// The record at this place, or an empty one where there is none: that is where the first one that did not fit would be.
static Reader record_at(const unsigned char *records, size_t size, size_t position) {
    uint32_t claimed = 0;
    if (position + SIZE_BYTES <= size) memcpy(&claimed, records + position, SIZE_BYTES);
    if (claimed <= SIZE_BYTES || claimed > size - position) return (Reader){0};
    return (Reader){records + position, claimed, SIZE_BYTES};
}

// The buffer starts out as zeros, so an unfinished record ends before its padding does.
size_t ptxc_whole_records(const unsigned char *records, size_t size) {
    size_t position = 0;
    for (Reader record; (record = record_at(records, size, position)).size; position += record.size) {
        walk(NULL, &record);
        if (record.position + SIZE_BYTES <= record.size) break;
    }
    return position;
}

void ptxc_print_records(FILE *file, const unsigned char *records, size_t size) {
    size_t position = 0;
    flockfile(file);
    for (Reader record; (record = record_at(records, size, position)).size; position += record.size) walk(file, &record);
    funlockfile(file);
}
