#pragma once

#include "../../ptxc/cub_device.h"
