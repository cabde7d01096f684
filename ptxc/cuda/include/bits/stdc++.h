// libstdc++'s header that includes all the others, as far as programs use them.
#pragma once

#ifndef __PTXC_BUILTIN__

#include "../ptxc/host/standard_library.h"

#include <bitset>
#include <cfloat>
#include <complex>
#include <cstdint>
#include <deque>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <stack>
#include <thread>
#include <unordered_set>

#endif
