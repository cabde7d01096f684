#include "check.h"

struct Node { int value; const Node *next; };
__device__ int trace(int &log, int digit) { log = log * 10 + digit; return digit; }
__device__ int *traced(int &log, int digit, int *place) { trace(log, digit); return place; }
__device__ const Node *advance(const Node *&at) { const Node *here = at; if (at) at = at->next; return here; }
__device__ void nothing(int &x) { x++; }
__device__ void returns_nothing(int &x) { return x ? nothing(x) : (void)0; }

__device__ int into_the_middle(int n) {
    int sum = 0;
    if (n & 1) goto middle;
    while (n > 0) {
        sum += 10;
    middle:
        sum += 1, n -= 2;
    }
    return sum;
}

__device__ int without_braces(int n) {
    int sum = 0;
    switch (n) case 1: case 2: sum += 5;
    switch (n) default: if (n > 100) case 3: sum += 7; else case 4: sum += 9;
    if (n == 5) goto inside;
    if (false) inside: sum += 1000;
    return sum;
}

__device__ int declared_in_a_switch(unsigned char n) {
    switch (n) {
        int unset;
    case 255: unset = 1; return unset;
    case 0: { switch (n + 1) { case 1: break; default: return -1; } return 2; }
    }
    switch (n > 5) { case true: return 3; case false: ; }
    switch (n) {}
    return 4;
}

TEST {
    CHECK(into_the_middle(LATE(3)) == 12 && into_the_middle(LATE(4)) == 22);
    CHECK(without_braces(LATE(1)) == 14 && without_braces(LATE(3)) == 7 && without_braces(LATE(5)) == 1009);
    CHECK(declared_in_a_switch(LATE(-1)) == 1 && declared_in_a_switch(zero) == 2 && declared_in_a_switch(LATE(6)) == 3);
    CHECK(declared_in_a_switch(LATE(5)) == 4);

    int x = 1, sum = 0;
    if (int x = zero) sum = -1; else if (int y = x + 2) sum = y; else sum = -2;
    if (int x = 5; x > LATE(3)) sum += x;
    if (sum++; const float half = 0.5f) sum += half * 2;
    switch (int x = LATE(7); char c = x + 256) { case 7: sum += x + c; }
    CHECK(sum == 23 && x == 1);
    Node third = {4, 0}, second = {2, &third}, first = {1, &second};
    const Node *at = &first;
    sum = 0;
    while (const Node *node = advance(at)) { if (node->value == 2) continue; sum += node->value; }
    if (zero) if (x) sum = -1; else sum = -2;
    CHECK(sum == 5);
    for (int x = 3, *p = &x; x--;) { int kept = *p; sum += kept; }
    for (int i = 0; i < 3; i++) { int fresh[2] = {}; int2 pair{}; sum += fresh[zero]++ + pair.x++; }
    for (;;) if (++x == 4) break;
    returns_nothing(x);
    CHECK(sum == 8 && x == 5);

    // The orders that C++17 fixes.
    int log = 0, cells[4] = {};
    *traced(log, 2, cells) = trace(log, 1);
    traced(log, 4, cells)[trace(log, 5) - 4] += trace(log, 3);
    CHECK(log == 12345 && cells[0] == 1 && cells[1] == 3);
    log = 0;
    int3 listed = {trace(log, 1), trace(log, 2), trace(log, 3) << trace(log, 4)};
    CHECK(log == 1234 && listed.z == 48);
    x = 1;
    x += (x = 10, 2);
    CHECK(x == 12 && (x << (x = 1)) == 24 && (x++, x++, x) == 3 && (x++ ? x : -x) == 4 && (x-- && x == 3));
    int *cursor = cells, in_order[] = {x++, x++, in_order[0] + x};
    *cursor++ = 7, *++cursor = 8, cursor[-1]--;
    CHECK(cells[0] == 7 && cells[1] == 2 && cells[2] == 8 && in_order[1] == 4 && in_order[2] == 8);
    int a, b, &picked = zero ? a : (b = 1, b);
    a = (b += 2) *= 2;
    (a, b) = a + 1;
    ++++picked;
    zero ? a : b = 20;
    CHECK(a == 6 && b == 20 && &picked == &b && (zero, 1 ? &a : &b) == &a);
    float wide;
    unsigned char narrow;
    wide = narrow = a = 300.7f + zero;
    CHECK(wide == 44 && (not zero and (a bitand 4) xor 0) && compl a == -301 && - -a == +a && a - - - a == 0);
}
