// CUDA's cooperative groups, which expect CUDA's own uint3.
#pragma once

#pragma push_macro("uint3")
#pragma push_macro("make_uint3")
#undef uint3
#undef make_uint3
#include <cooperative_groups.h>
#pragma pop_macro("make_uint3")
#pragma pop_macro("uint3")
