#pragma once

#include "../../ptxc/host/cub_device.h"
