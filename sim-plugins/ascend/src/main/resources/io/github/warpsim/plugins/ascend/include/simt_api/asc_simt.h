// The umbrella header of the SIMT functions, all of which the prelude declares.
#pragma once

#include "warpsim_ascend/prelude.h"
